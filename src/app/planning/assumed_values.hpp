#pragma once

#include "app/names/target.hpp"
#include "timeline/inputs.hpp"

namespace segue {

/// The starting values that an object needs in order to sound: for the groups that `inputs` leave
/// unset at the start, and for game parameters that they never set. An event gets none, since it
/// plays as it does in the game. `inputs` are by time.
std::vector<Action> assumedActions(const Score& score, const Target& target,
                                   std::span<const Input> inputs);

} // namespace segue
