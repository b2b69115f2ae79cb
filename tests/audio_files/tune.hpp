#pragma once

#include "audio_files/audio_files.hpp"

namespace segue::test {

/// Drums, a chord in each bar and a melody that the seed chooses, in mono.
struct Tune {
    double bpm = 120;
    int bars = 8;
    std::uint64_t seed = 1;
    /// Of its major key.
    double rootHertz = 220;
    bool hasDrums = true;
    bool hasNotes = true;
    int hertz = 22050;

    std::int64_t frames() const;
    double seconds() const { return bars * 240 / bpm; }
    /// With the last notes ringing on for a second.
    Audio bounce() const;
    /// One pass, in which they ring over the start.
    Audio loop() const;
};

/// `frames` frames from `from` on, of the audio played round and round.
Audio cycled(const Audio& audio, std::int64_t from, std::int64_t frames);
Audio scaled(Audio audio, float gain);

} // namespace segue::test
