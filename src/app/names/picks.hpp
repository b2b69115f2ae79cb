#pragma once

#include "app/names/name_index.hpp"
#include "app/script/script.hpp"
#include "timeline/inputs.hpp"

// Between a script's picks and the sequencer's Steering.
namespace segue {

/// Throws Error for an object that makes no choice, and for a choice that it does not have.
Steering bindPicks(const NameIndex& names, std::span<const Pick> picks);
std::vector<Pick> spellPicks(const NameIndex& names, const Steering& steering);
/// Each of `roots` and of the objects inside them that makes a choice, with all that it can choose.
std::vector<Pick> possiblePicks(const NameIndex& names, std::span<const ShortId> roots);

} // namespace segue
