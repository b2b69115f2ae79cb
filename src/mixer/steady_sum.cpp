#include "mixer/steady_sum.hpp"

#include "base/lanes.hpp"

namespace segue::mixing {

template <std::size_t Inputs>
void SteadySum::sumInputs() const {
    vectorised([this] {
        // Copies, which the compiler need not read again after each store.
        const auto inputs = inputs_;
        const std::span<float> total = total_.samples();
        const bool keepsContents = start_ == Start::fromContents;
        Lanes gains[Inputs];
        for (std::size_t input = 0; input < Inputs; ++input) {
            const auto [left, right] = gains_[input];
            gains[input] = Lanes{left, right, left, right, left, right, left, right};
        }
        std::size_t i = 0;
        for (; i + laneCount <= total.size(); i += laneCount) {
            Lanes sum{};
            if (keepsContents) {
                load(sum, &total[i]);
            }
            for (std::size_t input = 0; input < Inputs; ++input) {
                Lanes samples;
                load(samples, inputs[input] + i);
                sum += samples * gains[input];
            }
            store(sum, &total[i]);
        }
        for (; i < total.size(); ++i) {
            total[i] = keepsContents ? total[i] : 0;
            for (std::size_t input = 0; input < Inputs; ++input) {
                total[i] += inputs[input][i] * gains_[input][i % 2];
            }
        }
    });
}

void SteadySum::add(const float* samples, StereoGain gain) {
    if (count_ == mostInputs) {
        flush();
    }
    inputs_[count_] = samples;
    gains_[count_++] = gain;
}

void SteadySum::flush() {
    constexpr std::array byCount{&SteadySum::sumInputs<1>, &SteadySum::sumInputs<2>,
                                 &SteadySum::sumInputs<3>, &SteadySum::sumInputs<4>};
    if (count_ > 0) {
        (this->*byCount[count_ - 1])();
    } else if (start_ == Start::fromSilence) {
        total_.clear();
    }
    count_ = 0;
    start_ = Start::fromContents;
}

} // namespace segue::mixing
