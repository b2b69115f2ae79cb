#include "mixer/source/interpolator.hpp"

#include "base/lanes.hpp"
#include "mixer/stereo.hpp"

#include <mutex>
#include <numbers>

namespace segue::mixing {
namespace {

/// Reading faster than the output needs a wider kernel: there is one for each eighth of an octave,
/// up to five octaves. Faster still, the sound aliases.
constexpr int widthsPerOctave = 8;
constexpr int widestKernel = 5 * widthsPerOctave;

/// Eight weights, and how much each changes on the way to the next phase. It fills a cache line.
struct alignas(64) Taps {
    std::array<float, laneCount> weights;
    std::array<float, laneCount> changes;
};

/// A row of taps for each of `phases` fractions of a frame.
struct SincKernel {
    std::size_t taps = 0;
    std::size_t phases = 0;
    std::vector<Taps> rows;
};

SincKernel designKernel(double stretch) {
    constexpr double cutoff = 0.95;
    constexpr double windowSteepness = 10;
    SincKernel kernel{.taps = static_cast<std::size_t>(std::ceil(8 * stretch)) * laneCount,
                      .phases = static_cast<std::size_t>(std::ceil(256 / stretch))};
    const double half = static_cast<double>(kernel.taps) / 2;
    std::vector<float> weights;
    for (std::size_t phase = 0; phase <= kernel.phases; ++phase) {
        const double fraction = static_cast<double>(phase) / static_cast<double>(kernel.phases);
        for (std::size_t tap = 0; tap < kernel.taps; ++tap) {
            const double x = static_cast<double>(tap) + 1 - half - fraction;
            const double angle = std::numbers::pi * x * cutoff / stretch;
            // As good as Kaiser's window, with no Bessel function.
            const double window =
                std::exp(windowSteepness * (std::sqrt(1 - x * x / (half * half)) - 1));
            const double sinc = angle == 0 ? 1 : std::sin(angle) / angle;
            weights.push_back(static_cast<float>(sinc * window * cutoff / stretch));
        }
    }
    kernel.rows.resize(kernel.phases * kernel.taps / laneCount);
    for (std::size_t i = 0; i < kernel.phases * kernel.taps; ++i) {
        kernel.rows[i / laneCount].weights[i % laneCount] = weights[i];
        kernel.rows[i / laneCount].changes[i % laneCount] = weights[i + kernel.taps] - weights[i];
    }
    return kernel;
}

const SincKernel& kernelFor(double ratio) {
    static std::array<std::once_flag, widestKernel + 1> designed;
    static std::array<SincKernel, widestKernel + 1> kernels;
    const double width =
        std::clamp<double>(std::ceil(std::log2(ratio) * widthsPerOctave), 0, widestKernel);
    const auto index = static_cast<std::size_t>(width);
    std::call_once(designed[index],
                   [&] { kernels[index] = designKernel(std::exp2(width / widthsPerOctave)); });
    return kernels[index];
}

constexpr std::size_t mostInputFrames = 4096;
/// Worked out side by side, as one frame's sum would leave the processor waiting.
constexpr std::size_t framesAtOnce = 4;

/// What one output frame is made of.
struct SincPlace {
    /// The left channel's first tap. The right one's is mostInputFrames later.
    const float* samples = nullptr;
    const Taps* row = nullptr;
    /// How far it lies towards the next row.
    float blend = 0;
};

/// `planar` starts at the first tap of the position `first`.
inline SincPlace placeOf(const SincKernel& kernel, const float* planar, double position,
                         std::int64_t first) {
    const double whole = std::floor(position);
    const double exactPhase = (position - whole) * static_cast<int>(kernel.phases);
    const int phase = std::min(static_cast<int>(exactPhase), static_cast<int>(kernel.phases) - 1);
    return {planar + (static_cast<std::int64_t>(whole) - first),
            &kernel.rows[phase * (kernel.taps / laneCount)],
            static_cast<float>(exactPhase - phase)};
}

/// The sum of each one's lanes.
inline void addUp(const Lanes (&sums)[framesAtOnce], Quad& totals) {
    const auto addNeighbours = [](const Lanes& a, const Lanes& b, Lanes& into) {
        into = __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
               __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
    };
    Lanes early;
    Lanes late;
    Lanes all;
    addNeighbours(sums[0], sums[1], early);
    addNeighbours(sums[2], sums[3], late);
    addNeighbours(early, late, all);
    totals = __builtin_shufflevector(all, all, 0, 1, 2, 3) +
             __builtin_shufflevector(all, all, 4, 5, 6, 7);
}

template <std::size_t Channels>
void convolve(const SincPlace* places, std::size_t taps, Quad (&totals)[Channels]) {
    Lanes sums[Channels][framesAtOnce] = {};
    for (std::size_t group = 0; group < taps / laneCount; ++group) {
#pragma GCC unroll 4
        for (std::size_t frame = 0; frame < framesAtOnce; ++frame) {
            const SincPlace& place = places[frame];
            Lanes weights;
            Lanes changes;
            load(weights, place.row[group].weights.data());
            load(changes, place.row[group].changes.data());
            weights += changes * place.blend;
            for (std::size_t channel = 0; channel < Channels; ++channel) {
                Lanes samples;
                load(samples, place.samples + channel * mostInputFrames + group * laneCount);
                sums[channel][frame] += samples * weights;
            }
        }
    }
    for (std::size_t channel = 0; channel < Channels; ++channel) {
        addUp(sums[channel], totals[channel]);
    }
}

template <std::size_t Channels>
void interpolateRun(const MediaStream& stream, const StreamLine& line, const SincKernel& kernel,
                    FrameRange run, float* into) {
    const auto wholeAt = [&](FramePos at) {
        return static_cast<std::int64_t>(std::floor(line.positionAt(at)));
    };
    const std::int64_t first = wholeAt(run.begin);
    const auto frames =
        static_cast<std::size_t>(wholeAt(run.end - Frames{1}) - first) + kernel.taps;
    std::array<float, Channels * mostInputFrames> input;
    std::array<float, Channels * mostInputFrames> planar;
    stream.read({first + 1 - static_cast<std::int64_t>(kernel.taps / 2)},
                std::span(input).first(frames * Channels));
    vectorised([&] {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            for (std::size_t channel = 0; channel < Channels; ++channel) {
                planar[channel * mostInputFrames + frame] = input[frame * Channels + channel];
            }
        }
        constexpr std::size_t placesAtOnce = 16 * framesAtOnce;
        forEachPart(run, {placesAtOnce}, [&](FrameRange part) {
            const auto count = static_cast<std::size_t>(part.length().count);
            std::array<SincPlace, placesAtOnce> places;
            for (std::size_t frame = 0; frame < placesAtOnce; ++frame) {
                const Frames along{static_cast<std::int64_t>(std::min(frame, count - 1))};
                const double position = line.positionAt(part.begin + along);
                places[frame] = placeOf(kernel, planar.data(), position, first);
            }
            for (std::size_t frame = 0; frame < count; frame += framesAtOnce) {
                Quad totals[Channels];
                convolve<Channels>(&places[frame], kernel.taps, totals);
                for (std::size_t i = 0; i < std::min(framesAtOnce, count - frame); ++i) {
                    for (std::size_t channel = 0; channel < Channels; ++channel) {
                        *into++ = totals[channel][i];
                    }
                }
            }
        });
    });
}

} // namespace

void interpolate(const MediaStream& stream, const StreamLine& line, FramePos from,
                 std::span<float> interleaved) {
    const SincKernel& kernel = kernelFor(line.ratio);
    const double room = static_cast<double>(mostInputFrames - kernel.taps - 8);
    const Frames most{1 + static_cast<std::int64_t>(std::min(room / line.ratio, 65536.0))};
    const FrameRange range{from, from + Frames{std::ssize(interleaved) / stream.channels()}};
    forEachPart(range, most, [&](FrameRange run) {
        float* into = interleaved.data() + (run.begin - from).count * stream.channels();
        if (stream.channels() == 1) {
            interpolateRun<1>(stream, line, kernel, run, into);
        } else {
            interpolateRun<2>(stream, line, kernel, run, into);
        }
    });
}

} // namespace segue::mixing
