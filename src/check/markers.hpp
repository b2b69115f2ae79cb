#pragma once

#include "check/check.hpp"

// An audio file's markers as seams, so that a render or a capture can be checked as it is.
namespace segue {

/// Empty if the file has none. Throws Error if it cannot be played.
std::vector<Seam> markerSeams(const CheckSource& source);

/// Whether all of a file's markers are those of a render, or are named "seam". Such a file says
/// where its joins are, and its end is not meant to meet its start.
bool areJoinMarkers(std::span<const Seam> markers);

/// Fills `stereo` from the audio file, at its own rate, from `from` on.
void readStereo(const CheckSource& source, FramePos from, std::span<float> stereo);

std::vector<Fault> judgeMarker(const CheckSource& source, const Seam& seam);

} // namespace segue
