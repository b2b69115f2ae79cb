#pragma once

#include "timeline/timeline.hpp"

#include <set>

namespace segue {

/// The joins at which a playlist comes round, as positions in Timeline::joins: where an item
/// repeats, a sequence goes back, or a random group returns to what it has played.
std::set<std::size_t> playlistLoops(const Score& score, const Timeline& timeline);

} // namespace segue
