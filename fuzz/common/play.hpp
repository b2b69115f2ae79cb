#pragma once

#include "score/score.hpp"

#include <cstdint>

// What the fuzzers of banks, work units and scenes share: a damaged file that is not refused gives
// an odd Score, and the sequencer and the mixer must stand that too.
namespace segue::fuzz {

/// Answers without the disk: every file is two seconds long, and every MIDI file has three notes.
class UniformMedia final : public MediaCatalog {
public:
    const MediaInfo& info(const MediaSource& /*source*/) override { return info_; }
    const MidiInfo& midi(const MediaSource& /*source*/) override { return midi_; }
    std::optional<Decibels> loudness(const MediaSource& /*source*/,
                                     LoudnessMeasure /*measure*/) override {
        return Decibels{-18};
    }

private:
    MediaInfo info_{.channels = 2, .length = {96000}, .loop = {{{100}, {90000}}}};
    MidiInfo midi_{.notes = {{0, 1}, {0.5, 3, 1, 127, 1}, {2, 2, 15, 0, 127}},
                   .lengthBeats = 4,
                   .controlChanges = {{1, 0, 1, 64}}};
};

/// Plays a few seconds of a game that `seed` draws, with tones in place of files, and mixes some
/// short windows of it. Throws Error past one of the limits.
void playBriefly(Score score, std::uint64_t seed);

} // namespace segue::fuzz
