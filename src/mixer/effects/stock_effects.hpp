#pragma once

#include "mixer/effects/processor.hpp"

#include <memory>

// Wwise's stock effects, built from their documented parameters.
namespace segue::mixing {

std::unique_ptr<Processor> makeGain(const EffectUse& use);
std::unique_ptr<Processor> makeParametricEq(const EffectUse& use);

std::unique_ptr<Processor> makePeakLimiter(const EffectUse& use, SampleRate rate);
std::unique_ptr<Processor> makeCompressor(const EffectUse& use);
std::unique_ptr<Processor> makeExpander(const EffectUse& use);
Frames limiterLatency(double lookAheadSeconds, SampleRate rate);

std::unique_ptr<Processor> makeDelay(const EffectUse& use, SampleRate rate);
std::unique_ptr<Processor> makeStereoDelay(const EffectUse& use, SampleRate rate);

/// For RoomVerb and Matrix Reverb.
std::unique_ptr<Processor> makeReverb(const EffectUse& use, SampleRate rate);

std::unique_ptr<Processor> makeMeter(const EffectUse& use);
/// What a Meter reads in silence.
double meterFloor(const EffectUse& use);

} // namespace segue::mixing
