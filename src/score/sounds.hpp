#pragma once

#include "score/music.hpp"

// The objects of Wwise's actor-mixer hierarchy, of which scenes are made too.
namespace segue {

/// It only passes its settings down, and cannot be played.
struct ActorMixer {};

struct Sound {
    /// Empty if it has no source.
    std::optional<MediaIndex> media;
    /// How often its loop region plays. A value of 0 is endless.
    Randomized<int> loopCount{1};
    /// Anywhere in its loop region. Scenes only.
    bool startsAtRandom = false;
};

struct RandomSequence {
    enum class Transition {
        none,
        crossfadeAmplitude,
        crossfadePower,
        delay,
        sampleAccurate,
        triggerRate
    };
    struct Item {
        ShortId node = 0;
        double weight = 50;
    };

    bool random = true;
    /// In playing order for a sequence; a child may be there twice, or not at all.
    std::vector<Item> playlist;
    bool shuffle = false;
    int avoidRepeat = 1;
    bool reverseAtEnd = false;

    /// Plays all its items for one Play, instead of one.
    bool continuous = false;
    /// A continuous sequence starts from its first item at each Play.
    bool resetEachPlay = true;
    /// Passes of a continuous container. A value of 0 is endless.
    Randomized<int> loopCount{1};
    Transition transition = Transition::none;
    Randomized<Milliseconds> transitionTime;
};

struct SoundSwitch {
    struct Behavior {
        Milliseconds fadeIn;
        Milliseconds fadeOut;
        bool continueAcross = false;
        /// Plays only on a Play, not on a later change.
        bool firstOnly = false;
    };

    GroupRef group;
    ShortId defaultValue = 0;
    /// Follows changes while it plays.
    bool continuous = false;
    std::map<ShortId, std::vector<ShortId>> childrenByValue;
    std::map<ShortId, Behavior> behaviorByChild;
};

/// Plays all its children at once.
struct Blend {
    struct BlendTrack {
        /// Apply to each child on the track.
        Settings settings;
        ControlInput crossfadeInput;
        /// Each child's gain from 0 to 1 over the input; with no points, it is not crossfaded.
        std::map<ShortId, Curve> gainByChild;
    };

    std::vector<BlendTrack> tracks;
};

} // namespace segue
