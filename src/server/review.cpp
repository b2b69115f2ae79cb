#include "server/review.hpp"

#include "app/checking/baseline.hpp"
#include "app/checking/checking.hpp"
#include "base/files.hpp"

namespace segue::server {
namespace {

std::set<std::string> applyAndListChanges(Baseline baseline, const Source& source,
                                          CheckReport& report) {
    std::vector<bool> before;
    std::ranges::transform(report.findings, std::back_inserter(before), &Finding::accepted);
    baseline.apply(report, source.place());
    std::set<std::size_t> changed;
    for (std::size_t index = 0; index < before.size(); ++index) {
        if (const Finding& finding = report.findings[index]; finding.accepted != before[index]) {
            changed.insert(index);
            for (const std::size_t seam : finding.seams) {
                const std::vector<std::size_t>& sharing = report.seams[seam].findings;
                changed.insert(sharing.begin(), sharing.end());
            }
        }
    }
    std::set<std::string> ids;
    for (const std::size_t index : changed) {
        ids.insert(report.findings[index].id());
    }
    return ids;
}

} // namespace

void Review::check(std::shared_ptr<const Source> source, std::vector<Target> targets,
                   const std::filesystem::path& baseline, const Progress& progress) {
    CheckRequest request{.baseline = std::filesystem::exists(baseline) ? baseline : ""};
    for (const Target& target : targets) {
        request.only.push_back(spellTarget(source->names(), target));
    }
    CheckResult checked = checkSource(source, request, progress);
    const std::scoped_lock lock(mutex_);
    // One that was cancelled must not replace the check that took its place.
    if (!progress(1)) {
        throw cancelled();
    }
    std::erase_if(checked.diagnostics,
                  [](const Diagnostic& one) { return one.kind != DiagnosticKind::staleBaseline; });
    result_ = {std::move(source), std::move(targets), std::move(checked.reports.front()),
               std::move(checked.diagnostics)};
}

std::set<std::string> Review::setAccepted(std::string_view findingId, bool accepted,
                                          const std::filesystem::path& baseline) {
    const std::scoped_lock lock(mutex_);
    requireResult();
    const Finding& finding = findingWithId(result_->report, findingId);
    const Source& source = *result_->source;
    Baseline::update(baseline, [&](Baseline& entries) {
        accepted ? entries.accept(finding, source.place())
                 : entries.forget(finding, source.place());
    });
    return applyAndListChanges(Baseline(baseline), source, result_->report);
}

void Review::read(const Reader& reader) const {
    const std::scoped_lock lock(mutex_);
    requireResult();
    reader(*result_);
}

void Review::requireResult() const {
    if (!result_) {
        throw Error({.kind = DiagnosticKind::noCheck, .message = "nothing has been checked yet"});
    }
}

} // namespace segue::server
