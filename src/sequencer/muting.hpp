#pragma once

#include "score/score.hpp"

namespace segue {

/// Every setting that moves the volume of a track or a sound, up to the master bus.
std::vector<const Setting*> volumesAbove(const Score& score, const Node& node);

/// The game parameters whose default silences all that `node` can play, as a music volume slider
/// does that the game sets when it starts. Each comes with the value that is nearest to 0 dB.
std::map<ShortId, double> mutingParameters(const Score& score, ShortId node);

} // namespace segue
