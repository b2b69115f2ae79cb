#include "mixer/source/rate_converter.hpp"

#include "base/lanes.hpp"
#include "mixer/stereo.hpp"

#include <map>
#include <mutex>
#include <numbers>

namespace segue::mixing {
namespace {

/// Neighbouring output samples that are worked out together. Each is the sum over the same source
/// frames, with weights of its own, so no sum is ever split and the bits do not depend on the
/// width of the processor's vectors.
constexpr std::int64_t groupSamples = 16;
/// Cycles that are worked out together, with one load of the weights that they share.
constexpr std::int64_t batchCycles = 6;

/// Of the stream, read at a time: enough to spread the cost of a read, and little enough to stay
/// in the cache.
constexpr std::int64_t framesPerRead = 8192;

/// What one source frame gives to each sample of a group. It fills a cache line.
struct alignas(64) TapWeights {
    std::array<float, groupSamples> bySample;
};

struct PolyphaseFilter {
    /// One cycle: a whole number of the lock's, long enough to be worth a loop.
    std::int64_t sourceFrames = 0;
    std::int64_t outputFrames = 0;
    /// Source frames that each group reads.
    std::int64_t taps = 0;
    /// For each group of a cycle, its first source frame, counted from the cycle's.
    std::vector<std::int64_t> firstTaps;
    /// By group, then by tap.
    std::vector<TapWeights> weights;
};

/// A sinc under Kaiser's window, measured in frames of the lower rate.
struct KaiserSinc {
    /// As a share of the lower Nyquist frequency.
    double cutoff = 1;
    /// To either side.
    double reach = 0;
    double steepness = 0;
    double peak = besselI0(steepness * steepness);

    /// Of the root of `square`, up to 14.
    static double besselI0(double square) {
        double sum = 1;
        double term = 1;
        for (int k = 1; k < 26; ++k) {
            term *= square * (0.25 / (k * k));
            sum += term;
        }
        return sum;
    }

    double at(double distance) const {
        const double inside = 1 - distance * distance / (reach * reach);
        if (inside <= 0) {
            return 0;
        }
        const double angle = std::numbers::pi * distance * cutoff;
        return (angle == 0 ? 1 : std::sin(angle) / angle) * cutoff *
               besselI0(steepness * steepness * inside) / peak;
    }
};

PolyphaseFilter designPolyphase(const RateLock& lock, RateFilter kind, int channels) {
    const KaiserSinc sinc =
        kind == RateFilter::full ? KaiserSinc{0.956, 96, 13.3} : KaiserSinc{1, 32, 9.1};
    const std::int64_t times = (127 + lock.outputFrames) / lock.outputFrames;
    PolyphaseFilter filter{lock.sourceFrames * times, lock.outputFrames * times};
    const std::int64_t groupFrames = groupSamples / channels;
    const double step =
        static_cast<double>(lock.sourceFrames) / static_cast<double>(lock.outputFrames);
    const double stretch = std::max(step, 1.0);
    const double reach = sinc.reach * stretch;
    filter.taps = std::llround(std::ceil(2 * reach + step * static_cast<double>(groupFrames - 1)));
    for (std::int64_t first = 0; first < filter.outputFrames; first += groupFrames) {
        const std::int64_t firstTap =
            std::llround(std::floor(step * static_cast<double>(first) - reach)) + 1;
        filter.firstTaps.push_back(firstTap);
        for (std::int64_t tap = firstTap; tap < firstTap + filter.taps; ++tap) {
            float* samples = filter.weights.emplace_back().bySample.data();
            for (std::int64_t frame = first; frame < first + groupFrames; ++frame) {
                const double distance =
                    static_cast<double>(tap * lock.outputFrames - frame * lock.sourceFrames) /
                    static_cast<double>(lock.outputFrames);
                samples = std::fill_n(samples, channels,
                                      static_cast<float>(sinc.at(distance / stretch) / stretch));
            }
        }
    }
    return filter;
}

const PolyphaseFilter& polyphaseFor(const RateLock& lock, RateFilter kind, int channels) {
    static std::mutex mutex;
    static std::map<std::array<std::int64_t, 4>, PolyphaseFilter> filters;
    const std::scoped_lock guard(mutex);
    const auto [entry, isNew] = filters.try_emplace(
        {lock.sourceFrames, lock.outputFrames, static_cast<int>(kind), channels});
    if (isNew) {
        entry->second = designPolyphase(lock, kind, channels);
    }
    return entry->second;
}

/// One batch of cycles. `source` points at the first cycle's frame 0. `Frame` is an integer as wide
/// as one frame, so that a single load spreads both channels over a vector.
template <typename Frame>
void filterBatch(const PolyphaseFilter& filter, const float* source, float* output) {
    using Spread [[gnu::vector_size(sizeof(Lanes))]] = Frame;
    constexpr std::int64_t channels = sizeof(Frame) / sizeof(float);
    constexpr std::size_t vectors = groupSamples / laneCount;
    const TapWeights* weights = filter.weights.data();
    const std::int64_t sourceCycle = filter.sourceFrames * channels;
    const std::int64_t outputCycle = filter.outputFrames * channels;
    for (const std::int64_t firstTap : filter.firstTaps) {
        Lanes sums[batchCycles][vectors] = {};
        const float* frames = source + firstTap * channels;
        for (std::int64_t tap = 0; tap < filter.taps; ++tap, frames += channels, ++weights) {
#pragma GCC unroll 8
            for (std::int64_t cycle = 0; cycle < batchCycles; ++cycle) {
                Frame frame;
                std::memcpy(&frame, frames + cycle * sourceCycle, sizeof frame);
                const Spread copies = Spread{} + frame;
                Lanes spread;
                std::memcpy(&spread, &copies, sizeof spread);
#pragma GCC unroll 4
                for (std::size_t vector = 0; vector < vectors; ++vector) {
                    Lanes weight;
                    load(weight, &weights->bySample[vector * laneCount]);
                    sums[cycle][vector] += spread * weight;
                }
            }
        }
        // A cycle's last group may reach into the next cycle, and gives the same samples there.
        for (std::int64_t cycle = 0; cycle < batchCycles; ++cycle) {
            for (std::size_t vector = 0; vector < vectors; ++vector) {
                const Lanes sum = sums[cycle][vector];
                store(sum, output + cycle * outputCycle + vector * laneCount);
            }
        }
        output += groupSamples;
    }
}

} // namespace

bool canConvertRate(const RateLock& lock) {
    // A filter has weights for each frame of a cycle, and this keeps them within a few megabytes.
    constexpr std::int64_t longestCycle = 1280;
    return std::max(lock.sourceFrames, lock.outputFrames) <= longestCycle &&
           lock.sourceFrames <= 16 * lock.outputFrames &&
           lock.outputFrames <= 16 * lock.sourceFrames;
}

bool canConvertRateQuickly(const RateLock& lock, SampleRate output) {
    constexpr std::int64_t lowestHertz = 44100;
    return output.hertz >= lowestHertz &&
           lock.sourceFrames * output.hertz >= lowestHertz * lock.outputFrames;
}

void convertRate(const RateConversion& conversion, FrameRange range, const ReadStream& read,
                 const TakeOutput& take) {
    const RateLock& lock = conversion.lock;
    const int channels = conversion.channels;
    const PolyphaseFilter& filter = polyphaseFor(lock, conversion.filter, channels);
    const Frames batchLength{batchCycles * filter.outputFrames};
    const std::int64_t batchStride = batchCycles * filter.sourceFrames;
    const std::int64_t lead = -filter.firstTaps.front();
    const std::int64_t margins = lead + filter.firstTaps.back() + filter.taps - filter.sourceFrames;

    const std::int64_t cycle =
        floorDivide((range.begin - lock.outputAnchor).count, filter.outputFrames);
    FramePos at = lock.outputAnchor + Frames{cycle * filter.outputFrames};
    FramePos inStream = lock.sourceAnchor + Frames{cycle * filter.sourceFrames - lead};
    const auto batchesToRead = [&] {
        const std::int64_t left = ((range.end - at).count - 1) / batchLength.count + 1;
        return std::min(left, 1 + framesPerRead / batchStride);
    };
    StereoBuffer sourceBuffer;
    StereoBuffer outputBuffer;
    float* source = sourceBuffer.viewOf({{}, {batchesToRead() * batchStride + margins}}).data;
    float* output = outputBuffer.viewOf({{}, {batchLength.count + groupSamples}}).data;
    while (at < range.end) {
        const std::int64_t batches = batchesToRead();
        read(inStream,
             {source, static_cast<std::size_t>((batches * batchStride + margins) * channels)});
        inStream += Frames{batches * batchStride};
        for (std::int64_t batch = 0; batch < batches; ++batch, at += batchLength) {
            const float* first = source + (lead + batch * batchStride) * channels;
            if (channels == 1) {
                vectorised([&] { filterBatch<std::uint32_t>(filter, first, output); });
            } else {
                vectorised([&] { filterBatch<std::uint64_t>(filter, first, output); });
            }
            const FrameRange part = intersection(range, {at, at + batchLength});
            take(part.begin, {output + (part.begin - at).count * channels,
                              static_cast<std::size_t>(part.length().count * channels)});
        }
    }
}

} // namespace segue::mixing
