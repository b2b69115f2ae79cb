#pragma once

#include "media/media_store.hpp"

namespace segue {

/// By EBU R 128, in LUFS. Nothing for silence.
std::optional<Decibels> measureSourceLoudness(MediaReader& reader, LoudnessMeasure measure);

} // namespace segue
