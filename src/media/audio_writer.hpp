#pragma once

#include "base/tempo.hpp"

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace segue {

enum class SampleFormat { s16, s24, f32 };

struct Label {
    FramePos at;
    std::string text;
};

/// All that is known of a stereo file before its first sample.
struct OutputSpec {
    /// Its extension chooses among WAV, FLAC, Ogg Vorbis, Opus and MP3.
    std::filesystem::path path;
    SampleRate rate;
    SampleFormat format = SampleFormat::s24;
    Frames length;
    std::vector<Label> labels;
    std::optional<FrameRange> loop;
    /// What a looping player plays on each side of the file: up to codecSurroundings, or nothing.
    /// Opus and MP3 encode it too and have it trimmed, so that the wrap is coded like any place.
    std::vector<float> before;
    std::vector<float> after;
    std::optional<Tempo> tempo;
    /// Broadcast Wave's time of day of the first frame. Only a WAV can carry it.
    std::optional<Milliseconds> timestamp;
};

inline constexpr Frames codecSurroundings{1920};

/// Where integer output saturated.
struct Clipping {
    std::int64_t samples = 0;
    float peak = 0;
    /// By time, with neighbours merged.
    std::vector<FrameRange> places;
};

/// Nothing is left on disk unless finish() returns. Every failure throws Error.
class AudioWriter {
public:
    virtual ~AudioWriter() = default;

    /// If so, any thread may write any part. If not, parts must come one at a time and in order.
    virtual bool acceptsAnyOrder() const = 0;
    virtual void write(FramePos at, std::span<const float> stereo) = 0;
    virtual Clipping finish() = 0;
};

std::unique_ptr<AudioWriter> createAudioWriter(const OutputSpec& spec);

} // namespace segue
