#pragma once

#include "app/planning/performance.hpp"
#include "app/planning/plan.hpp"

// The ways to decide where a plan ends. Each plays the programme far ahead to find out.
namespace segue {

/// How far they look for what repeats. It must come round twice in that time.
inline constexpr Milliseconds repetitionHorizon{3'600'000};

struct Extent {
    FramePos end;
    Plan::Ending ending = Plan::Ending::asked;
    std::optional<FrameRange> loop;
    /// Nothing starts from here on, and what sounds rings out: see ringOut().
    std::optional<FramePos> lastPassEnd;
    /// In place of the script's `from`.
    std::optional<FramePos> begin;
    Frames wrapCrossfade;
};

/// Where the last sound or segment ends, without the tails of effects; `never` if it goes on.
FramePos endOfSound(const Timeline& timeline);

/// With no length given.
Extent defaultExtent(const Programme& programme, const Progress& progress);
/// For Script::loops. A target that ends is changed to start again.
Extent extentOfLoops(Programme& programme, const Progress& progress);
/// For PlanOptions::loop. As above, and random choices are frozen, which a note tells.
Extent extentOfLoopFile(Programme& programme, bool noIntro, Diagnostics& diagnostics,
                        const Progress& progress);
/// For PlanOptions::loop with a length. Nothing for Wwise's music, whose loop has a length of its
/// own.
std::optional<Extent> extentOfBed(const Programme& programme, Diagnostics& diagnostics,
                                  const Progress& progress);

/// Plays the programme up to the horizon. If it has ended by then, sets its `restartEvery`.
std::unique_ptr<Performance> playToHorizon(Programme& programme, const Progress& progress);

/// Removes the segments and sounds that start at or after `at`, and lets looping sounds finish
/// the pass that they are in.
void ringOut(Timeline& timeline, MediaCatalog& media, FramePos at);

} // namespace segue
