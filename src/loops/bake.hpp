#pragma once

#include "base/loop.hpp"
#include "loops/loaded_audio.hpp"

namespace segue {

/// The intro and one pass, interleaved, with the end made to meet the start of the loop.
std::vector<float> bake(const LoadedAudio& recording, const Loop& loop);

/// Fades from `outgoing` to `incoming`, in place of the latter. The loudness stays even, whether
/// the two are alike or unrelated. Both are stereo, and equally long.
void blendFrom(std::span<const float> outgoing, std::span<float> incoming);

} // namespace segue
