#pragma once

#include "base/level.hpp"
#include "base/loop.hpp"
#include "loops/loaded_audio.hpp"

namespace segue {

/// The intro and one pass, with the end made to meet the start of the loop.
struct BakedLoop {
    /// Interleaved.
    std::vector<float> stereo;
    /// In its own frames, up to its end.
    FrameRange loop;
    /// Below 0 if a folded tail or a codec's peaks would have clipped.
    Decibels gain;
};

BakedLoop bake(const LoadedAudio& recording, const Loop& loop);

/// Whether what follows the end is so like the start that a blend hardly changes that.
bool blendsLikeSides(const LoadedAudio& recording, const Loop& loop);

/// Fades from `outgoing` to `incoming`, in place of the latter. The loudness stays even, whether
/// the two are alike or unrelated. Both are stereo, and equally long.
void blendFrom(std::span<const float> outgoing, std::span<float> incoming);

} // namespace segue
