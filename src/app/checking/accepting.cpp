#include "app/checking/accepting.hpp"

#include "app/checking/baseline.hpp"
#include "app/checking/team_file.hpp"
#include "app/outputs/named_output.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {

Acceptance acceptFindings(const Source& source, const std::filesystem::path& baseline,
                          std::vector<Finding> findings, std::string_view reason) {
    Acceptance done{baseline.empty() ? usualBaselineOf(source) : baseline, std::move(findings)};
    requireRoomFor(OutputKind::baseline, done.baseline);
    for (const Finding& finding : done.findings) {
        if (!canBeAccepted(finding)) {
            throw Error({.kind = DiagnosticKind::usage,
                         .message = fmt::format("{} cannot be accepted", nameOf(finding.kind)),
                         .cure = finding.cure});
        }
    }
    Baseline::update(done.baseline, [&](Baseline& entries) {
        for (const Finding& finding : done.findings) {
            entries.accept(finding, source.place(), reason);
        }
    });
    if (Diagnostics ignored; baseline.empty() && nameUsualBaseline(source)) {
        done.teamFile = readTeamFile(source, ignored).file;
    }
    return done;
}

Acceptance acceptFindings(const std::shared_ptr<const Source>& source, CheckRequest request,
                          std::span<const std::string> ids, std::string_view reason,
                          const Progress& progress) {
    const std::filesystem::path baseline = std::exchange(request.baseline, {});
    // Ahead of the check, so that a slip does not cost one.
    requireRoomFor(OutputKind::baseline, baseline.empty() ? usualBaselineOf(*source) : baseline);
    const CheckResult checked = checkSource(source, request, progress);
    std::vector<Finding> findings;
    for (const std::string& id : ids) {
        findings.push_back(findingWithId(checked.reports.front(), id));
    }
    return acceptFindings(*source, baseline, std::move(findings), reason);
}

} // namespace segue
