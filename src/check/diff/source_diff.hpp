#pragma once

#include "check/check.hpp"
#include "check/diff/audio_diff.hpp"
#include "score/target.hpp"

// What changed to the ear between two versions of a source, or between a project and its banks.
// Objects are matched by id, so a rename is no change.
namespace segue {

enum class ChangeKind { added, removed, changed };

std::string_view nameOf(ChangeKind kind);

struct ObjectChange {
    enum class Type { node, event, bus, switchGroup, stateGroup, gameParameter };

    ChangeKind kind = ChangeKind::changed;
    Type type = Type::node;
    /// As `segue list` spells it, or "bus", "group" or "parameter".
    std::string_view typeName;
    /// From the side that knows its name.
    Identity identity;
    /// For an edit: "volume from -3 to -6 dB", "rule 2 source", "audio of Theme.wav".
    std::vector<std::string> aspects;
};

/// An event or a playable node that an edit reaches.
struct TargetChange {
    Target target;
    /// The name of one edited object that reaches it; perhaps its own.
    std::string because;
};

struct SeamChange {
    ChangeKind kind = ChangeKind::changed;
    /// Of the newer source, unless it was removed.
    Seam seam;
    std::string description;
    /// For a changed seam: its worst difference, relative to the music there.
    Decibels difference = silence;
};

struct SourceDifference {
    /// Each by name. Of a whole tree that was added or removed, `objects` has only the top.
    std::vector<ObjectChange> objects;
    std::vector<TargetChange> targets;
    /// In the order of the search.
    std::vector<SeamChange> seams;
    /// That both sources have.
    std::size_t sharedSeams = 0;
    /// Media that cannot play in one source or both, and so were not compared, by name.
    std::vector<std::string> uncompared;

    bool empty() const { return objects.empty() && seams.empty(); }
};

SourceDifference compareSources(const CheckSource& older, const CheckSource& newer, int jobs);

} // namespace segue
