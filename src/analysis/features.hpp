#pragma once

// What the musical judges and the loop finder know of a recording, in about 2 kB a second.

#include "analysis/hearing.hpp"
#include "base/time.hpp"
#include "media/media_store.hpp"

#include <array>
#include <vector>

namespace segue {

/// The start of a note or a hit.
struct Onset {
    Milliseconds at;
    /// By how much the sound rises, on a scale that grows with the root of its gain, much as
    /// loudness does.
    float strength = 0;
};

/// The strength of each of the twelve pitch classes, from C.
using Chroma = std::array<float, 12>;

struct AudioFeatures {
    static constexpr Milliseconds powerStep{5};
    static constexpr Milliseconds bandsStep{50};
    static constexpr Milliseconds chromaStep{100};

    /// By time.
    std::vector<Onset> onsets;
    /// The mean square of all channels in each step.
    std::vector<float> power;
    std::vector<std::array<float, bandCount>> bands;
    std::vector<Chroma> chroma;

    Milliseconds length() const { return powerStep * static_cast<double>(power.size()); }
    /// Outside the recording there is silence.
    double meanPower(Milliseconds from, Milliseconds to) const;
    /// Adds the part of `other` from `from` to `to`, so that its time 0 falls on `at`. Sounds are
    /// taken to be unrelated, so their powers add.
    void add(const AudioFeatures& other, Milliseconds from, Milliseconds to, Milliseconds at,
             double gain);
};

/// Of its first hour.
AudioFeatures analyse(MediaReader& reader);

} // namespace segue
