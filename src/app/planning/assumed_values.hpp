#pragma once

#include "app/names/target.hpp"
#include "timeline/inputs.hpp"

namespace segue {

/// The starting values that an object needs in order to sound, and for the later `inputs` to be
/// heard: for the groups that they leave unset at the start, and for game parameters that they
/// never set. An event gets none, since it plays as it does in the game. `inputs` are by time.
std::vector<Action> assumedActions(const Score& score, const Target& target,
                                   std::span<const Input> inputs);

/// Sets all that would be assumed to the value that it has when nothing sets it.
std::vector<Action> actionsAgainstAssuming(const Score& score, const Target& target,
                                           std::span<const Input> inputs);

} // namespace segue
