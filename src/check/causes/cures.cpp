#include "check/causes/cures.hpp"

#include "base/parallel.hpp"
#include "check/causes/remedies.hpp"

#include <algorithm>

namespace segue {
namespace {

/// Of each finding, the worst.
constexpr std::size_t verifiedSeams = 3;
/// Of the findings, the worst: nobody mends more before checking again.
constexpr std::size_t verifiedFindings = 100;
/// Each has its own copy of the Score.
constexpr int mostWorkers = 4;

bool isCured(const Finding& finding, const JudgedSeam& before, std::span<const Fault> after) {
    return std::ranges::all_of(after, [&](const Fault& fault) {
        const auto earlier = std::ranges::find(before.faults, fault.kind, &Fault::kind);
        const bool isOld = earlier != before.faults.end() && earlier->severity >= fault.severity;
        return fault.severity == Severity::note || (isOld && fault.kind != finding.kind);
    });
}

/// Gives the finding the first remedy that works.
void tryRemedies(const CheckSource& source, SeamJudge& judge, std::optional<Score>& copy,
                 const CheckReport& report, Finding& finding) {
    const JudgedSeam& worst = report.seams[finding.seams.front()];
    const auto tried =
        std::span(finding.seams).first(std::min(finding.seams.size(), verifiedSeams));
    for (Remedy& remedy : remediesFor(source, worst.seam, *worst.faultOf(finding))) {
        Score& edited = copy ? *copy : copy.emplace(source.score);
        applyEdits(edited, remedy.edits);
        const bool works = std::ranges::all_of(tried, [&](std::size_t seam) {
            const auto after = judge.judgeEdited(edited, report.seams[seam].seam);
            return after && isCured(finding, report.seams[seam], *after);
        });
        undoEdits(edited, remedy.edits);
        if (works) {
            finding.cure = std::move(remedy.advice);
            finding.edits = std::move(remedy.edits);
            return;
        }
    }
}

} // namespace

void findCures(const CheckSource& source, SeamJudge& judge, CheckReport& report, int jobs,
               const std::function<void()>& tick) {
    const int workers = std::min(workerCount(jobs), mostWorkers);
    std::vector<std::optional<Score>> copies(static_cast<std::size_t>(workers));
    parallelFor(report.findings.size(), workers, [&](std::size_t index, int worker) {
        tick();
        Finding& finding = report.findings[index];
        const JudgedSeam& worst = report.seams[finding.seams.front()];
        finding.cure = generalAdvice(worst.seam, *worst.faultOf(finding));
        if (finding.severity != Severity::note && index < verifiedFindings &&
            worst.seam.kind != Seam::Kind::marker) {
            tryRemedies(source, judge, copies[static_cast<std::size_t>(worker)], report, finding);
        }
    });
}

} // namespace segue
