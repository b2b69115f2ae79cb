#pragma once

#include "media/decoder.hpp"

// Wwise's Silence and Tone Generator sources, as mono audio at 48 kHz.
namespace segue {

std::unique_ptr<Decoder> makeSilence(const SilenceGenerator& settings);
std::unique_ptr<Decoder> makeSynth(const SynthGenerator& settings);
std::unique_ptr<Decoder> makeTone(const ToneGenerator& settings);

} // namespace segue
