#pragma once

#include "score/score.hpp"

#include <set>

namespace segue {

/// Where a playlist can go, by item id. It is found by walking the sequencer's own cursor until
/// it shows nothing new, so it holds no second account of how playlists work.
struct PlaylistMap {
    /// The items that it can start with, when no rule jumps.
    std::set<ShortId> firsts;
    /// From one item to the next; 0 is the end.
    std::set<std::pair<ShortId, ShortId>> steps;
    /// Of each item that can be reached.
    std::map<ShortId, ShortId> segmentByItem;
    /// By the item that a rule jumps to: the items that can then come first.
    std::map<ShortId, std::set<ShortId>> firstsAfterJump;
    bool hasChance = false;
    /// It has too many steps to list them all.
    bool isSampled = false;

    /// An item that can come before it, or after it. 0 if there is none.
    ShortId before(ShortId item) const;
    ShortId after(ShortId item) const;
};

PlaylistMap mapPlaylist(const Score& score, const Node& playlist);

} // namespace segue
