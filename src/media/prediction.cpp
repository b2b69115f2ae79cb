#include "media/prediction.hpp"

#include "base/simd.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace segue {
namespace {

void normalise(std::vector<double>& shape) {
    const double length = std::sqrt(dotProduct(shape.data(), shape.data(), shape.size()));
    for (double& value : shape) {
        value /= length + 1e-30;
    }
}

/// What a step, and then a kink, look like once whitened: of unit length, and at right angles.
std::array<std::vector<double>, 2> cutShapes(const Whitener& whitener) {
    std::vector<double> step(whitener.size());
    std::vector<double> kink(whitener.size());
    std::partial_sum(whitener.begin(), whitener.end(), step.begin());
    std::partial_sum(step.begin(), step.end(), kink.begin());
    normalise(step);
    const double shared = dotProduct(step.data(), kink.data(), step.size());
    for (std::size_t tap = 0; tap < kink.size(); ++tap) {
        kink[tap] -= shared * step[tap];
    }
    normalise(kink);
    return {step, kink};
}

/// out[n] is the sum of taps[k] * in[n + k], wherever all of those exist.
template <typename Sample>
std::vector<Sample> correlate(std::span<const Sample> in, std::span<const double> taps) {
    constexpr std::size_t block = 1024;
    std::vector<Sample> out(in.size() - taps.size() + 1);
    for (std::size_t begin = 0; begin < out.size(); begin += block) {
        const std::size_t end = std::min(out.size(), begin + block);
        for (std::size_t tap = 0; tap < taps.size(); ++tap) {
            const auto weight = static_cast<Sample>(taps[tap]);
            for (std::size_t at = begin; at < end; ++at) {
                out[at] += weight * in[at + tap];
            }
        }
    }
    return out;
}

Whitener burgFit(std::vector<std::vector<double>>& forward, std::size_t order, double noisePower) {
    std::vector<std::vector<double>> backward = forward;
    Whitener taps{1};
    for (std::size_t stage = 1; stage <= order; ++stage) {
        double cross = 0;
        double energy = 0;
        for (std::size_t part = 0; part < forward.size(); ++part) {
            const std::size_t count = forward[part].size() - stage;
            const double* ahead = forward[part].data() + stage;
            const double* behind = backward[part].data();
            cross += dotProduct(ahead, behind, count);
            energy += dotProduct(ahead, ahead, count) + dotProduct(behind, behind, count) +
                      noisePower * static_cast<double>(count);
        }
        const double reflection = -2 * cross / energy;
        for (std::size_t part = 0; part < forward.size(); ++part) {
            double* ahead = forward[part].data() + stage;
            double* behind = backward[part].data();
            for (std::size_t at = 0; at < forward[part].size() - stage; ++at) {
                const double was = ahead[at];
                ahead[at] += reflection * behind[at];
                behind[at] += reflection * was;
            }
        }
        taps.push_back(0);
        const Whitener mirrored(taps.rbegin(), taps.rend());
        for (std::size_t tap = 0; tap < taps.size(); ++tap) {
            taps[tap] += reflection * mirrored[tap];
        }
    }
    return taps;
}

} // namespace

Whitener fitWhitener(std::vector<std::vector<double>> stretches, std::size_t order,
                     double noisePower) {
    return vectorised([&] { return burgFit(stretches, order, noisePower); });
}

void extrapolate(std::vector<double>& samples, const Whitener& whitener, std::size_t count) {
    const Whitener oldestFirst(whitener.rbegin(), whitener.rend() - 1);
    for (std::size_t added = 0; added < count; ++added) {
        const double* past = samples.data() + samples.size() - oldestFirst.size();
        samples.push_back(-dotProduct(oldestFirst.data(), past, oldestFirst.size()));
    }
}

std::vector<float> cutLikeness(std::span<const double> samples, const Whitener& whitener) {
    std::vector<float> likeness(samples.size());
    const std::size_t order = whitener.size() - 1;
    if (samples.size() <= 2 * order) {
        return likeness;
    }
    // Whitening cancels large numbers, so only what is left is narrowed to single precision.
    const Whitener oldestFirst(whitener.rbegin(), whitener.rend());
    const std::vector<double> exact = vectorised([&] { return correlate(samples, oldestFirst); });
    const std::vector<float> whitened(exact.begin(), exact.end());
    for (const std::vector<double>& shape : cutShapes(whitener)) {
        const std::vector<float> match =
            vectorised([&] { return correlate<float>(whitened, shape); });
        for (std::size_t at = 0; at < match.size(); ++at) {
            likeness[at + order] += match[at] * match[at];
        }
    }
    return likeness;
}

} // namespace segue
