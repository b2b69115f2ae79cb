#include "media/dc_filter.hpp"

#include "base/lanes.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace segue {
namespace {

/// Each lane gets what lay `By` lanes earlier in `before` and `now` laid end to end.
template <int By>
void delayLanes(const Lanes& before, const Lanes& now, Lanes& into) {
    into = __builtin_shufflevector(before, now, 8 - By, 9 - By, 10 - By, 11 - By, 12 - By, 13 - By,
                                   14 - By, 15 - By);
}

/// Makes each frame the sum of itself and those before it, each `pole` times fainter than the next.
template <int By>
void addEchoes(Lanes& frames, float pole) {
    if constexpr (By < static_cast<int>(laneCount)) {
        Lanes earlier;
        delayLanes<By>(Lanes{}, frames, earlier);
        frames += earlier * pole;
        addEchoes<2 * By>(frames, pole * pole);
    }
}

} // namespace

DcFilter::DcFilter(SampleRate rate, int channels)
    : pole_(static_cast<float>(1 - 2 * std::numbers::pi * 20 / rate.hertz)), inputs_(channels),
      outputs_(channels) {}

template <std::size_t Channels>
std::size_t DcFilter::processInLanes(std::span<float> interleaved) {
    return vectorised([this, interleaved, pole = pole_] {
        constexpr int right = Channels - 1;
        Lanes input;
        Lanes held;
        Lanes decays;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            input[lane] = inputs_[lane % Channels];
            held[lane] = outputs_[lane % Channels];
            decays[lane] = pole * (lane < Channels ? 1 : decays[lane - Channels]);
        }
        const float wholeDecay = decays[laneCount - 1];
        std::size_t at = 0;
        for (; at + laneCount <= interleaved.size(); at += laneCount) {
            const Lanes before = input;
            load(input, &interleaved[at]);
            Lanes own;
            delayLanes<Channels>(before, input, own);
            own = input - own;
            addEchoes<Channels>(own, pole);
            store(own + held * decays, &interleaved[at]);
            held = __builtin_shufflevector(own, own, 7 - right, 7, 7 - right, 7, 7 - right, 7,
                                           7 - right, 7) +
                   held * wholeDecay;
        }
        for (std::size_t channel = 0; channel < Channels; ++channel) {
            inputs_[channel] = input[laneCount - Channels + channel];
            outputs_[channel] = held[channel];
        }
        return at;
    });
}

void DcFilter::processPlainly(std::span<float> interleaved) {
    for (std::size_t at = 0; at < interleaved.size(); at += inputs_.size()) {
        for (std::size_t channel = 0; channel < inputs_.size(); ++channel) {
            float& sample = interleaved[at + channel];
            const float change = sample - std::exchange(inputs_[channel], sample);
            sample = outputs_[channel] = change + outputs_[channel] * pole_;
        }
    }
}

void DcFilter::process(std::span<float> interleaved) {
    const std::size_t channels = inputs_.size();
    while (!interleaved.empty()) {
        const auto part = interleaved.first(std::min(interleaved.size(), 512 * channels));
        std::size_t done = 0;
        if (channels <= 2) {
            done = channels == 1 ? processInLanes<1>(part) : processInLanes<2>(part);
        }
        processPlainly(part.subspan(done));
        for (float& output : outputs_) {
            // Ends a decay ahead of the slow denormal numbers.
            output = std::abs(output) > 1e-15F ? output : 0;
        }
        interleaved = interleaved.subspan(part.size());
    }
}

} // namespace segue
