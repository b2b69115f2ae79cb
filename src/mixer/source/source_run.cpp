#include "mixer/source/source_run.hpp"

#include "mixer/source/linear.hpp"
#include "mixer/stereo.hpp"

#include <bit>

namespace segue::mixing {
namespace {

/// Kept at a time. The polyphase filter makes that from 44.1 kHz with none to spare.
constexpr Frames pieceLength{3840};

void readAnew(const SourceRun& run, FramePos from, std::span<float> interleaved) {
    switch (run.way) {
    case SourceRun::Way::silence:
        std::ranges::fill(interleaved, 0.0F);
        break;
    case SourceRun::Way::copy:
        run.stream.read(run.lock.sourceAnchor + (from - run.lock.outputAnchor), interleaved);
        break;
    case SourceRun::Way::linear:
        interpolateLinearly(run.stream, run.line, from, interleaved);
        break;
    case SourceRun::Way::sinc:
        interpolate(run.stream, run.line, from, interleaved);
        break;
    case SourceRun::Way::polyphase:
        convertRate(
            {run.lock, run.filter, run.stream.channels()},
            {from, from + Frames{std::ssize(interleaved) / run.stream.channels()}},
            [&](FramePos at, std::span<float> into) { run.stream.read(at, into); },
            [&](FramePos at, std::span<const float> samples) {
                std::ranges::copy(samples,
                                  interleaved.begin() + (at - from).count * run.stream.channels());
            });
        break;
    }
}

/// Where a run's pieces are counted from, and the two numbers that tell them from those of another
/// speed or phase.
struct PieceGrid {
    FramePos origin;
    std::int64_t speed = 0;
    std::int64_t phase = 0;
};

PieceGrid pieceGridOf(const SourceRun& run) {
    if (run.way == SourceRun::Way::sinc || run.way == SourceRun::Way::linear) {
        return {run.line.at, std::bit_cast<std::int64_t>(run.line.ratio),
                std::bit_cast<std::int64_t>(run.line.position)};
    }
    // From the stream's first meeting, so that clips of one file agree on their pieces.
    const RateLock& lock = run.lock;
    const std::int64_t cycles = floorDivide(lock.sourceAnchor.index, lock.sourceFrames);
    return {lock.outputAnchor - Frames{cycles * lock.outputFrames},
            -(lock.sourceFrames << 32 | lock.outputFrames),
            lock.sourceAnchor.index - cycles * lock.sourceFrames};
}

/// The stream's cut, less the edges that no filter reaches from `piece`.
FrameRange cutHeardIn(const SourceRun& run, FrameRange piece) {
    const double reach = 128 * std::max(1.0, run.line.ratio);
    const FrameRange cut = run.stream.cut;
    const bool hearsBegin =
        static_cast<double>(cut.begin.index) > run.line.positionAt(piece.begin) - reach;
    const bool hearsEnd =
        static_cast<double>(cut.end.index) < run.line.positionAt(piece.end) + reach;
    return {hearsBegin ? cut.begin : FramePos{-1}, hearsEnd ? cut.end : never};
}

} // namespace

BlockCache::Key SourceRun::keyOf(FrameRange part) const {
    if (way == Way::silence) {
        return {nullptr, {part.length().count}};
    }
    const PieceGrid grid = pieceGridOf(*this);
    const FrameRange cut = cutHeardIn(*this, part);
    const VoiceLoop loop = stream.loop.value_or(VoiceLoop{});
    return {stream.reader,
            {part.length().count, (part.begin - grid.origin).count, grid.speed, grid.phase,
             cut.begin.index, cut.end.index, loop.region.begin.index, loop.region.end.index,
             loop.passes}};
}

void SourceRun::read(std::span<float> interleaved, BlockCache* cache) const {
    if (cache == nullptr || !mayRecur || (way != Way::sinc && way != Way::polyphase)) {
        readAnew(*this, range.begin, interleaved);
        return;
    }
    const FramePos origin = pieceGridOf(*this).origin;
    const int channels = stream.channels();
    const std::int64_t first = floorDivide((range.begin - origin).count, pieceLength.count);
    for (FramePos at = origin + pieceLength * first; at < range.end; at += pieceLength) {
        const FrameRange piece{at, at + pieceLength};
        const auto samples =
            cache->get(keyOf(piece), static_cast<std::size_t>(pieceLength.count * channels),
                       [&](std::span<float> into) { readAnew(*this, at, into); });
        const FrameRange part = intersection(piece, range);
        std::copy_n(samples.get() + (part.begin - at).count * channels,
                    part.length().count * channels,
                    interleaved.begin() + (part.begin - range.begin).count * channels);
    }
}

} // namespace segue::mixing
