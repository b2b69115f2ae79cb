#include "check/judges/judges.hpp"

namespace segue {

ScoreJudge inspectMp3Padding, inspectMedia, inspectContainers, inspectWaits, inspectFits,
    inspectPlaybackLimits;
TimelineJudge findOffGridLength, findHole;
MixJudge hearClick, hearTail, hearGap, hearLevel, hearOverload;

namespace {

constexpr std::array scoreJudges{inspectMp3Padding, inspectMedia, inspectContainers,
                                 inspectWaits,      inspectFits,  inspectPlaybackLimits};
constexpr std::array timelineJudges{findOffGridLength, findHole};
constexpr std::array mixJudges{hearClick, hearTail, hearGap, hearLevel, hearOverload};

std::vector<Fault> faultsFrom(const auto& judges, auto& subject) {
    std::vector<Fault> faults;
    for (const auto judge : judges) {
        if (std::optional<Fault> fault = judge(subject)) {
            faults.push_back(std::move(*fault));
        }
    }
    return faults;
}

} // namespace

std::vector<Finding> judgeScore(const Score& score, MediaStore& media, std::span<const Seam> seams,
                                const SearchOptions& options) {
    Inspection inspection{score, media, seams, options.jobs, nodesInScope(score, options)};
    for (ScoreJudge* judge : scoreJudges) {
        judge(inspection);
    }
    return std::move(inspection.findings);
}

std::vector<Fault> judgeTimeline(const PlayedSeam& played) {
    return faultsFrom(timelineJudges, played);
}

std::vector<Fault> judgeMix(const SeamWindow& window, MediaStore& media) {
    SeamMix mix(window, media);
    std::vector<Fault> faults = faultsFrom(mixJudges, mix);
    tidyFaults(faults, window.timeline.rate);
    return faults;
}

} // namespace segue
