#pragma once

#include "base/curve.hpp"
#include "base/diagnostics.hpp"
#include "base/level.hpp"
#include "base/time.hpp"

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What the readers, the sequencer and the decoders agree on about audio, with no decoding in it.
namespace segue {

/// Audio or MIDI in a file. The decoder tells the format from the bytes.
struct MediaFile {
    /// Letter case need not match: it is looked up when first used.
    std::string path;
    /// Where it lies inside a bank or a package. A size of 0 means the whole file.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// In Wwise's own container, which looks like a WAV but is laid out differently.
    bool isWem = false;
};

struct SilenceGenerator {
    /// The sequencer draws the length, as `length` plus an offset between these two.
    Milliseconds length{1000};
    Milliseconds minOffset;
    Milliseconds maxOffset;
};

struct ToneGenerator {
    enum class Wave { sine, triangle, square, saw, whiteNoise, pinkNoise };
    enum class Sweep { none, linear, logarithmic };

    Wave wave = Wave::sine;
    Sweep sweep = Sweep::none;
    double startHertz = 1000;
    double stopHertz = 1000;
    Decibels gain{-12};
    /// A tone of fixed length is all sustain, at 0 dB.
    Milliseconds attack;
    Milliseconds decay;
    Milliseconds sustain{1000};
    Milliseconds release;
    Decibels sustainLevel;
};

/// Wwise's Synth One, which sounds until it is stopped.
struct SynthGenerator {
    struct Oscillator {
        ToneGenerator::Wave wave = ToneGenerator::Wave::sine;
        bool isInverted = false;
        double cents = 0;
        Decibels level{-6};
        double pulseWidthPercent = 50;
    };

    double hertz = 1000;
    /// A MIDI note sets the frequency instead.
    bool followsNote = false;
    /// The oscillators are multiplied, instead of added.
    bool isRing = false;
    /// How far the second oscillator bends the first.
    double modulationPercent = 0;
    Decibels level;
    Decibels noiseLevel{-96};
    bool isNoiseDark = false;
    std::array<Oscillator, 2> oscillators;
};

/// Audio that the reader knows it cannot supply. It plays as silence, and `reason` is reported.
struct AbsentMedia {
    Diagnostic reason;
};

struct FadeShape {
    Milliseconds length;
    CurveShape shape = CurveShape::linear;
};

/// A place in a file: as a time, or as one of its own frames.
using SourcePosition = std::variant<Milliseconds, FramePos>;

/// Changes made to the audio before it plays. Positions count from the untrimmed start.
struct SourceEdits {
    std::optional<Milliseconds> trimBegin;
    std::optional<Milliseconds> trimEnd;
    FadeShape fadeIn;
    FadeShape fadeOut;
    /// Either of these replaces the file's own loop points.
    std::optional<SourcePosition> loopBegin;
    std::optional<SourcePosition> loopEnd;
    FadeShape loopCrossfade;
    /// Smooths the wrap of a lossy loop without changing its length. Scenes only.
    bool mendWrap = false;
    /// An MP3's codec delay and padding in its own frames, in place of its tag or our estimate.
    std::optional<Frames> codecDelay;
    std::optional<Frames> codecPadding;
    /// The high-pass that Wwise's conversion can put the whole file through.
    bool removeDcOffset = false;
};

/// Where a part of an object stands in its file, so that an edit can be written back: its GUID in a
/// project, and its TOML key in a scene. Empty in banks, and for what the file leaves at a default.
using Origin = std::string;

struct MediaSource {
    /// For messages and markers: the file's name, or the media id.
    std::string name;
    std::variant<MediaFile, SilenceGenerator, ToneGenerator, SynthGenerator, AbsentMedia> content;
    SourceEdits edits;
    Origin origin;
};

/// Lengths and positions here are in the source's own frames, after its edits.
struct MediaInfo {
    SampleRate rate;
    int channels = 0;
    Frames length;
    /// Without one, a looping sound repeats whole.
    std::optional<FrameRange> loop;
    /// Where its loop was said to be, if that ends past the audio.
    std::optional<FrameRange> overlongLoop;
    /// For people: "smpl chunk", "LOOPSTART tag", "set in the project".
    std::string loopOrigin;
    /// Why it cannot play. Its length is then 0.
    std::optional<Diagnostic> problem;
    /// Worth saying when it plays, such as a clamped loop or an estimated MP3 delay.
    std::vector<Diagnostic> remarks;
};

struct MidiNote {
    /// In quarter notes, so that either the file's tempo or the music's can apply.
    double beginBeats = 0;
    double endBeats = 0;
    /// 0 to 15.
    int channel = 0;
    int key = 60;
    int velocity = 100;
};

struct MidiControlChange {
    double beats = 0;
    int channel = 0;
    int controller = 0;
    int value = 0;
};

struct MidiInfo {
    /// By start. A note held by the sustain pedal ends when the pedal lifts.
    std::vector<MidiNote> notes;
    double lengthBeats = 0;
    /// The file's first tempo, in quarter notes a minute: Wwise follows no tempo map.
    double tempo = 120;
    std::optional<Diagnostic> problem;
    /// By time.
    std::vector<MidiControlChange> controlChanges;
};

enum class LoudnessMeasure { integrated, momentaryMax };

/// All that the sequencer may ask about media. Any thread may call it; it never throws for bad
/// media, and the answers live as long as it does.
class MediaCatalog {
public:
    virtual ~MediaCatalog() = default;
    virtual const MediaInfo& info(const MediaSource& source) = 0;
    virtual const MidiInfo& midi(const MediaSource& source) = 0;
    /// In LUFS. Nothing for silence or media that cannot play.
    virtual std::optional<Decibels> loudness(const MediaSource& source,
                                             LoudnessMeasure measure) = 0;
};

} // namespace segue
