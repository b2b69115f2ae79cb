#pragma once

#include "app/source.hpp"
#include "loops/bake.hpp"
#include "media/audio_writer.hpp"

namespace segue {

/// Throws Error unless it is a whole audio file, mono or stereo, and short enough to hold in
/// memory.
LoadedAudio loadAudio(const Source& file);

void writeBaked(const BakedLoop& baked, SampleRate rate, const std::optional<Tempo>& tempo,
                const std::filesystem::path& path, SampleFormat format);

std::shared_ptr<const Source> bakedSource(const LoadedAudio& recording, const Loop& loop);

/// What `check` would find at its wrap.
std::vector<Diagnostic> faultsAtWrap(const LoadedAudio& recording, const Loop& loop);

/// The best is first.
std::vector<Loop> loopsOf(const LoadedAudio& recording, const LoopHints& hints, int jobs);

} // namespace segue
