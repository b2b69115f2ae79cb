#pragma once

#include "check/inspections/inspection.hpp"

namespace segue {

/// Where a sound's loop ends past its audio because the file was resampled after it was tagged,
/// rewrites the finding to say so.
void explainOverlongLoop(Inspection& inspection, const Node& sound, Finding& finding);

/// In the media's own frames, after its trim.
FrameRange loopRegionOf(const MediaInfo& info);

/// `loop` counts from the trimmed start, as loopRegionOf does.
std::vector<Edit> setLoopPoints(const Score& score, const Node& sound, SampleRate rate,
                                FrameRange loop);

/// "loop from frame 0 up to frame 44100 (0.00000 s to 1.00000 s at 44100 Hz)".
std::string describeLoop(const MediaSource& media, SampleRate rate, FrameRange loop);

} // namespace segue
