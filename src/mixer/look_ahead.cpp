#include "mixer/effects/stock_effects.hpp"
#include "mixer/mixer.hpp"
#include "mixer/source/voice_source.hpp"
#include "score/plugins.hpp"

namespace segue {
namespace {

Frames latencyOfSlots(const Score& score, std::span<const ShortId> slots, SampleRate rate) {
    Frames total;
    for (const ShortId id : slots) {
        const auto effect = score.effects.find(id);
        if (effect == score.effects.end() || effect->second.type != EffectType::peakLimiter) {
            continue;
        }
        const auto& parameters = effect->second.parameters;
        const auto setting = parameters.find("LookAhead");
        const Randomized<double> seconds =
            setting == parameters.end()
                ? Randomized<double>{usualValueOf(EffectType::peakLimiter, "LookAhead")}
                : setting->second.slider;
        total =
            total + mixing::limiterLatency(seconds.value + std::max(0.0, seconds.maxOffset), rate);
    }
    return total;
}

/// Each bus's limiters count once, which bounds any path, whichever way the sends go.
Frames latencyOfLimiters(const Score& score, SampleRate rate) {
    Frames total;
    for (const auto& chain : score.effectChains) {
        total = std::max(total, latencyOfSlots(score, chain, rate));
    }
    for (const auto& [id, bus] : score.busses) {
        total = total + latencyOfSlots(score, bus.effects, rate);
    }
    return total;
}

} // namespace

Frames Mixer::lookAhead(const Score& score, SampleRate rate) {
    return controlPeriod + mixing::resamplerRing(rate) + latencyOfLimiters(score, rate) + Frames{1};
}

} // namespace segue
