#pragma once

#include "mixer/control_reader.hpp"
#include "mixer/steady_sum.hpp"

namespace segue::mixing {

/// All the gains between a voice or a bus and the next place where audio is summed. Busses that
/// only pass their gain on are folded in, and so cost nothing.
struct GainPath {
    /// In Timeline::busses; noIndex is the output.
    std::size_t destination = noIndex;
    /// A send taps its strip ahead of the output filters.
    bool isSend = false;
    double scale = 1;
    std::vector<const Control*> decibels;
    std::vector<const Control*> pans;
    std::span<const Fade> fades;
};

/// Nothing if it may move during `range`.
std::optional<StereoGain> steadyGain(const GainPath& path, const ControlReader& controls,
                                     FrameRange range);

struct SteadyStretch {
    FrameRange range;
    StereoGain gain;
};

/// All of `range` where the gain does not move, by time. Whether a frame is in one does not depend
/// on the range.
std::vector<SteadyStretch> steadyStretches(const GainPath& path, const ControlReader& controls,
                                           FrameRange range);

/// Whether the path passes nothing at all during `range`, so that its input need not be read.
bool isShut(const GainPath& path, const ControlReader& controls, FrameRange range);

/// Adds `from` to the same frames of `to`. Controls move in straight lines between the points of
/// the grid. A frame's gain does not depend on the range in which it is asked for.
void mixAlong(const GainPath& path, const ControlReader& controls, StereoView from, StereoView to);

} // namespace segue::mixing
