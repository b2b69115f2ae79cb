#include "mixer/effects/processor.hpp"

#include "base/simd.hpp"
#include "score/plugins.hpp"

#include <utility>

namespace segue::mixing {
namespace {

float gainOfLevel(double decibels) {
    constexpr double loudest = 96;
    return decibels == 0 ? 1 : static_cast<float>(toGain({std::min(decibels, loudest)}));
}

} // namespace

Ramp Level::during(const Step& step) {
    const auto gainOf = [&](double decibels) {
        if (std::exchange(lastDecibels_, decibels) != decibels) {
            lastGain_ = gainOfLevel(decibels);
        }
        return lastGain_;
    };
    return {gainOf(step.value(decibels_)), gainOf(step.valueAtEnd(decibels_))};
}

Ramp Step::gain(const Control& decibels) const {
    const double from = value(decibels);
    const double to = valueAtEnd(decibels);
    const float first = gainOfLevel(from);
    return {first, to == from ? first : gainOfLevel(to)};
}

void Step::applyGain(Ramp level) const {
    if (level.from == 1 && level.to == 1) {
        return;
    }
    vectorised([level, samples = audio.data] {
        for (int i = 0; i < 2 * controlPeriod.count; ++i) {
            samples[i] *= level.at(i / 2);
        }
    });
}

void crossfade(const StepSamples& dry, Ramp wetShare, StereoView wet) {
    for (int i = 0; i < 2 * controlPeriod.count; ++i) {
        const float share = wetShare.at(i / 2);
        wet.data[i] = wet.data[i] * share + dry[i] * (1 - share);
    }
}

Control parameterOf(const EffectUse& use, std::string_view name) {
    const auto found = use.parameters.find(name);
    return found == use.parameters.end() ? Control{.constant = usualValueOf(use.effect->type, name)}
                                         : found->second;
}

Frames longestOf(const Control& seconds, Foresight known) {
    const Frames longest = toFrames(fromSeconds(boundsOf(seconds, known).high), known.rate());
    return std::clamp(longest, Frames{}, endlessMemory);
}

} // namespace segue::mixing
