#pragma once

#include "check/search/search.hpp"

namespace segue {

/// A track or a sound that is held down until a game parameter or a state fades it in.
struct Layer {
    /// Every volume from it up to the master bus.
    std::vector<const Setting*> volumes;
    /// Of all that those follow, before it is raised.
    StartingValues atStart;
    StartingValues raised;

    /// With `changes` laid over the starting values.
    Decibels levelWith(const StartingValues& changes) const;
};

/// The tracks of a segment, or a sound itself. What the user has `given` is not raised.
std::vector<Layer> layersOf(const Score& score, const Node& node,
                            const std::map<ShortId, double>& unmuting, const StartingValues& given);

/// Few sets of values, such that each layer is up in one. Layers that crossfade need several.
std::vector<StartingValues> valuesThatRaise(std::span<const Layer* const> layers);

} // namespace segue
