#include "mixer/source/linear.hpp"

#include "mixer/stereo.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace segue::mixing {
namespace {

constexpr std::int64_t mostLinearFrames = 4096;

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

    const auto origin = static_cast<double>(read.begin.index);
    for (FramePos at = run.begin; at < run.end; at += Frames{1}, into += Channels) {
        const double position = line.positionAt(at) - origin;
        const auto whole = static_cast<std::int64_t>(position);
        const auto share = static_cast<float>(position - static_cast<double>(whole));
        const float* pair = &input[whole * Channels];
        for (std::int64_t channel = 0; channel < Channels; ++channel) {
            into[channel] = pair[channel] + (pair[Channels + channel] - pair[channel]) * share;
        }
    }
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
