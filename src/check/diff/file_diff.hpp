#pragma once

#include "check/diff/audio_diff.hpp"
#include "media/cue_markers.hpp"

namespace segue {

/// Throws Error for a file that cannot be played.
FileDifference compareFiles(const std::filesystem::path& older, const std::filesystem::path& newer,
                            const FileDiffOptions& options);

} // namespace segue
