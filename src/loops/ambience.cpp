#include "loops/ambience.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// A stretch that could be one side of the crossfade.
struct Stretch {
    std::size_t step = 0;
    Bands decibels{};
    /// By how many dB its loudest moment stands above its mean, in any band that is heard.
    double eventfulness = 0;
};

Stretch stretchAt(const AudioFeatures& features, std::size_t step, std::size_t length) {
    const auto steps = std::span(features.bands).subspan(step, length);
    Bands mean{};
    Bands peak{};
    for (std::size_t band = 0; band < bandCount; ++band) {
        for (const auto& each : steps) {
            mean[band] += each[band] / static_cast<double>(length);
            peak[band] = std::max<double>(peak[band], each[band]);
        }
    }
    Stretch stretch{step};
    const Bands masked = maskedThreshold(mean);
    const double floor = std::ranges::max(mean) * 1e-3 + 1e-12;
    for (std::size_t band = 0; band < bandCount; ++band) {
        stretch.decibels[band] = powerToDecibels(mean[band] + floor);
        stretch.eventfulness = std::max(
            stretch.eventfulness,
            powerToDecibels((peak[band] + floor) / (std::max(mean[band], masked[band]) + floor)));
    }
    return stretch;
}

double distanceOf(const Stretch& a, const Stretch& b) {
    double sum = 0;
    for (std::size_t band = 0; band < bandCount; ++band) {
        sum += std::pow(a.decibels[band] - b.decibels[band], 2);
    }
    return std::sqrt(sum / bandCount);
}

} // namespace

std::optional<Loop> crossfadeLoop(const LoadedAudio& recording, const AudioFeatures& features) {
    const std::size_t steps = features.bands.size();
    // Two seconds hide a change of texture, and a short bed cannot spare so much.
    const std::size_t length = std::min<std::size_t>(steps / 8, 40);
    if (length < 2) {
        return std::nullopt;
    }
    const Stretch usual = stretchAt(features, 0, steps);
    std::vector<Stretch> heads;
    std::vector<Stretch> tails;
    for (std::size_t step = 0; step + length <= steps / 3; step += steps / 600 + 1) {
        heads.push_back(stretchAt(features, step, length));
        tails.push_back(stretchAt(features, steps - 1 - length - step, length));
    }
    const auto placeOf = [&](std::size_t step) {
        return recording.frames(AudioFeatures::bandsStep * static_cast<double>(step));
    };
    Loop loop{
        .method = Loop::Method::crossfade, .join = Loop::Join::blend, .after = placeOf(length)};
    double least = 1e9;
    for (const Stretch& head : heads) {
        const double ofHead = 0.3 * distanceOf(head, usual);
        for (const Stretch& tail : tails) {
            // Steady noise itself peaks about 5 dB above its mean.
            const double flaw =
                distanceOf(head, tail) +
                0.5 * std::max(std::max(head.eventfulness, tail.eventfulness) - 5, 0.0);
            const double lost =
                1 - static_cast<double>(tail.step - head.step) / static_cast<double>(steps);
            if (const double cost = flaw + ofHead + 4 * lost; cost < least) {
                least = cost;
                loop.range = {recording.sounding().begin + placeOf(head.step),
                              recording.sounding().begin + placeOf(tail.step)};
                loop.confidence = std::clamp(0.95 - flaw / 8, 0.0, 1.0);
            }
        }
    }
    loop.first = loop.range.begin;
    return loop;
}

} // namespace segue
