#include "mixer/effects/tone_filters.hpp"

#include <utility>

namespace segue::mixing {
namespace {

/// Second-order Butterworth, as the engine was measured to be.
FilterShape toneFilterShape(FilterShape::Kind kind, double amount) {
    const bool isLowpass = kind == FilterShape::Kind::lowpass;
    // A high-pass of v cuts where a low-pass of 100 - v does.
    return {kind, lowpassCutoffHertz(isLowpass ? amount : 100 - amount), butterworthQ};
}

} // namespace

Frames ToneFilter::memory(const Control& amount, FilterShape::Kind kind, SampleRate rate) {
    if (!mayFilter(amount)) {
        return {};
    }
    const double lowestCutoff = kind == FilterShape::Kind::lowpass ? 100 : 0;
    return ringOf(toneFilterShape(kind, amount.terms.empty() ? amount.constant : lowestCutoff),
                  rate);
}

void ToneFilter::process(const Control& amount, const Step& step) {
    const double from = std::clamp(step.value(amount), 0.0, 100.0);
    const double to = std::clamp(step.valueAtEnd(amount), 0.0, 100.0);
    if (from == to) {
        if (std::exchange(amount_, to) != to) {
            shape_ = to > 0 ? toneFilterShape(kind_, to) : FilterShape{};
        }
        biquad_.process(shape_, step.rate(), step.audio.samples());
        return;
    }
    StepSamples dry;
    std::ranges::copy(step.audio.samples(), dry.begin());
    // A slow sweep needs no steps finer than the grid's.
    const std::size_t parts = std::abs(to - from) > 0.25 ? 8 : 1;
    const std::size_t samples = dry.size() / parts;
    for (std::size_t part = 0; part < parts; ++part) {
        const double along = (static_cast<double>(part) + 0.5) / static_cast<double>(parts);
        biquad_.process(toneFilterShape(kind_, std::lerp(from, to, along)), step.rate(),
                        step.audio.samples().subspan(part * samples, samples));
    }
    if (from == 0 || to == 0) {
        crossfade(dry, {from > 0 ? 1.0F : 0.0F, to > 0 ? 1.0F : 0.0F}, step.audio);
    }
    if (to == 0) {
        biquad_.reset();
    }
}

} // namespace segue::mixing
