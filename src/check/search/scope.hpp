#pragma once

#include "check/search/search.hpp"

#include <set>

namespace segue {

/// The objects that a search can reach.
struct Scope {
    /// Music switch containers that are played directly, not through another.
    std::set<ShortId> switchRoots;
    std::set<ShortId> playlists;
    /// Segments that play by themselves: as a target, a stinger or a transition segment.
    std::set<ShortId> loneSegments;
    /// Of those, the ones that are a target, and so can run out into silence.
    std::set<ShortId> targetSegments;
    /// Sounds that loop, and containers that join one item to the next.
    std::set<ShortId> sounds;
};

Scope scopeOf(const Score& score, const SearchOptions& options);

} // namespace segue
