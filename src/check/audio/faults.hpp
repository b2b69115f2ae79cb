#pragma once

#include "check/audio/excerpt.hpp"
#include "findings/fault.hpp"

#include <optional>

// Measures of audio, which know nothing of Wwise. Each starts with a cheap test on a short window,
// and most seams end there. docs/judges.md has their thresholds and their measured rates.
namespace segue {

/// No judge reads further from its seam.
inline constexpr Milliseconds judgedReach{3000};

/// A step or a kink at `at` that is no attack of the music's own. `joined` has the voices that meet
/// there, and `mix` all that is heard, which may mask it. They may be the same.
std::optional<Fault> judgeClick(Excerpt& joined, Excerpt& mix, FrameOffset at);

/// For a cut that is known to be one: `smooth` is the same mix with a short fade in its place.
std::optional<Fault> judgeKnownCut(Excerpt& mix, Excerpt& smooth, FrameOffset at);

/// Between segments, sound that dies away before the next downbeat is a rest, and only a note.
enum class Rests { unexpected, expected };

/// A hole at the seam, unless the music around it has others like it.
std::optional<Fault> judgeGap(Excerpt& mix, Rests rests);

/// In steady sound a gap is heard from about 2 ms (Plomp 1964). Between unlike sounds it has to
/// last ten times as long (Phillips and others 1997; Formby and others 1998).
Milliseconds shortestHeardGap(Excerpt& mix, const Fault& gap);

/// A moment at the seam that is softer than any around it, though no hole. It is only ever a note,
/// and tells a cure that closes a gap from one that hides it.
std::optional<Fault> judgeDip(Excerpt& mix);

/// A lasting change of level across the bands, as if a fader had jumped.
std::optional<Fault> judgeLevel(Excerpt& mix);

/// Whether the seconds before a stop have yet to be searched for others like it.
enum class Stops { mayBeHabit, knownToBeRare };
/// Sound that stops dead at `at`, with too little after it to cover the loss.
std::optional<Fault> judgeDeadStop(Excerpt& mix, FrameOffset at, Stops stops = Stops::mayBeHabit);

/// `lost` has the voices that stop at `at` as they would have gone on. It is a fault if they were
/// ringing out, and `mix` does not cover the loss.
std::optional<Fault> judgeLostTail(Excerpt& mix, Excerpt& lost, FrameOffset at);

/// Flat tops at the seam and not around it, in audio that has already been clipped.
std::optional<Fault> judgeFlatTops(Excerpt& mix);

/// Samples beyond full scale between the two offsets, in an unclipped sum.
std::optional<Fault> judgeOverload(Excerpt& mix, FrameOffset from, FrameOffset to);

/// All that can be told from the audio alone, with the seam known to a millisecond or two.
std::vector<Fault> judgeAudio(Excerpt& mix);

/// Whether it is a tail that stops where a gap among `all` starts.
bool isEdgeOfGap(const Fault& fault, std::span<const Fault> all, SampleRate rate);

/// Drops the faults that are only the edges of another, and puts the worst first.
void tidyFaults(std::vector<Fault>& faults, SampleRate rate);

/// Where a cut is most likely within `tolerance` of the seam.
FrameOffset likeliestCut(Excerpt& mix, FrameOffset tolerance);

} // namespace segue
