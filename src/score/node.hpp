#pragma once

#include "score/sounds.hpp"

#include <variant>

namespace segue {

/// A block of settings that a node takes from its parent unless it overrides it.
template <typename T>
struct Inherited {
    T value{};
    /// Readers set this to the node's own id where it overrides its parent. After
    /// resolveInheritance, it is the node that `value` came from, whose settings go with it.
    ShortId owner = 0;
};

struct MidiNoteTracking {
    bool enabled = false;
    int rootNote = 60;
};

struct MidiEvents {
    bool playOnNoteOff = false;
};

/// How a sound or a container answers MIDI notes.
struct MidiResponse {
    int minKey = 0;
    int maxKey = 127;
    int minVelocity = 0;
    int maxVelocity = 127;
    /// One bit for each channel, from the lowest.
    unsigned channels = 0xFFFF;
    int transposition = 0;
    int velocityOffset = 0;
    bool breakOnNoteOff = false;
};

enum class MidiTempoSource { hierarchy, file };

/// An object of the music or the actor-mixer hierarchy. Folders and work units are not nodes.
struct Node : Mixable {
    /// Ascending by id once the Score is finished, which is the only order that banks keep.
    std::vector<ShortId> children;

    Inherited<ShortId> outputBus;
    /// Effect ids by slot; 0 is an empty slot.
    Inherited<std::vector<ShortId>> effects;
    /// Bus ids by slot; 0 is an empty slot.
    Inherited<std::vector<ShortId>> auxSends;
    Inherited<Positioning> positioning;
    Inherited<Normalization> normalization;
    /// By its conversion settings. finishScore passes it on to the node's media.
    Inherited<bool> removesDcOffset;
    /// 0 to 100: the lowest loses at a playback limit.
    Inherited<double> priority{50};
    Inherited<Clock> clock;
    /// What its own Time Settings say, whether or not they override its parent's.
    Clock ownClock;

    Inherited<ShortId> midiTarget;
    Inherited<MidiTempoSource> midiTempoSource;
    Inherited<MidiNoteTracking> midiNoteTracking;
    Inherited<MidiEvents> midiEvents;
    MidiResponse midi;

    std::variant<ActorMixer, Sound, RandomSequence, SoundSwitch, Blend, Track, Segment, Playlist,
                 MusicSwitch>
        body;

    /// Null if it is something else.
    template <typename Body>
    const Body* as() const {
        return std::get_if<Body>(&body);
    }

    /// A segment, a playlist or a music switch container.
    bool isMusic() const;
    bool isPlayable() const;
    /// These two are empty for a node that cannot have any.
    const std::vector<TransitionRule>& rules() const;
    const std::vector<Stinger>& stingers() const;
};

} // namespace segue
