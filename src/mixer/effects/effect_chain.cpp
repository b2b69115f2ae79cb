#include "mixer/effects/effect_chain.hpp"

#include "mixer/effects/stock_effects.hpp"

namespace segue::mixing {
namespace {

std::unique_ptr<Processor> makeProcessor(const EffectUse& use, SampleRate rate) {
    switch (use.effect->type) {
    case EffectType::peakLimiter:
        return makePeakLimiter(use, rate);
    case EffectType::compressor:
        return makeCompressor(use);
    case EffectType::expander:
        return makeExpander(use);
    case EffectType::parametricEq:
        return makeParametricEq(use);
    case EffectType::delay:
        return makeDelay(use, rate);
    case EffectType::stereoDelay:
        return makeStereoDelay(use, rate);
    case EffectType::meter:
        return makeMeter(use);
    case EffectType::matrixReverb:
    case EffectType::roomVerb:
        return makeReverb(use, rate);
    case EffectType::gain:
    case EffectType::other:
        break;
    }
    return makeGain(use);
}

} // namespace

bool isInUse(const EffectUse& use) {
    return use.bypass.constant == 0 || !use.bypass.terms.empty();
}

EffectChain::EffectChain(std::span<const EffectUse> effects, Foresight known) {
    for (const EffectUse& use : effects) {
        if (isInUse(use)) {
            auto processor = makeProcessor(use, known.rate());
            const Timing own = processor->timing(known);
            timing_ = inSeries(timing_, own);
            slots_.push_back({std::move(processor), use.bypass, own.latency});
        }
    }
}

/// A guess: a bypass fades over one step, and the effect hears silence while it lasts.
void EffectChain::runUnlessBypassed(Slot& slot, const Step& step) {
    const Ramp wet{step.value(slot.bypass) == 0 ? 1.0F : 0.0F,
                   step.valueAtEnd(slot.bypass) == 0 ? 1.0F : 0.0F};
    if (wet.from == 1 && wet.to == 1) {
        slot.processor->process(step);
        return;
    }
    StepSamples dry;
    std::ranges::copy(step.audio.samples(), dry.begin());
    if (wet.from == 0 && wet.to == 0) {
        step.audio.clear();
    }
    slot.processor->process(step);
    crossfade(dry, wet, step.audio);
}

void EffectChain::process(Step& step) {
    for (Slot& slot : slots_) {
        if (slot.latency > Frames{}) {
            slot.delayed.resize(static_cast<std::size_t>(slot.latency.count) / stepFrames);
            StepSamples& waiting = slot.delayed[slot.oldest];
            slot.oldest = (slot.oldest + 1) % slot.delayed.size();
            const StepSamples due = waiting;
            std::ranges::copy(step.audio.samples(), waiting.begin());
            std::ranges::copy(due, step.audio.data);
            step.ahead = waiting.data();
            step.audio.range = shifted(step.audio.range, -slot.latency);
        }
        runUnlessBypassed(slot, step);
    }
}

} // namespace segue::mixing
