#include "check/causes/unjudged.hpp"

#include "base/files.hpp"
#include "check/search/scope.hpp"

namespace segue {
namespace {

Finding& addUnjudged(CheckReport& report, Diagnostic diagnostic) {
    Finding& finding = report.findings.emplace_back();
    static_cast<Diagnostic&>(finding) = std::move(diagnostic);
    finding.weight = hidesFaults;
    return finding;
}

bool hasSeamIn(const Scope& scope, std::span<const Seam> seams) {
    return std::ranges::any_of(seams, [&](const Seam& seam) {
        return scope.switchRoots.contains(seam.owner) || scope.playlists.contains(seam.owner) ||
               scope.sounds.contains(seam.owner) || scope.loneSegments.contains(seam.from);
    });
}

} // namespace

void reportUnreadParts(const CheckSource& source, std::span<const Diagnostic> searchFailures,
                       CheckReport& report) {
    std::map<DiagnosticKind, std::vector<Diagnostic>> byKind;
    for (const Diagnostic& problem : source.diagnostics) {
        if (problem.severity == Severity::error ||
            problem.kind == DiagnosticKind::missingWorkUnit ||
            problem.kind == DiagnosticKind::missingBank) {
            byKind[problem.kind].push_back(problem);
        }
    }
    for (const Diagnostic& failure : searchFailures) {
        byKind[failure.kind].push_back(failure);
    }
    for (const auto& [kind, problems] : byKind) {
        Finding& finding = addUnjudged(report, problems.front());
        finding.severity = Severity::error;
        finding.measurement = "what it holds was not judged";
        for (const Diagnostic& problem : problems) {
            // Without the folder, which differs from one checkout to the next.
            finding.cause +=
                toUtf8(toPath(problem.file).filename()) + problem.object + problem.message;
            if (&problem != &problems.front()) {
                finding.details.push_back(describe(problem));
            }
        }
    }
}

void reportTargetsWithoutSeams(const CheckSource& source, const SearchOptions& search,
                               std::span<const Seam> seams, CheckReport& report) {
    const auto inspect = [&](const Identity& target, const SearchOptions& alone) {
        if (!hasSeamIn(scopeOf(source.score, alone), seams)) {
            addUnjudged(report,
                        {.kind = DiagnosticKind::nothingJudged,
                         .message = target.name + " has no seam, so nothing in it was judged",
                         .file = target.file,
                         .object = target.label(),
                         .cure = "check a playlist, a switch container or a sound that loops"})
                .guid = target.guid;
        }
    };
    for (const ShortId id : search.nodes) {
        inspect(source.score.nodes.at(id).identity, {.nodes = {id}});
    }
    for (const ShortId id : search.events) {
        inspect(source.score.events.at(id).identity, {.events = {id}});
    }
}

void reportIfNothingWasJudged(const CheckSource& source, const CheckOptions& options,
                              CheckReport& report) {
    const Coverage& coverage = report.coverage;
    const bool isWhole = options.search.nodes.empty() && options.search.events.empty();
    // A shard may well be dealt nothing that can be judged.
    const bool isUnheard =
        coverage.notJudged > 0 && coverage.judged == 0 && options.shard.count == 1;
    if (isUnheard || (coverage.found == 0 && isWhole)) {
        addUnjudged(
            report,
            {.kind = DiagnosticKind::nothingJudged,
             .message = isUnheard
                            ? "nothing was judged, since no seam has audio that can be heard"
                            : "nothing was judged, since there is no music and no sound that loops",
             .file = source.name,
             .cure = "check that this is the right source, and that all its files are there"});
    }
}

} // namespace segue
