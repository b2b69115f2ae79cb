#pragma once

#include "base/loop.hpp"
#include "loops/loaded_audio.hpp"

#include <functional>

namespace segue {

/// Whether the wrap of a baked loop is free of faults.
using WrapJudge = std::function<bool(const Loop&)>;

/// The best is first, and its wrap is clean. Empty if nothing loops well.
std::vector<Loop> findLoops(const LoadedAudio& recording, const LoopHints& hints,
                            const WrapJudge& isClean, int jobs);

} // namespace segue
