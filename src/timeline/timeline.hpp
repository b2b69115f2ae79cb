#pragma once

#include "score/score.hpp"
#include "timeline/controls.hpp"
#include "timeline/pace.hpp"

#include <array>
#include <memory>

// What the sequencer decided, as data. It points into its Score, which must outlive it.
namespace segue {

/// In place of a position in one of the Timeline's lists.
inline constexpr std::size_t noIndex = ~std::size_t{0};

struct EffectUse {
    /// Never of type `other`: the sequencer names those and leaves them out.
    const Effect* effect = nullptr;
    /// Nonzero bypasses it.
    Control bypass;
    /// The same keys as the Effect's.
    std::map<std::string, Control, std::less<>> parameters;
};

struct Send {
    /// In Timeline::busses.
    std::size_t bus = 0;
    Control decibels;
};

/// The path from a voice or a bus to the next bus, in this order: effects, `decibels`, filters,
/// pan; then the sends tap it; then the output gain and filters, which only the dry path gets.
struct Strip {
    std::vector<EffectUse> effects;
    Control decibels;
    /// 0 to 100, where 0 is no filtering. The sum may pass 100.
    Control lowpass;
    Control highpass;
    /// -100 to 100. Both are 0 for direct assignment.
    Control panLeftRight;
    Control panFrontRear;
    std::vector<Send> sends;
    Control outputDecibels;
    Control outputLowpass;
    Control outputHighpass;
    /// In Timeline::busses; noIndex is the output itself.
    std::size_t bus = noIndex;
};

/// A bus feeds only busses that come before it in Timeline::busses, through sends too.
struct BusStrip : Strip {
    const Bus* source = nullptr;

    bool hasEffect(bool (*isWanted)(EffectType)) const;
};

/// In the source's own frames. The region may end past the media, which reads as silence.
struct VoiceLoop {
    FrameRange region;
    /// 0 is endless. After the last pass, the rest of the media plays.
    std::int64_t passes = 0;
};

/// One clip or sound. Its media, with the loop unrolled, make one stream. At output frame t it
/// plays the stream's frame `sourceOffset + pace.elapsedAt(t) * sourceRate / outputRate`.
/// Media that cannot play still get voices, which are silent.
struct Voice : Strip {
    const MediaSource* media = nullptr;
    /// Both edges are hard cuts. The end is `never` until the sequencer knows better.
    FrameRange span;
    Pace pace;
    /// In source frames.
    Frames sourceOffset;
    std::optional<VoiceLoop> loop;
    /// They multiply, at every frame.
    std::vector<Fade> fades;

    /// Its track or sound.
    ShortId node = 0;
    /// In Timeline::plays, for a clip or a MIDI note.
    std::size_t play = noIndex;
    /// Null for a sound.
    const Clip* clip = nullptr;
    std::size_t subTrack = 0;
};

/// One playing of a segment.
struct SegmentPlay {
    enum class Role { music, transition, stinger };

    ShortId segment = 0;
    /// The playlist item that it plays for, or 0.
    ShortId item = 0;
    Role role = Role::music;
    /// Where its cues fall, even if it starts after the one or is left before the other.
    FrameRange cues;
    /// From sync point to sync point.
    FrameRange active;
    /// With the pre-entry, post-exit and fades that are played.
    FrameRange audible;
    std::vector<Fade> fades;

    /// It never has its turn, and sounds only while the music that it belongs to is being left.
    bool isOutgoing() const { return role == Role::music && active.empty() && !cues.empty(); }
};

/// A place where the music goes from one segment, or from nothing, to another, and why.
struct Join {
    enum class Kind {
        /// By Play, or to nothing when a playlist or a segment runs out.
        start,
        end,
        playlistStep,
        transition,
        /// `from` is the music under it.
        stinger,
        /// `from` and `to` are the same play, and `container` is the track.
        trackSwitch,
        /// Between the items of a continuous container: `from` and `to` are in Timeline::voices.
        soundStep,
    };

    FramePos at;
    Kind kind = Kind::playlistStep;
    /// In Timeline::plays; noIndex is nothing. A transition segment has one join on each side.
    std::size_t from = noIndex;
    std::size_t to = noIndex;
    ShortId container = 0;
    /// The rule that won, in the container's Node::rules(); noIndex where none applied.
    std::size_t rule = noIndex;
    /// When the change that it answers was asked for. Else the same as `at`.
    FramePos requested;
};

struct Marker {
    enum class Kind { entry, change, transition, loop, shot, stinger, cue };

    FramePos at;
    Kind kind = Kind::entry;
    std::string detail;
    /// What caused it, for people: the rule that won, for one.
    std::string reason;
    /// In Timeline::joins, if it marks one.
    std::size_t join = noIndex;

    /// "Entry: Explore-Theme", "Switch: Gameplay=Combat".
    std::string label() const;
};

/// Its lists only grow, so positions in them hold. Markers and joins are in time order; voices
/// and plays are in the order in which they began to sound.
struct Timeline {
    SampleRate rate;
    std::vector<Voice> voices;
    std::vector<BusStrip> busses;
    std::vector<Signal> signals;
    std::vector<SegmentPlay> plays;
    std::vector<Join> joins;
    std::vector<Marker> markers;
    /// Keeps alive the curves and the media that it points to and that the Score does not hold.
    std::vector<std::shared_ptr<const void>> owned;
    /// Whether voices are resampled by linear interpolation.
    bool isLinear = false;

    template <typename T>
    const T* own(T value) {
        const auto kept = std::make_shared<const T>(std::move(value));
        owned.push_back(kept);
        return kept.get();
    }
};

/// Plays one source from frame 0 to its end, as it is. `media` must outlive the result.
Timeline timelineOfFile(const MediaSource& media, const MediaInfo& info, SampleRate rate);

} // namespace segue
