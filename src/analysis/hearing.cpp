#include "analysis/hearing.hpp"

#include "analysis/lane_transform.hpp"
#include "base/simd.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>

namespace segue {
namespace {

/// What one length of transform needs, and takes longer to work out than to use.
struct Plan {
    explicit Plan(std::size_t length) : transform(length), window(length) {
        for (std::size_t at = 0; at < length; ++at) {
            const double turn = (static_cast<double>(at) + 0.5) / static_cast<double>(length);
            window[at] = static_cast<float>(std::pow(std::sin(std::numbers::pi * turn), 2));
        }
    }

    LaneTransform transform;
    std::vector<float> window;
};

/// There are few lengths: a handful for each sample rate.
const Plan& planFor(std::size_t length) {
    static std::mutex mutex;
    static std::map<std::size_t, Plan> plans;
    const std::scoped_lock lock(mutex);
    return plans.try_emplace(length, length).first->second;
}

using Point = LaneTransform::Point;
using StretchStarts = std::array<const float*, laneCount>;

/// With left as the real part and right as the imaginary, a bin and its mirror image together hold
/// the power of both channels.
void loadStretches(const Plan& plan, const StretchStarts& starts, std::span<Point> points) {
    vectorised([&] {
        for (std::size_t frame = 0; frame < points.size(); frame += laneCount / 2) {
            LaneSquare byStretch;
            LaneSquare bySample;
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                load(byStretch[lane], starts[lane] + 2 * frame);
            }
            transpose(byStretch, bySample);
            for (std::size_t at = 0; at < laneCount / 2; ++at) {
                points[frame + at].real = bySample[2 * at] * plan.window[frame + at];
                points[frame + at].imaginary = bySample[2 * at + 1] * plan.window[frame + at];
            }
        }
    });
}

/// One lane for each of `stretches`.
void sumBands(const Plan& plan, std::span<const Point> points, SampleRate rate,
              std::span<Bands> stretches) {
    const auto size = static_cast<double>(points.size());
    const double hannPower = 3.0 / 8;
    std::size_t bin = 0;
    for (std::size_t band = 0; band < bandCount; ++band) {
        const auto top = static_cast<std::size_t>(
            std::lround(std::min(bandTopsHertz[band] / rate.hertz, 0.5) * size));
        Lanes sum{};
        const auto add = [&](std::size_t one) {
            const Point& point = points[plan.transform.placeOf(one)];
            sum += point.real * point.real + point.imaginary * point.imaginary;
        };
        for (; bin < top; ++bin) {
            add(bin);
            if (bin > 0) {
                add(points.size() - bin);
            }
        }
        for (std::size_t lane = 0; lane < stretches.size(); ++lane) {
            stretches[lane][band] = sum[lane] / (2 * size * size * hannPower);
        }
    }
}

} // namespace

double powerToDecibels(double power) {
    return 10 * std::log10(power + 1e-14);
}

double decibelsToPower(double decibels) {
    return std::pow(10, decibels / 10);
}

std::int64_t spectrumLength(double milliseconds, SampleRate rate) {
    return std::int64_t{1} << std::max(3L,
                                       std::lround(std::log2(milliseconds * rate.hertz / 1000)));
}

Bands bandPowers(std::span<const float> stereo, SampleRate rate) {
    const std::int64_t length = std::ssize(stereo) / 2;
    return bandPowersOverTime(stereo, rate, length, length).front();
}

std::vector<Bands> bandPowersOverTime(std::span<const float> stereo, SampleRate rate,
                                      std::int64_t length, std::int64_t hop) {
    const Plan& plan = planFor(static_cast<std::size_t>(length));
    const std::int64_t spare = std::ssize(stereo) / 2 - length;
    std::vector<Bands> stretches(spare < 0 ? 0 : static_cast<std::size_t>(spare / hop + 1));
    std::vector<Point> points(plan.window.size());
    for (std::size_t first = 0; first < stretches.size(); first += laneCount) {
        const std::size_t count = std::min(laneCount, stretches.size() - first);
        StretchStarts starts{};
        for (std::size_t lane = 0; lane < starts.size(); ++lane) {
            const auto stretch = static_cast<std::int64_t>(first + std::min(lane, count - 1));
            starts[lane] = stereo.data() + 2 * stretch * hop;
        }
        loadStretches(plan, starts, points);
        plan.transform(points);
        vectorised(
            [&] { sumBands(plan, points, rate, std::span(stretches).subspan(first, count)); });
    }
    return stretches;
}

Bands highestOf(std::span<const Bands> stretches) {
    Bands highest{};
    for (const Bands& stretch : stretches) {
        for (std::size_t band = 0; band < bandCount; ++band) {
            highest[band] = std::max(highest[band], stretch[band]);
        }
    }
    return highest;
}

Bands meanOf(std::span<const Bands> stretches) {
    Bands mean{};
    for (const Bands& stretch : stretches) {
        for (std::size_t band = 0; band < bandCount; ++band) {
            mean[band] += stretch[band] / static_cast<double>(stretches.size());
        }
    }
    return mean;
}

Bands maskedThreshold(const Bands& masker) {
    // By octaves from the masker: 0, -26, -42, -48 dB and so on. It reaches further upwards.
    constexpr Bands upwards{1, 2.5e-3, 6e-5, 1.6e-5, 1e-5, 1e-5, 1e-5, 1e-5};
    constexpr Bands downwards{1, 1e-3, 1e-4, 1e-5, 1e-5, 1e-5, 1e-5, 1e-5};
    Bands threshold;
    threshold.fill(decibelsToPower(quietDecibels));
    for (std::size_t band = 0; band < bandCount; ++band) {
        for (std::size_t other = 0; other < bandCount; ++other) {
            const double reach = other <= band ? upwards[band - other] : downwards[other - band];
            threshold[band] = std::max(threshold[band], masker[other] * reach);
        }
    }
    return threshold;
}

std::string bandName(std::size_t band) {
    constexpr std::array<const char*, bandCount> names{"100 Hz", "250 Hz", "500 Hz", "1 kHz",
                                                       "2 kHz",  "4 kHz",  "8 kHz",  "13 kHz"};
    return names.at(band);
}

double quantile(std::vector<double> values, double share) {
    if (values.empty()) {
        return 0;
    }
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
    std::ranges::nth_element(values, below);
    const double above =
        below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    return std::lerp(*below, above, place - std::floor(place));
}

} // namespace segue
