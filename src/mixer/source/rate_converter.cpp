#include "mixer/source/rate_converter.hpp"

#include "mixer/stereo.hpp"

#include <soxr.h>

#include <set>
#include <shared_mutex>

namespace segue::mixing {
namespace {

/// Long enough to spread the cost of setting soxr up, short enough for a live window to wait for.
constexpr std::int64_t pieceFrames = 16384;
/// Of soxr's filter to either side, in frames of the lower rate.
constexpr std::int64_t filterReach = 160;

std::int64_t divideUp(std::int64_t number, std::int64_t divisor) {
    return (number + divisor - 1) / divisor;
}

/// A cycle is the time from one meeting of the frames to the next.
struct PieceShape {
    explicit PieceShape(const RateLock& lock)
        : cycles(divideUp(pieceFrames, lock.outputFrames)),
          marginCycles(divideUp(filterReach, std::min(lock.sourceFrames, lock.outputFrames))) {}

    std::int64_t cycles;
    std::int64_t marginCycles;
};

void runSoxr(const RateLock& lock, int channels, std::span<const float> input,
             std::span<float> output) {
    const auto quality = soxr_quality_spec(SOXR_VHQ, SOXR_ROLLOFF_NONE);
    const auto width = static_cast<unsigned>(channels);
    const soxr_error_t error =
        soxr_oneshot(static_cast<double>(lock.sourceFrames), static_cast<double>(lock.outputFrames),
                     width, input.data(), input.size() / width, nullptr, output.data(),
                     output.size() / width, nullptr, nullptr, &quality, nullptr);
    if (error != nullptr) {
        throw Error({.kind = DiagnosticKind::resampler,
                     .message = std::string("cannot resample: ") + error});
    }
}

/// On some processors soxr grows a shared table, unguarded, when it meets a new ratio. So each
/// ratio's first run has the library to itself.
void runSoxrSafely(const RateLock& lock, int channels, std::span<const float> input,
                   std::span<float> output) {
    static std::shared_mutex mutex;
    static std::set<std::pair<std::int64_t, std::int64_t>> ratiosMet;
    const std::pair ratio(lock.sourceFrames, lock.outputFrames);
    if (const std::shared_lock together(mutex); ratiosMet.contains(ratio)) {
        runSoxr(lock, channels, input, output);
        return;
    }
    const std::scoped_lock alone(mutex);
    runSoxr(lock, channels, input, output);
    ratiosMet.insert(ratio);
}

/// The piece's samples, after those of its leading margin.
BlockCache::Samples pieceAt(const MediaStream& stream, const RateLock& lock, BlockCache& cache,
                            FramePos sourceBegin) {
    const PieceShape shape(lock);
    const Frames cycle{lock.sourceFrames};
    const FrameRange input{sourceBegin - cycle * shape.marginCycles,
                           sourceBegin + cycle * (shape.cycles + shape.marginCycles)};
    const FrameRange heard = intersection(input, stream.cut);
    const VoiceLoop loop = stream.loop.value_or(VoiceLoop{});
    const BlockCache::Key key{stream.reader,
                              {sourceBegin.index, lock.sourceFrames, lock.outputFrames,
                               heard.begin.index, heard.end.index, loop.region.begin.index,
                               loop.region.end.index, loop.passes}};
    const std::int64_t frames = (shape.marginCycles + shape.cycles) * lock.outputFrames;
    const int channels = stream.channels();
    return cache.get(key, static_cast<std::size_t>(frames * channels), [&](std::span<float> piece) {
        std::vector<float> source(static_cast<std::size_t>(input.length().count * channels));
        stream.read(input.begin, source);
        runSoxrSafely(lock, channels, source, piece);
    });
}

} // namespace

bool canConvertRate(const RateLock& lock) {
    return lock.outputFrames <= pieceFrames / 4 && lock.sourceFrames <= 16 * lock.outputFrames &&
           lock.outputFrames <= 16 * lock.sourceFrames;
}

void convertRate(const MediaStream& stream, const RateLock& lock, BlockCache& cache, FramePos from,
                 std::span<float> interleaved) {
    const PieceShape shape(lock);
    const std::int64_t length = shape.cycles * lock.outputFrames;
    // Counted from the stream's first meeting, so that clips of one file agree on their pieces.
    const std::int64_t anchorCycle = floorDivide(lock.sourceAnchor.index, lock.sourceFrames);
    const FramePos sourceZero = lock.sourceAnchor - Frames{lock.sourceFrames} * anchorCycle;
    std::int64_t frame = (from - lock.outputAnchor).count + anchorCycle * lock.outputFrames;
    while (!interleaved.empty()) {
        const std::int64_t index = floorDivide(frame, length);
        const std::int64_t skip = frame - index * length;
        const auto piece = pieceAt(stream, lock, cache,
                                   sourceZero + Frames{lock.sourceFrames} * (index * shape.cycles));
        const auto count =
            std::min(std::ssize(interleaved),
                     static_cast<std::ptrdiff_t>((length - skip) * stream.channels()));
        const std::int64_t first = shape.marginCycles * lock.outputFrames + skip;
        std::copy_n(piece.get() + first * stream.channels(), count, interleaved.begin());
        interleaved = interleaved.subspan(static_cast<std::size_t>(count));
        frame += length - skip;
    }
}

} // namespace segue::mixing
