#include "media/output/mix_meter.hpp"

#include <ebur128.h>

#include <new>

namespace segue {

struct MixMeter::State {
    ebur128_state* meter = nullptr;
};

MixMeter::MixMeter(SampleRate rate, Peak peak) : state_(std::make_unique<State>()) {
    state_->meter = ebur128_init(
        2, rate.hertz, EBUR128_MODE_I | (peak == Peak::measured ? EBUR128_MODE_TRUE_PEAK : 0));
    if (state_->meter == nullptr) {
        throw std::bad_alloc();
    }
}

MixMeter::~MixMeter() {
    ebur128_destroy(&state_->meter);
}

void MixMeter::add(std::span<const float> stereo) {
    if (ebur128_add_frames_float(state_->meter, stereo.data(), stereo.size() / 2) != 0) {
        throw std::bad_alloc();
    }
}

Loudness MixMeter::result() const {
    double integrated = silence.value;
    double left = 0;
    double right = 0;
    ebur128_loudness_global(state_->meter, &integrated);
    ebur128_true_peak(state_->meter, 0, &left);
    ebur128_true_peak(state_->meter, 1, &right);
    return {integrated > silence.value ? std::optional(Decibels{integrated}) : std::nullopt,
            toDecibels(std::max(left, right))};
}

Decibels MixMeter::momentary() const {
    double loudness = silence.value;
    ebur128_loudness_momentary(state_->meter, &loudness);
    return {std::max(loudness, silence.value)};
}

} // namespace segue
