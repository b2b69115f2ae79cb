#include "analysis/key.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace segue {
namespace {

/// The centre of its weight on the circle of fifths. The notes of one key lie together there, so
/// the angle is the key and the length is how clear it is: 0.53 for a scale of equal notes.
std::complex<double> centreOnFifths(const Chroma& chroma) {
    std::complex<double> centre;
    for (std::size_t pitch = 0; pitch < chroma.size(); ++pitch) {
        centre += std::polar<double>(chroma[pitch],
                                     static_cast<double>(7 * pitch) * std::numbers::pi / 6);
    }
    return centre / std::accumulate(chroma.begin(), chroma.end(), 1e-9);
}

/// One or two pitches are a drone or a drum, and no key.
bool hasKey(const Chroma& chroma) {
    const float strongest = std::ranges::max(chroma);
    return std::abs(centreOnFifths(chroma)) >= 0.4 &&
           std::ranges::count_if(chroma, [&](float each) { return each > strongest / 5; }) >= 4;
}

} // namespace

Chroma chromaBetween(const AudioFeatures& features, Milliseconds from, Milliseconds to) {
    const auto stepAt = [&](Milliseconds time) {
        return static_cast<std::size_t>(
            std::clamp(time.count / AudioFeatures::chromaStep.count + 0.5, 0.0,
                       static_cast<double>(features.chroma.size())));
    };
    Chroma sum{};
    for (std::size_t step = stepAt(from); step < stepAt(to); ++step) {
        std::ranges::transform(sum, features.chroma[step], sum.begin(), std::plus{});
    }
    return sum;
}

double likenessOf(const Chroma& a, const Chroma& b) {
    const auto product = [](const Chroma& x, const Chroma& y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 1e-12);
    };
    return product(a, b) / std::sqrt(product(a, a) * product(b, b));
}

std::optional<int> clashBetween(const Chroma& a, const Chroma& b) {
    const double fifths = std::arg(centreOnFifths(b) / centreOnFifths(a)) * 6 / std::numbers::pi;
    if (!hasKey(a) || !hasKey(b) || !(std::abs(fifths) >= 4)) {
        return std::nullopt;
    }
    return (7 * (static_cast<int>(std::lround(fifths)) + 12) + 5) % 12 - 5;
}

} // namespace segue
