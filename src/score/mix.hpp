#pragma once

#include "base/curve.hpp"
#include "base/media_source.hpp"
#include "score/identity.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

// What decides how loud, how bright and where an object sounds.
namespace segue {

/// What sliders, randomisers, RTPCs, states and actions move.
enum class Property {
    volume,            ///< dB. On a bus, its Voice Volume
    makeUpGain,        ///< dB
    pitch,             ///< cents
    lowpass,           ///< 0 to 100
    highpass,          ///< 0 to 100
    busVolume,         ///< dB
    outputBusVolume,   ///< dB
    outputBusLowpass,  ///< 0 to 100
    outputBusHighpass, ///< 0 to 100
    playbackSpeed,     ///< A factor: the only one that multiplies, and is 1 when absent
    initialDelay,      ///< seconds
    panLeftRight,      ///< -100 to 100; heard only with Positioning::balanceFade
    panFrontRear,      ///< -100 (rear) to 100 (front); likewise
    auxSendVolume0,    ///< dB, for Node::auxSends[0]
    auxSendVolume1,
    auxSendVolume2,
    auxSendVolume3,
    midiTransposition, ///< semitones, beside MidiResponse::transposition; read at each note
    transitionTime,    ///< seconds; an RTPC here replaces RandomSequence::transitionTime
    voiceLimit,        ///< An RTPC here replaces PlaybackLimit::voices, unless that is 0
    bypassEffect0,     ///< Nonzero bypasses that slot
    bypassEffect1,
    bypassEffect2,
    bypassEffect3,
    bypassAllEffects,
};

/// A value plus an offset that is drawn afresh at each use.
template <typename T>
struct Randomized {
    T value{};
    T minOffset{};
    T maxOffset{};
};

/// Where in the music a change may happen, in the order of Wwise's numbers.
enum class SyncPoint { immediate, grid, bar, beat, cue, customCue, entryCue, exitCue, noExit };

/// What an RTPC listens to.
struct ControlInput {
    enum class Kind { gameParameter, modulator, midiKey, midiVelocity, midiController };
    Kind kind = Kind::gameParameter;
    /// For a MIDI controller, its number.
    ShortId id = 0;
};

/// The settings of one property of one object. Their effects add up.
struct Setting {
    struct Rtpc {
        ControlInput input;
        Curve curve;
    };
    struct StateOffsets {
        ShortId group = 0;
        std::map<ShortId, double> byState;
    };

    Randomized<double> slider;
    std::vector<Rtpc> rtpcs;
    std::vector<StateOffsets> states;
    /// Whether some event sets it. finishScore works this out.
    bool setByActions = false;
};

/// Only what differs from the default is present.
using Settings = std::map<Property, Setting>;

enum class EffectType {
    /// Passes its input unchanged, and is named as not rendered.
    other,
    gain,
    peakLimiter,
    compressor,
    expander,
    parametricEq,
    delay,
    stereoDelay,
    meter,
    matrixReverb,
    roomVerb,
};

constexpr bool isReverb(EffectType type) {
    return type == EffectType::matrixReverb || type == EffectType::roomVerb;
}

constexpr bool makesEchoes(EffectType type) {
    return isReverb(type) || type == EffectType::delay || type == EffectType::stereoDelay;
}

struct Effect {
    Identity identity;
    EffectType type = EffectType::other;
    /// "Wwise RoomVerb", or the plug-in's number where its name is unknown.
    std::string plugin;
    /// Under the names and in the units of Wwise's object reference ("Threshold", "GainBand2";
    /// times in seconds, booleans as 0 and 1). Readers fill in the defaults.
    std::map<std::string, Setting, std::less<>> parameters;
    /// The game parameter that a Meter writes.
    ShortId meterOutput = 0;
};

struct Positioning {
    bool balanceFade = false;
    /// Depends on where the game puts the emitter, so it is named as not rendered.
    bool spatialized = false;
};

struct Normalization {
    bool enabled = false;
    LoudnessMeasure measure = LoudnessMeasure::integrated;
    Decibels target{-23};
};

struct PlaybackLimit {
    /// Of the voices under the object. 0 is no limit.
    int voices = 0;
    /// Between equal priorities.
    bool discardNewest = false;
    /// The loser goes on unheard instead of stopping.
    bool useVirtualVoice = false;
    /// Voices under this object do not count towards its ancestors' limits.
    bool ignoreParent = false;
};

struct Ducking {
    ShortId bus = 0;
    Decibels volume{-6};
    Milliseconds fadeOut{1000};
    Milliseconds fadeIn{1000};
    CurveShape shape = CurveShape::linear;
    /// Property::volume or Property::busVolume.
    Property target = Property::volume;
};

/// What nodes and busses have in common.
struct Mixable {
    Identity identity;
    ShortId parent = 0;
    Settings settings;
    /// By state group, where its changes wait for the music.
    std::map<ShortId, SyncPoint> stateSyncs;
    PlaybackLimit limit;
    /// Whether some event mutes it. finishScore works this out.
    bool mutedByActions = false;
    /// Features that would change the sound and that the Score has no place for. Each is named
    /// when something plays through this object.
    std::vector<std::string> unrendered;
};

struct Bus : Mixable {
    /// Effect ids by slot; 0 is an empty slot.
    std::vector<ShortId> effects;
    /// Bus ids by slot; 0 is an empty slot.
    std::vector<ShortId> auxSends;
    Positioning positioning;
    /// The busses that this one ducks while it plays.
    std::vector<Ducking> ducks;
    Milliseconds duckRecovery{1000};
    /// How far this bus can be ducked.
    Decibels maxDuck{-96};
};

} // namespace segue
