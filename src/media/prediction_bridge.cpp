#include "media/prediction_bridge.hpp"

#include "media/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace segue {
namespace {

constexpr std::size_t bridgeOrder = 32;

/// How a signal might go on, in two parts that add up.
struct Continuation {
    /// What follows from its past: all of a tone, and almost nothing of noise.
    std::vector<double> predicted;
    /// New noise of its level and colour, without which rain would have a hole in it.
    std::vector<double> fresh;
};

double predictAt(const std::vector<double>& filter, const std::vector<double>& signal,
                 std::size_t at) {
    double sum = 0;
    for (std::size_t lag = 1; lag < filter.size() && lag <= at; ++lag) {
        sum -= filter[lag] * signal[at - lag];
    }
    return sum;
}

Continuation continuation(std::vector<double> signal, std::size_t count) {
    const auto filter = fitWhitener({signal}, bridgeOrder, 1e-23);
    const std::size_t known = signal.size();
    std::vector<double> fresh;
    for (std::size_t i = 0; i < count; ++i) {
        // The noise is made of the latest errors of prediction, backwards.
        const std::size_t earlier = known - 1 - i % (known - bridgeOrder);
        fresh.push_back(predictAt(filter, fresh, i) + signal[earlier] -
                        predictAt(filter, signal, earlier));
        signal.push_back(predictAt(filter, signal, signal.size()));
    }
    return {{signal.begin() + static_cast<std::ptrdiff_t>(known), signal.end()}, std::move(fresh)};
}

std::vector<double> oneChannel(std::span<const float> interleaved, int channels, int channel) {
    std::vector<double> samples;
    for (std::size_t i = channel; i < interleaved.size(); i += channels) {
        samples.push_back(interleaved[i]);
    }
    return samples;
}

} // namespace

std::vector<float> predictionBridge(std::span<const float> before, std::span<const float> after,
                                    int channels, Frames length) {
    const auto frames = static_cast<std::size_t>(length.count);
    std::vector<float> bridge(frames * channels);
    for (int channel = 0; channel < channels; ++channel) {
        auto reversed = oneChannel(after, channels, channel);
        std::ranges::reverse(reversed);
        const auto leaving = continuation(oneChannel(before, channels, channel), frames);
        const auto arriving = continuation(std::move(reversed), frames);
        for (std::size_t i = 0; i < frames; ++i) {
            const double t = static_cast<double>(i + 1) / static_cast<double>(frames + 1);
            const double share = 0.5 - 0.5 * std::cos(std::numbers::pi * t);
            const std::size_t back = frames - 1 - i;
            // The predictions agree, so their gains sum to 1; the noises do not, so their powers
            // do.
            bridge[i * channels + channel] = static_cast<float>(
                leaving.predicted[i] * (1 - share) + arriving.predicted[back] * share +
                leaving.fresh[i] * std::sqrt(1 - share) + arriving.fresh[back] * std::sqrt(share));
        }
    }
    return bridge;
}

} // namespace segue
