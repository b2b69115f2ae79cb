#include "analysis/hearing.hpp"

#include <kiss_fft.h>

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
    explicit Plan(std::size_t length) : window(length) {
        std::size_t bytes = 0;
        kiss_fft_alloc(static_cast<int>(length), 0, nullptr, &bytes);
        memory.resize(bytes);
        twiddles = kiss_fft_alloc(static_cast<int>(length), 0, memory.data(), &bytes);
        for (std::size_t at = 0; at < length; ++at) {
            const double turn = (static_cast<double>(at) + 0.5) / static_cast<double>(length);
            window[at] = static_cast<float>(std::pow(std::sin(std::numbers::pi * turn), 2));
        }
    }

    std::vector<std::byte> memory;
    kiss_fft_cfg twiddles = nullptr;
    std::vector<float> window;
};

/// There are few lengths: a handful for each sample rate.
const Plan& planFor(std::size_t length) {
    static std::mutex mutex;
    static std::map<std::size_t, Plan> plans;
    const std::scoped_lock lock(mutex);
    return plans.try_emplace(length, length).first->second;
}

struct Transform {
    explicit Transform(std::size_t length) : plan(planFor(length)), input(length), output(length) {}

    const Plan& plan;
    std::vector<kiss_fft_cpx> input;
    std::vector<kiss_fft_cpx> output;
};

Bands bandPowersBy(Transform& transform, std::span<const float> stereo, SampleRate rate) {
    const std::size_t length = transform.plan.window.size();
    // With left as the real part and right as the imaginary, a bin and its mirror image together
    // hold the power of both channels.
    for (std::size_t at = 0; at < length; ++at) {
        const float gain = transform.plan.window[at];
        transform.input[at] = {stereo[2 * at] * gain, stereo[2 * at + 1] * gain};
    }
    kiss_fft(transform.plan.twiddles, transform.input.data(), transform.output.data());

    const auto size = static_cast<double>(length);
    const double hannPower = 3.0 / 8;
    Bands bands{};
    std::size_t bin = 0;
    for (std::size_t band = 0; band < bandCount; ++band) {
        const auto top = static_cast<std::size_t>(
            std::lround(std::min(bandTopsHertz[band] / rate.hertz, 0.5) * size));
        float sum = 0;
        for (; bin < top; ++bin) {
            const kiss_fft_cpx up = transform.output[bin];
            const kiss_fft_cpx down = bin == 0 ? kiss_fft_cpx{} : transform.output[length - bin];
            sum += up.r * up.r + up.i * up.i + down.r * down.r + down.i * down.i;
        }
        bands[band] = sum / (2 * size * size * hannPower);
    }
    return bands;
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
    Transform transform(stereo.size() / 2);
    return bandPowersBy(transform, stereo, rate);
}

std::vector<Bands> bandPowersOverTime(std::span<const float> stereo, SampleRate rate,
                                      std::int64_t length, std::int64_t hop) {
    Transform transform(static_cast<std::size_t>(length));
    std::vector<Bands> stretches;
    for (std::int64_t at = 0; 2 * (at + length) <= std::ssize(stereo); at += hop) {
        stretches.push_back(
            bandPowersBy(transform, stereo.subspan(static_cast<std::size_t>(2 * at)), rate));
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
