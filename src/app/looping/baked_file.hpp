#pragma once

#include "app/source.hpp"
#include "loops/bake.hpp"
#include "media/audio_writer.hpp"

namespace segue {

/// Whether it is mono or stereo, and short enough to hold in memory.
bool canBeLooped(const Source& file);
/// Throws Error if not.
LoadedAudio loadAudio(const Source& file);

/// Returns by how much it was turned down, so that a folded tail or a codec's peaks do not clip.
Decibels writeBaked(const LoadedAudio& recording, const Loop& loop,
                    const std::filesystem::path& path, SampleFormat format);

std::shared_ptr<const Source> bakedSource(const LoadedAudio& recording, const Loop& loop);

/// Whether `check` would pass its wrap.
bool hasCleanWrap(const Source& baked);

/// The best is first.
std::vector<Loop> loopsOf(const LoadedAudio& recording, const LoopHints& hints, int jobs);

} // namespace segue
