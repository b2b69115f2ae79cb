#pragma once

#include "base/tempo.hpp"
#include "loops/repeats.hpp"

// Where the last bar of a bounce ends.
namespace segue {

/// If the recording dies away, how long after `start` it begins to.
std::optional<Milliseconds> decayStartOf(const LoadedAudio& recording, FramePos start);

/// The pulse's beat between 83 and 166 a minute, and as exact as the evidence allows: a repeat is
/// a whole number of beats to the frame, and most tempos are whole numbers.
Tempo exactTempo(const Pulse& pulse, Milliseconds length, std::span<const Milliseconds> periods);

/// The likeliest length of a piece that starts on a bar line and dies away from `decayStart`.
/// With `isSure`, the tempo is the user's, so that only its own bar lines count.
std::optional<Milliseconds> lastBarLine(Tempo tempo, bool isSure, Milliseconds decayStart,
                                        Milliseconds longest);

} // namespace segue
