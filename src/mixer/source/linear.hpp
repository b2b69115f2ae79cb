#pragma once

#include "mixer/source/interpolator.hpp"

namespace segue::mixing {

/// As Wwise's engine resamples: each frame lies on the straight line between two of the stream's.
/// The stream's first and last frames are held for one more, so files that meet leave no dip.
void interpolateLinearly(const MediaStream& stream, const StreamLine& line, FramePos from,
                         std::span<float> interleaved);

} // namespace segue::mixing
