#pragma once

#include "loops/loaded_audio.hpp"

namespace segue {

/// A stretch whose waveform comes again, though perhaps fading or through a codec.
struct Repeat {
    /// Its first hearing, from where both have the same level.
    FrameRange matched;
    Frames period;
    /// One less the correlation, in all but the least alike twentieth of it.
    double residual = 0;

    /// Where its second hearing ends.
    FramePos reach() const { return matched.end + period; }
};

/// Those that reach into the last third of the recording. The likeliest whole period is first.
std::vector<Repeat> findRepeats(const LoadedAudio& recording, int jobs);

/// The period near `rough` at which the waveform of `part` is most like what came before it.
Frames exactPeriod(const LoadedAudio& recording, FrameRange part, Frames rough, Frames reach);

} // namespace segue
