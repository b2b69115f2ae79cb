#pragma once

#include "score/score.hpp"
#include "score/target.hpp"

#include <set>

// What an object can lead to, worked out from the Score without playing it.
namespace segue {

using GroupValues = std::map<GroupRef, ShortId>;

/// Before anything sets it: None for a state group, 0 for a switch group. A group that a game
/// parameter drives has the value that the parameter's default selects.
ShortId initialValueOf(const Score& score, GroupRef group);

/// For a switch group that a game parameter drives.
ShortId valueSelectedBy(const Group& group, double parameter);

/// One way down through a music switch container and those nested in it.
struct Way {
    /// The values that lead along it.
    GroupValues values;
    /// The containers passed, from the top, and last the playlist or segment, or `nothing`.
    std::vector<ShortId> nodes;
    /// For each weighted container that had a choice: which, as Steering::picks counts them.
    std::map<ShortId, std::size_t> picks;
};

/// A way to each target that some values select, keeping those of `given`. A container that
/// restarts on every change has two ways to a target, if two sets of values select it.
std::vector<Way> waysThrough(const Score& score, const Node& container, const GroupValues& given);

/// Values of groups, of which a group may have several.
using ValueSet = std::set<std::pair<GroupRef, ShortId>>;

/// The same ways, each by values that a game would set, where it has any: a group's None comes
/// last, and of `neverSet` only a group's starting value is tried.
std::vector<Way> waysByLikelyValues(const Score& score, const Node& container,
                                    const ValueSet& neverSet);

/// The nodes that an event plays, itself or through the events that it posts.
std::vector<ShortId> nodesPlayedBy(const Score& score, ShortId event);

/// For a node, its ancestors, its descendants and their busses.
Drivers driversOf(const Score& score, ShortId node);

/// Values for the groups that `given` leaves unset, such that playing `node` makes a sound.
/// Empty where none is needed or none helps.
GroupValues soundingValues(const Score& score, ShortId node, const GroupValues& given);

} // namespace segue
