#pragma once

#include "score/music.hpp"

#include <variant>

// How the game drives the audio: events and game syncs.
namespace segue {

struct Action {
    enum class Type {
        play,
        stop,
        pause,
        resume,
        breakLoop,
        seek,
        mute,
        unmute,
        /// Volume, bus volume, pitch, filters and effect bypass.
        setProperty,
        resetProperty,
        /// Switches and states alike.
        setGroup,
        setGameParameter,
        resetGameParameter,
        trigger,
        postEvent,
        resetPlaylist,
        releaseEnvelope,
        /// Whether the target node follows states.
        enableState,
        disableState,
        /// Named as not rendered, by `description`.
        unsupported,
    };

    Type type = Type::play;
    /// A node, bus, event, trigger or game parameter; for setGroup, the value.
    /// 0 makes the "All" form of an action that has one.
    ShortId target = 0;
    /// Nodes and busses that an "All" form leaves alone.
    std::vector<ShortId> exceptions;
    /// Keys its random stream.
    ShortId id = 0;

    Randomized<Milliseconds> delay;
    Randomized<Milliseconds> fade;
    CurveShape fadeShape = CurveShape::linear;
    /// In percent.
    double probability = 100;

    GroupRef group;
    Property property = Property::volume;
    /// In the units of the property or game parameter. For a seek: seconds, or percent.
    Randomized<double> value;
    /// `value` is added to the present one. For a seek: it is in percent.
    bool relative = false;
    /// A game parameter's own slew or filter is skipped.
    bool bypassRamping = false;
    /// A Resume undoes every Pause, instead of one.
    bool isMasterResume = false;
    std::string description;

    /// Wwise plays the curve backwards for a fade-out.
    CurveShape heardShape() const {
        const bool fadesOut = type == Type::stop || type == Type::pause || type == Type::mute;
        return fadesOut ? playedBackwards(fadeShape) : fadeShape;
    }
};

struct Event {
    Identity identity;
    std::vector<Action> actions;
    /// It is ignored while this many earlier posts of it still play. 0 is no limit.
    int instanceLimit = 0;
    /// It is ignored for this long after a post.
    Milliseconds cooldown;
};

/// The value of a state group that nobody has set.
inline constexpr ShortId stateNone = hashName("None");

/// A switch group or a state group.
struct Group {
    struct Transition {
        ShortId from = 0;
        ShortId to = 0;
        Milliseconds time;
    };
    /// From `from` up to the next step, the parameter selects `value`.
    struct Step {
        double from = 0;
        ShortId value = 0;
    };

    Identity identity;
    std::vector<Identity> values;
    /// A scene's starting value. Wwise has none.
    ShortId initialValue = 0;

    Milliseconds defaultTransition{1000};
    std::vector<Transition> transitions;

    /// The game parameter that drives a switch group, or 0.
    ShortId drivenBy = 0;
    std::vector<Step> steps;
};

struct GameParameter {
    enum class Ramping { none, slew, filter };

    Identity identity;
    /// Banks do not keep the range.
    std::optional<double> min;
    std::optional<double> max;
    double initial = 50;
    Ramping ramping = Ramping::none;
    /// Units a second for a slew; seconds for a filter.
    double rampUp = 0;
    double rampDown = 0;
};

/// Both modulators give values from 0 to 1.
struct Lfo {
    enum class Wave { sine, triangle, square, sawUp, sawDown, random };

    Wave wave = Wave::sine;
    Randomized<double> hertz{1};
    Randomized<double> depthPercent{100};
    Randomized<double> phaseDegrees;
    Randomized<Milliseconds> attack;
    double pulseWidthPercent = 50;
    double smoothingPercent = 0;
    /// One for the whole render, instead of one for each voice.
    bool global = false;
    /// From a MIDI note or controller, in place of the two sliders.
    std::optional<Setting::Rtpc> hertzByMidi;
    std::optional<Setting::Rtpc> depthByMidi;
};

struct Envelope {
    Randomized<Milliseconds> attack{{200}};
    /// 50 is straight; more rises sooner.
    double attackCurvePercent = 50;
    Randomized<Milliseconds> decay{{200}};
    double sustainPercent = 100;
    /// Without one, it sustains until a note-off or a Release Envelope action.
    std::optional<Milliseconds> sustainTime;
    Randomized<Milliseconds> release{{500}};
    bool stopsPlayback = true;
};

struct Modulator {
    Identity identity;
    std::variant<Lfo, Envelope> body;
};

} // namespace segue
