#pragma once

#include "score/score.hpp"

// Places within one segment. Each is counted from the segment's time 0, and rounded once.
namespace segue {

struct SegmentCues {
    Frames entry;
    /// Never before the entry.
    Frames exit;

    Frames length() const { return exit - entry; }
};

SegmentCues cuesOf(const Node& segment, SampleRate rate);

struct SyncHit {
    Frames at;
    /// The custom cue that it is, if any.
    const Cue* cue = nullptr;
};

/// The first such point from `earliest` up to and including the exit cue.
std::optional<SyncHit> nextSyncPoint(const Node& segment, SyncPoint kind, ShortId cueFilter,
                                     Frames earliest, SampleRate rate);

/// The custom cues between the entry and exit cues that pass a filter, by time.
std::vector<SyncHit> customCuesOf(const Node& segment, ShortId cueFilter, SampleRate rate);

/// The longest among its streamed tracks, if it starts to sound at `start`, or at any place for
/// nothing. A Zero Latency track has none for a file that it plays from the beginning.
Frames lookAheadOf(const Score& score, const Node& segment, std::optional<Milliseconds> start,
                   SampleRate rate);

} // namespace segue
