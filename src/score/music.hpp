#pragma once

#include "score/mix.hpp"

// The objects of Wwise's interactive music hierarchy.
namespace segue {

/// A position in Score::media.
using MediaIndex = std::size_t;

struct Clock {
    double tempo = 120;
    int beatsPerBar = 4;
    int beatValue = 4;
    Milliseconds gridPeriod{8000};
    Milliseconds gridOffset;

    Milliseconds beat() const;
    Milliseconds bar() const { return beat() * beatsPerBar; }
};

struct Cue {
    std::string name;
    /// hashName of the name: all that banks keep of a filter.
    ShortId nameHash = 0;
    Milliseconds at;
    Origin origin;
};

struct Stinger {
    ShortId trigger = 0;
    /// 0 silences an ancestor's stinger for the same trigger.
    ShortId segment = 0;
    SyncPoint playAt = SyncPoint::immediate;
    /// A Cue::nameHash; 0 matches any.
    ShortId cueFilter = 0;
    Milliseconds dontPlayAgain;
    bool mayUseNextSegment = true;
};

/// A length of 0 with an offset of 0 is no fade, which is also how a disabled one is stored.
struct MusicFade {
    Milliseconds length;
    /// From the sync point to the start of a fade-in, or to the end of a fade-out.
    Milliseconds offset;
    CurveShape shape = CurveShape::linear;
    Origin origin;

    bool enabled() const { return length.count > 0 || offset.count != 0; }
};

/// In a rule's sources and destinations, beside object ids.
inline constexpr ShortId anyObject = 0xFFFFFFFF;
inline constexpr ShortId nothing = 0;

struct TransitionRule {
    enum class SyncTo { entryCue, sameTime, randomCue, randomCustomCue, lastExitPosition };
    enum class JumpTo { start, item, lastPlayed, next };
    struct Bridge {
        ShortId segment = 0;
        MusicFade fadeIn;
        MusicFade fadeOut;
        bool playPreEntry = true;
        bool playPostExit = true;
    };

    /// Readers replace a virtual folder by the objects in it.
    std::vector<ShortId> sources{anyObject};
    std::vector<ShortId> destinations{anyObject};

    SyncPoint exitAt = SyncPoint::exitCue;
    ShortId exitCueFilter = 0;
    bool playPostExit = true;
    MusicFade fadeOut;

    SyncTo syncTo = SyncTo::entryCue;
    /// Same Time keeps the bar and the beat, instead of the seconds. Scenes only.
    bool keepsBeat = false;
    ShortId entryCueFilter = 0;
    /// In place of entryCueFilter, use the name of the cue that the source left on.
    bool matchSourceCue = false;
    JumpTo jumpTo = JumpTo::start;
    /// A PlaylistItem::id.
    ShortId jumpItem = 0;
    bool playPreEntry = true;
    MusicFade fadeIn;

    /// The transition segment.
    std::optional<Bridge> bridge;
    Origin origin;
};

struct Clip {
    MediaIndex media = 0;
    bool isMidi = false;
    /// Where the source's time 0 falls in the segment. May be negative.
    Milliseconds playAt;
    /// The part that sounds, in source time. Outside the source, it repeats.
    Milliseconds begin;
    Milliseconds end;
    /// The period of that repeat where a bank states it; else it is the media's length.
    std::optional<Milliseconds> sourceLength;
    /// Readers work out the length of automatic fades.
    FadeShape fadeIn;
    FadeShape fadeOut;
    /// Volume, lowpass and highpass, with x in seconds of source time.
    std::map<Property, Curve> automation;
    Origin origin;
};

struct EventCue {
    ShortId event = 0;
    Milliseconds at;
};

struct SubTrack {
    std::vector<Clip> clips;
    std::vector<EventCue> eventCues;
    /// On a switch track, the value that it plays for.
    ShortId switchValue = 0;
};

/// A switch group or a state group. The two are apart, and may share a name.
struct GroupRef {
    enum class Kind { switchGroup, stateGroup };
    Kind kind = Kind::switchGroup;
    ShortId id = 0;
    auto operator<=>(const GroupRef&) const = default;
};

struct Track {
    enum class Type { normal, random, sequence, switched };

    Type type = Type::normal;
    std::vector<SubTrack> subTracks;
    /// 0 unless it is streamed.
    Milliseconds lookAhead;
    /// The start of each file is kept in memory, and needs no look-ahead.
    bool isZeroLatency = false;
    GroupRef group;
    ShortId defaultValue = 0;
    /// Of a switch track's rule, only the exit point and the fades count.
    TransitionRule rule;
};

/// Its children are its tracks.
struct Segment {
    Milliseconds entry;
    Milliseconds exit;
    std::vector<Cue> customCues;
    std::vector<Stinger> stingers;
    Origin entryOrigin;
    Origin exitOrigin;
};

struct PlaylistItem {
    enum class Mode { sequenceContinuous, sequenceStep, randomContinuous, randomStep };

    ShortId id = 0;
    /// 0 for a group.
    ShortId segment = 0;
    Mode mode = Mode::sequenceContinuous;
    /// A value of 0 is endless.
    Randomized<int> loopCount{1};
    double weight = 50;
    bool shuffle = false;
    int avoidRepeat = 1;
    std::vector<PlaylistItem> children;
};

struct Playlist {
    PlaylistItem root;
    /// In Wwise's order: the last one that matches wins.
    std::vector<TransitionRule> rules;
    std::vector<Stinger> stingers;
};

struct MusicSwitch {
    struct Entry {
        /// One value for each argument; 0 is the wildcard.
        std::vector<ShortId> path;
        /// May be `nothing`.
        ShortId target = 0;
        double weight = 50;
    };

    std::vector<GroupRef> arguments;
    /// In any order.
    std::vector<Entry> entries;
    bool weighted = false;
    bool continuePlay = true;
    /// In Wwise's order: the last one that matches wins.
    std::vector<TransitionRule> rules;
    std::vector<Stinger> stingers;
};

} // namespace segue
