#include "mixer/source/linear.hpp"

#include "base/lanes.hpp"
#include "mixer/stereo.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace segue::mixing {
namespace {

/// Of the stream, read at a time.
constexpr std::int64_t mostLinearFrames = 8192;
constexpr int placesAtOnce = 256;

/// Where some output frames lie in the stream: after which frame, and how far towards the next.
struct LinearPlaces {
    alignas(64) std::array<std::int32_t, placesAtOnce> wholes;
    alignas(64) std::array<float, placesAtOnce> shares;
};

/// As StreamLine::positionAt, in a form that vectorises. Frames are counted from `origin`.
inline void findPlaces(StreamLine line, FramePos from, int count, double origin,
                       LinearPlaces& places) {
    const auto first = static_cast<double>((from - line.at).count);
    for (int frame = 0; frame < count; ++frame) {
        const double position = line.position + (first + frame) * line.ratio - origin;
        const auto whole = static_cast<std::int32_t>(position);
        places.wholes[frame] = whole;
        places.shares[frame] = static_cast<float>(position - whole);
    }
}

/// Returns how many frames it did, and leaves the last few to the plain loop.
inline int joinStereoInLanes(const float* input, const LinearPlaces& places, int count,
                             float* into) {
    int frame = 0;
    for (; frame + 4 <= count; frame += 4) {
        // One load gives both sides of both neighbours.
        Quad pairs[4];
        for (int i = 0; i < 4; ++i) {
            std::memcpy(&pairs[i], input + std::ptrdiff_t{2} * places.wholes[frame + i],
                        sizeof(Quad));
        }
        const Lanes even = __builtin_shufflevector(pairs[0], pairs[2], 0, 1, 2, 3, 4, 5, 6, 7);
        const Lanes odd = __builtin_shufflevector(pairs[1], pairs[3], 0, 1, 2, 3, 4, 5, 6, 7);
        const Lanes before = __builtin_shufflevector(even, odd, 0, 1, 8, 9, 4, 5, 12, 13);
        const Lanes after = __builtin_shufflevector(even, odd, 2, 3, 10, 11, 6, 7, 14, 15);
        Lanes shares;
        loadForBothSides(shares, &places.shares[frame]);
        store(before + (after - before) * shares, into + std::ptrdiff_t{2} * frame);
    }
    return frame;
}

template <std::int64_t Channels>
void joinAt(const float* input, const LinearPlaces& places, int count, float* into) {
    int frame = Channels == 2 ? joinStereoInLanes(input, places, count, into) : 0;
    for (; frame < count; ++frame) {
        const float* pair = input + places.wholes[frame] * Channels;
        for (std::int64_t channel = 0; channel < Channels; ++channel) {
            into[frame * Channels + channel] =
                pair[channel] + (pair[Channels + channel] - pair[channel]) * places.shares[frame];
        }
    }
}

template <std::int64_t Channels>
void joinLinearly(const MediaStream& stream, const StreamLine& line, FrameRange run, float* into) {
    const auto frameAt = [&](FramePos at) {
        return FramePos{static_cast<std::int64_t>(std::floor(line.positionAt(at)))};
    };
    // One more on each side, for the frames that are held.
    const FrameRange read{frameAt(run.begin) - Frames{1}, frameAt(run.end - Frames{1}) + Frames{3}};
    std::array<float, Channels * mostLinearFrames> input;
    const auto samplesAt = [&](FramePos at) { return &input[(at - read.begin).count * Channels]; };
    stream.read(read.begin, std::span(input).first(read.length().count * Channels));
    const auto hold = [&](FramePos last, FramePos beyond) {
        if (read.contains(last) && read.contains(beyond)) {
            std::copy_n(samplesAt(last), Channels, samplesAt(beyond));
        }
    };
    hold(stream.cut.begin, stream.cut.begin - Frames{1});
    hold(stream.cut.end - Frames{1}, stream.cut.end);

    vectorised([&] {
        LinearPlaces places;
        forEachPart(run, {placesAtOnce}, [&](FrameRange part) {
            const auto count = static_cast<int>(part.length().count);
            findPlaces(line, part.begin, count, static_cast<double>(read.begin.index), places);
            joinAt<Channels>(input.data(), places, count,
                             into + (part.begin - run.begin).count * Channels);
        });
    });
}

} // namespace

void interpolateLinearly(const MediaStream& stream, const StreamLine& line, FramePos from,
                         std::span<float> interleaved) {
    const double room = mostLinearFrames - 8;
    const Frames most{1 + static_cast<std::int64_t>(std::min(room / line.ratio, 65536.0))};
    const FrameRange range{from, from + Frames{std::ssize(interleaved) / stream.channels()}};
    forEachPart(range, most, [&](FrameRange run) {
        float* into = interleaved.data() + (run.begin - from).count * stream.channels();
        (stream.channels() == 1 ? joinLinearly<1> : joinLinearly<2>)(stream, line, run, into);
    });
}

} // namespace segue::mixing
