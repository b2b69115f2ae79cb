#pragma once

#include "score/events.hpp"
#include "score/node.hpp"

#include <set>
#include <unordered_map>

namespace segue {

/// At 48 kHz. Wwise's default was 1,024 frames until 2022.1, and is 512 since.
inline constexpr Milliseconds olderEngineBuffer{1024.0 / 48};
inline constexpr Milliseconds newerEngineBuffer{512.0 / 48};

/// All that can be played, as plain data with no trace of the format that it came from.
/// A reader fills it in and then calls finishScore.
struct Score {
    std::unordered_map<ShortId, Node> nodes;
    std::map<ShortId, Bus> busses;
    std::map<ShortId, Effect> effects;
    std::map<ShortId, Modulator> modulators;
    std::map<ShortId, Event> events;
    std::map<GroupRef, Group> groups;
    std::map<ShortId, GameParameter> gameParameters;
    std::map<ShortId, Identity> triggers;
    std::vector<MediaSource> media;

    /// How much Wwise's engine mixes at a time. 0 for what Wwise does not play, such as a scene.
    Milliseconds engineBuffer;
    /// Filter values take the highest along the hierarchy, instead of the sum.
    bool filtersUseHighest = false;
    /// Whether some event pauses or resumes with a fade. finishScore works this out.
    bool pausesFade = false;
    /// Each list of effects that some node has. finishScore works this out too.
    std::set<std::vector<ShortId>> effectChains;

    /// A scene's layers in the order of its file, and the event that starts it.
    std::vector<ShortId> layers;
    ShortId startEvent = 0;

    /// Of a project: the platform whose values were read.
    std::string platform;
    /// The files that it was read from, without its media.
    std::vector<std::string> files;

    /// Null for an unknown id, as are the next two.
    const Node* node(ShortId id) const;
    const Bus* bus(ShortId id) const;
    const Group* group(GroupRef ref) const;

    /// Whether `id` is `ancestor` or lies below it.
    bool isWithin(ShortId id, ShortId ancestor) const;

    /// For messages and markers. Each gives the id in decimal where it knows no name.
    std::string nodeName(ShortId id) const;
    std::string groupName(GroupRef ref) const;
    std::string valueName(GroupRef ref, ShortId value) const;
};

/// Derives each node's children from the parents, resolves inheritance, and notes what events
/// and a scene's faders can move. A parent that does not exist is dropped. Throws Error for
/// parents that form a cycle or nest beyond the limit.
void finishScore(Score& score);

} // namespace segue
