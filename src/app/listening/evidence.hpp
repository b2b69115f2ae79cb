#pragma once

// What lets a user see why a finding was made.

#include "app/listening/passage.hpp"

namespace segue {

/// A segment's tracks beside its grid. Times are the segment's.
struct SegmentStems {
    struct Attack {
        Milliseconds at;
        /// Only to be compared with the others.
        float strength = 0;
    };
    struct Stem {
        std::string name;
        std::vector<Attack> attacks;
        /// For each `step` of each of `windows`.
        std::array<std::vector<Decibels>, 2> levels;
    };

    std::string name;
    Clock clock;
    Milliseconds entry;
    Milliseconds exit;
    Milliseconds step;
    /// Where two stretches of equal length start: one around each cue.
    std::array<Milliseconds, 2> windows;
    std::vector<Stem> stems;
};

/// Whether its seam has a segment on either side.
bool isInSegment(const Score& score, const Finding& finding);
/// Of the segment that a finding is about, or else one at its seam. Nothing if there is none.
std::optional<SegmentStems> stemsOf(const Source& source, const Finding& finding);

/// Momentary loudness in LUFS. Each value is for the 400 ms around its time.
struct LoudnessCurves {
    /// Of the first value, from the seam.
    Milliseconds from;
    Milliseconds step;
    std::vector<Decibels> mix;
    /// Empty if the seam has no two sides.
    std::vector<Decibels> outgoing;
    std::vector<Decibels> incoming;
};

/// Over the whole of a Passage that was made for a seam. Throws Error for any other.
LoudnessCurves loudnessAroundSeam(const Passage& passage, MediaStore& media);

} // namespace segue
