#include "server/review.hpp"

#include "app/checking/baseline.hpp"
#include "app/checking/seam_command.hpp"
#include "base/files.hpp"
#include "check/check.hpp"

namespace segue::server {
namespace {

Baseline loadOrStartBaseline(const std::filesystem::path& path) {
    return std::filesystem::exists(path) ? Baseline::load(path) : Baseline{};
}

std::set<std::string> applyAndListChanges(const Baseline& baseline, CheckReport& report) {
    std::vector<bool> before;
    std::ranges::transform(report.findings, std::back_inserter(before), &Finding::accepted);
    baseline.apply(report);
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
    CheckOptions options{.cacheFolder = defaultCheckCache()};
    for (const Target& target : targets) {
        (target.type == ObjectType::event ? options.search.events : options.search.nodes)
            .push_back(target.identity.id);
    }
    options.progress = [&](std::size_t done, std::size_t total) {
        if (!progress(static_cast<double>(done) / std::max(1.0, static_cast<double>(total)))) {
            throw cancelled();
        }
    };
    CheckReport report = checkWithCommands(*source, options);

    const std::scoped_lock lock(mutex_);
    // One that was cancelled must not replace the check that took its place.
    options.progress(1, 1);
    loadOrStartBaseline(baseline).apply(report);
    result_ = {std::move(source), std::move(targets), std::move(report)};
}

std::set<std::string> Review::setAccepted(std::string_view findingId, bool accepted,
                                          const std::filesystem::path& baseline) {
    const std::scoped_lock lock(mutex_);
    requireResult();
    const Finding& finding = findingWithId(result_->report, findingId);
    Baseline entries = loadOrStartBaseline(baseline);
    if (accepted) {
        entries.accept(finding);
    } else {
        entries.forget(finding.id());
    }
    entries.save(baseline);
    return applyAndListChanges(entries, result_->report);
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

const Finding& findingWithId(const CheckReport& report, std::string_view id) {
    const auto found = std::ranges::find(report.findings, id, &Finding::id);
    if (found == report.findings.end()) {
        throw Error({.kind = DiagnosticKind::noFinding,
                     .message = "the last check does not have this finding",
                     .cure = "check again"});
    }
    return *found;
}

} // namespace segue::server
