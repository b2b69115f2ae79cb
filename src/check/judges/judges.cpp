#include "check/judges/judges.hpp"

namespace segue {

ScoreJudge inspectMp3Padding, inspectMedia, inspectContainers, inspectWaits, inspectFits,
    inspectPlaybackLimits, inspectMusic, inspectSoundLoops;
TimelineJudge findHole, findFadeHole, findClashInCrossfade, findUnlikeChannels;
MixJudge hearClick, hearTail, hearGap, hearLevel, hearOverload, hearOverlap;

namespace {

constexpr std::array scoreJudges{inspectMp3Padding, inspectMedia,     inspectContainers,
                                 inspectWaits,      inspectFits,      inspectPlaybackLimits,
                                 inspectMusic,      inspectSoundLoops};
constexpr std::array timelineJudges{findHole, findFadeHole, findClashInCrossfade,
                                    findUnlikeChannels};
constexpr std::array mixJudges{hearClick, hearTail, hearGap, hearLevel, hearOverload, hearOverlap};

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

void judgeScore(Inspection& inspection) {
    for (ScoreJudge* judge : scoreJudges) {
        judge(inspection);
    }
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
