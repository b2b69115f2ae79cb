#pragma once

#include "score/node.hpp"

#include <set>

#include <array>

namespace segue {

/// In the order in which they win a name that several objects share.
enum class ObjectType {
    event,
    musicSwitch,
    playlist,
    segment,
    soundSwitch,
    blend,
    random,
    sequence,
    sound,
    /// These two cannot be played.
    track,
    actorMixer,
};

/// The words in JSON and before a colon in a TARGET.
inline constexpr std::array<std::string_view, 11> objectTypeNames{
    "event",  "switch",   "playlist", "segment", "sound-switch", "blend",
    "random", "sequence", "sound",    "track",   "actor-mixer"};

std::string_view nameOf(ObjectType type);
ObjectType typeOf(const Node& node);

/// An event or a node.
struct Target {
    ObjectType type = ObjectType::event;
    /// Where banks lack the name, it is the one that the user typed.
    Identity identity;
};

/// What can change how some objects play.
struct Drivers {
    std::set<GroupRef> groups;
    std::set<ShortId> gameParameters;
    std::set<ShortId> triggers;
};

} // namespace segue
