#pragma once

#include "check/inspections/inspection.hpp"
#include "check/judges/seam_mix.hpp"

// Judges come at three depths. To add one, write its function in a file of its own and list it in
// judges.cpp.

namespace segue {

/// Reads the Score, for faults that no ideal render shows. It runs once for each check.
using ScoreJudge = void(Inspection&);

/// A seam's recipe, played judgedReach past it.
struct PlayedSeam {
    const Score& score;
    MediaStore& media;
    const Seam& seam;
    const Timeline& timeline;
    VerdictCache& cache;
    /// Makes `timeline` final until that long past the seam. References into its lists do not last.
    std::function<void(Milliseconds)> playOn;
};

/// Reads a Timeline. It runs for each seam of each check, so it mixes nothing.
using TimelineJudge = std::optional<Fault>(const PlayedSeam&);

/// Hears the mix. Its verdict is cached, so it may depend on the SeamWindow alone.
using MixJudge = std::optional<Fault>(SeamMix&);

/// Fills in its causes, in an order that depends only on the Score, and its table of loudness.
void judgeScore(Inspection& inspection);
std::vector<Fault> judgeTimeline(const PlayedSeam& played);
/// Worst first.
std::vector<Fault> judgeMix(const SeamWindow& window, MediaStore& media);

} // namespace segue
