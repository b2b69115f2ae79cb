#pragma once

#include "findings/finding.hpp"
#include "score/target.hpp"

#include <filesystem>

// What a comparison of two sources, or of two audio files, found.

namespace segue {

enum class ChangeKind { added, removed, changed };

inline std::string_view nameOf(ChangeKind kind) {
    return std::array{"added", "removed", "changed"}.at(static_cast<std::size_t>(kind));
}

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

struct Tolerance {
    /// A difference counts above this, relative to the louder of the two there.
    Decibels relative{-40};
    /// And above this, relative to full scale. Dither in 16 bits stays below it.
    Decibels floor{-80};
    /// Both are RMS levels over this time.
    Milliseconds window{10};
};

/// A stretch over which two recordings differ, in the first one's frames.
struct Parting {
    FrameRange range;
    /// The difference in its worst window: relative to full scale, and to the music there.
    Decibels level = silence;
    Decibels relative = silence;
};

struct AudioDifference {
    /// All that either recording covers, in the first one's frames.
    FrameRange range;
    std::vector<Parting> partings;
    /// The largest difference between two samples.
    Decibels peak = silence;
    /// The whole difference, relative to the louder recording.
    Decibels residual = silence;
    /// How much louder the second is where both cover the time.
    Decibels gain;
};

struct FileDiffOptions {
    /// How much later the music comes in the newer file. Without it, Segue finds out.
    std::optional<Milliseconds> offset;
    Tolerance tolerance;
    /// Where to write the newer less the older, with a marker at each parting. May be empty.
    std::filesystem::path output;
};

struct FileDifference {
    /// The older file's, which all frames here are in.
    SampleRate rate;
    Frames olderLength;
    Frames newerLength;
    Frames offset;
    /// If not, their starts have nothing in common, and they were compared as they lie.
    bool aligned = true;
    AudioDifference audio;
    /// For each parting, the last marker of either file at or before it. May be empty.
    std::vector<std::string> markers;
};

} // namespace segue
