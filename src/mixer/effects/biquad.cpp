#include "mixer/effects/biquad.hpp"

#include "base/lanes.hpp"

namespace segue::mixing {
namespace {

/// A trapezoidal state-variable filter, and how its three outputs are mixed.
struct StateVariableForm {
    double warpedCutoff = 0;
    double damping = 0;
    double direct = 0;
    double band = 0;
    double low = 0;

    double step(double input, std::array<double, 2>& state) const {
        const double g = warpedCutoff;
        const double bandOut = (state[0] + g * (input - state[1])) / (1 + g * (g + damping));
        const double lowOut = state[1] + g * bandOut;
        state = {2 * bandOut - state[0], 2 * lowOut - state[1]};
        return direct * input + band * bandOut + low * lowOut;
    }
};

StateVariableForm formOf(const FilterShape& shape, SampleRate rate) {
    const double cutoff = std::clamp(shape.hertz / rate.hertz, 1e-5, 0.49);
    const double g = std::tan(std::numbers::pi * cutoff);
    const double k = 1 / std::clamp(shape.q, 0.01, 100.0);
    const double a = toGain({std::clamp(shape.gain.value, -96.0, 96.0) / 2});
    switch (shape.kind) {
    case FilterShape::Kind::lowpass:
        return {g, k, 0, 0, 1};
    case FilterShape::Kind::highpass:
        return {g, k, 1, -k, -1};
    case FilterShape::Kind::bandpass:
        return {g, k, 0, k, 0};
    case FilterShape::Kind::notch:
        return {g, k, 1, -k, 0};
    case FilterShape::Kind::lowShelf:
        return {g / std::sqrt(a), k, 1, k * (a - 1), a * a - 1};
    case FilterShape::Kind::highShelf:
        return {g * std::sqrt(a), k, a * a, k * (1 - a) * a, 1 - a * a};
    case FilterShape::Kind::peak:
        return {g, k / a, 1, k / a * (a * a - 1), 0};
    case FilterShape::Kind::none:
        break;
    }
    return {g, k, 1, 0, 0};
}

} // namespace

Frames ringOf(const FilterShape& shape, SampleRate rate) {
    if (shape.kind == FilterShape::Kind::none) {
        return {};
    }
    const StateVariableForm form = formOf(shape, rate);
    const double g = std::min(form.warpedCutoff, 1 / form.warpedCutoff);
    // Of the slower pole, whether the filter rings or is overdamped.
    const double decayPerFrame = g * std::min(form.damping, 2 / form.damping) / (1 + g * g);
    return nearestFrames(std::log(1e6) / decayPerFrame);
}

void Biquad::design(const FilterShape& shape, SampleRate rate) {
    shape_ = shape;
    const StateVariableForm form = formOf(shape, rate);
    for (std::size_t source = 0; source < toOutput_.size(); ++source) {
        std::array<double, 2> state{source == 4 ? 1.0 : 0.0, source == 5 ? 1.0 : 0.0};
        for (std::size_t frame = 0; frame < 4; ++frame) {
            const auto output = static_cast<float>(form.step(frame == source ? 1 : 0, state));
            toOutput_[source][2 * frame] = toOutput_[source][2 * frame + 1] = output;
        }
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            toState_[source][lane] = static_cast<float>(state[lane / 2 % 2]);
        }
    }
}

void Biquad::process(const FilterShape& shape, SampleRate rate, std::span<float> stereo) {
    if (shape.kind == FilterShape::Kind::none) {
        reset();
        return;
    }
    if (shape != shape_) {
        design(shape, rate);
    }
    vectorised([this, stereo] {
        Lanes state;
        load(state, state_.data());
        for (std::size_t i = 0; i < stereo.size(); i += laneCount) {
            Lanes x;
            load(x, &stereo[i]);
            const Lanes sources[] = {__builtin_shufflevector(x, x, 0, 1, 0, 1, 0, 1, 0, 1),
                                     __builtin_shufflevector(x, x, 2, 3, 2, 3, 2, 3, 2, 3),
                                     __builtin_shufflevector(x, x, 4, 5, 4, 5, 4, 5, 4, 5),
                                     __builtin_shufflevector(x, x, 6, 7, 6, 7, 6, 7, 6, 7),
                                     __builtin_shufflevector(state, state, 0, 1, 0, 1, 4, 5, 4, 5),
                                     __builtin_shufflevector(state, state, 2, 3, 2, 3, 6, 7, 6, 7)};
            const auto gather = [&](const Shares& shares, Lanes& sum) {
                for (std::size_t source = 0; source < shares.size(); ++source) {
                    Lanes share;
                    load(share, shares[source].data());
                    share *= sources[source];
                    sum = source == 0 ? share : sum + share;
                }
            };
            gather(toOutput_, x);
            gather(toState_, state);
            store(x, &stereo[i]);
        }
        store(state, state_.data());
    });
    for (float& variable : state_) {
        // Denormal numbers are slow, and an infinity would never leave.
        variable = std::abs(variable) > 1e-15F && std::isfinite(variable) ? variable : 0;
    }
}

} // namespace segue::mixing
