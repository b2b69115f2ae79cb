#include "check/causes/cures.hpp"

#include "base/hasher.hpp"
#include "base/parallel.hpp"
#include "check/causes/remedies.hpp"

#include <algorithm>
#include <ranges>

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

/// The advice of the first remedy that works.
std::optional<std::string> tryRemedies(const CheckSource& source, SeamJudge& judge, MediaLog& media,
                                       std::optional<TrialScore>& trial, const Finding& finding,
                                       const std::vector<const JudgedSeam*>& seams) {
    // The remedies are chosen by ear, so they rest on all that these seams play.
    for (const JudgedSeam* judged : seams) {
        judge.judgeEdited(source.score, media, judged->seam);
    }
    const JudgedSeam& worst = *seams.front();
    const std::vector<Remedy> remedies = remediesFor(source, worst.seam, *worst.faultOf(finding));
    if (remedies.empty()) {
        return std::nullopt;
    }
    if (!trial) {
        trial.emplace(source.score);
    }
    media.follow(trial->score());
    for (const Remedy& remedy : remedies) {
        remedy.apply(*trial);
        const bool works = std::ranges::all_of(seams, [&](const JudgedSeam* judged) {
            const auto after = judge.judgeEdited(trial->score(), media, judged->seam);
            return after && isCured(finding, *judged, *after);
        });
        trial->undo();
        if (works) {
            return remedy.advice;
        }
    }
    return std::nullopt;
}

} // namespace

void findCures(const CheckSource& source, SeamJudge& judge, Ledger& ledger, CheckReport& report,
               int jobs, const std::function<void()>& tick) {
    const int workers = std::min(workerCount(jobs), mostWorkers);
    std::vector<std::optional<TrialScore>> trials(static_cast<std::size_t>(workers));
    parallelFor(report.findings.size(), workers, [&](std::size_t index, int worker) {
        tick();
        Finding& finding = report.findings[index];
        const JudgedSeam& worst = report.seams[finding.seams.front()];
        finding.cure = generalAdvice(worst.seam, *worst.faultOf(finding));
        if (finding.severity == Severity::note || index >= verifiedFindings ||
            worst.seam.kind == Seam::Kind::marker) {
            return;
        }
        Hasher key;
        key.add("cure", finding.kind);
        std::vector<const JudgedSeam*> tried;
        for (const std::size_t seam : finding.seams | std::views::take(verifiedSeams)) {
            key.add(fingerprintOf(tried.emplace_back(&report.seams[seam])->seam));
        }
        const std::optional<std::string> cure = ledger.recall(key.value(), [&](MediaLog& media) {
            return tryRemedies(source, judge, media, trials[static_cast<std::size_t>(worker)],
                               finding, tried);
        });
        finding.cure = cure.value_or(finding.cure);
        finding.cureVerified = cure.has_value();
    });
}

} // namespace segue
