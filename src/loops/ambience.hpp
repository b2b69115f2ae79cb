#pragma once

#include "base/loop.hpp"
#include "loops/loaded_audio.hpp"

namespace segue {

/// The crossfade whose two sides are most alike and most free of events. `features` are those of
/// all that sounds. Nothing for a recording that is too short.
std::optional<Loop> crossfadeLoop(const LoadedAudio& recording, const AudioFeatures& features);

} // namespace segue
