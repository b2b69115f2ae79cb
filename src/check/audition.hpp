#pragma once

#include "check/check.hpp"
#include "media/audio_writer.hpp"

// Seams as audio, for people to hear.
namespace segue {

struct AuditionOptions {
    Milliseconds before{3000};
    Milliseconds after{3000};
};

struct Audition {
    /// That of the seam's recipe.
    SampleRate rate;
    /// Interleaved and unclipped. It starts no earlier than the music does.
    std::vector<float> stereo;
    /// Where its first frame lies in the recipe's timeline.
    FramePos begin;
    /// These two count from its first frame.
    FramePos seam;
    std::vector<Label> labels;
};

/// Plays one seam, as it was judged. Any thread may call it.
Audition audition(const CheckSource& source, const Seam& seam, const AuditionOptions& options = {});

} // namespace segue
