#pragma once

#include "mixer/effects/processor.hpp"

// The levels of one step, measured in cells of a few frames.
namespace segue::mixing {

inline constexpr std::size_t cellFrames = 16;
inline constexpr std::size_t cellsPerStep = stepFrames / cellFrames;

/// By cell, and then by side.
using CellValues = std::array<std::array<float, 2>, cellsPerStep>;

CellValues peaksOf(const float* stereo);
/// Sums of squares.
CellValues energiesOf(const float* stereo);

} // namespace segue::mixing
