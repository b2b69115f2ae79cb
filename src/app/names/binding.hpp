#pragma once

#include "app/names/target.hpp"
#include "app/script/script.hpp"
#include "timeline/inputs.hpp"

#include <span>

// Between a script's names and the sequencer's ids, in both directions.
namespace segue {

/// What `change` means in this Score: one action, or two for a switch group and a state group that
/// share the name and the value. Throws Error with the nearest name, or the values to choose from.
std::vector<Action> bindChange(const NameIndex& names, const Change& change, Milliseconds ramp,
                               Diagnostics& diagnostics);
/// Posts the event, or plays the object.
Action startAction(const Target& target);

/// The change that binds to `action`, which comes from one of the functions in sequencer.hpp.
Change spellAction(const NameIndex& names, const Action& action);
/// The same for one that sets a group or a game parameter, or posts a trigger.
Change spellGameSync(const Score& score, const Action& action);

/// The script that makes `target` play exactly as a Sequencer does with these inputs and options.
/// The input that starts the target on frame 0 may be among them. Set `from` and `length` on the
/// result to cut out one seam.
Script scriptFrom(const NameIndex& names, const Target& target, std::span<const Input> inputs,
                  const SequencerOptions& options);

} // namespace segue
