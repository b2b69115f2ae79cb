#pragma once

#include "timeline/timeline.hpp"

// Finds how a long timeline repeats, from what the sequencer did and with no copy of its rules.
namespace segue {

struct Repetition {
    /// Where the first pass starts.
    FramePos begin;
    /// 0 where nothing goes on for ever.
    Frames period;
    /// From here on, what sounds is the same as one period later. It is after `begin` while the
    /// intro's tail rings, or while the tail that each pass leaves over the next is lacking.
    FramePos steadyFrom;
};

/// Each looks at a timeline that is final up to `horizon`, and gives nothing unless its whole
/// second half repeats. This one goes by the segments alone.
std::optional<Repetition> repetitionOfSegments(const Timeline& timeline, FramePos horizon);
/// By the segments and every voice but the endless ones.
std::optional<Repetition> repetitionOfVoices(const Timeline& timeline, FramePos horizon);

/// A looping sound that nothing stops.
bool isEndless(const Voice& voice);
/// The output frame at which a looping voice has been through its loop `passes` times.
FramePos afterPasses(const Voice& voice, const MediaInfo& info, SampleRate rate,
                     std::int64_t passes, Frames more = {});

/// What a playlist played, cut into passes through its endless group. Where that group is random,
/// a pass lasts until each of its children has played, or for three times as many turns.
struct PlaylistPasses {
    /// In Timeline::plays.
    std::vector<std::size_t> plays;
    /// The position in `plays` at which each pass starts. Empty for a playlist that ends.
    std::vector<std::size_t> starts;
};

/// By playlist, for those that played.
std::map<ShortId, PlaylistPasses> playlistPasses(const Score& score, const Timeline& timeline);

} // namespace segue
