#include "loops/bake.hpp"

#include "media/prediction_bridge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace segue {
namespace {

void bridgeWrap(std::span<float> pass, const Loop& loop) {
    const std::size_t before = 2 * loop.before.count;
    const std::size_t after = 2 * loop.after.count;
    const auto kept = pass.first(pass.size() - before).subspan(after);
    const std::size_t context = std::min<std::size_t>(kept.size(), 16384);
    const std::vector<float> bridge =
        predictionBridge(kept.last(context), kept.first(context), 2, loop.before + loop.after);
    std::ranges::copy(std::span(bridge).first(before), pass.last(before).begin());
    std::ranges::copy(std::span(bridge).last(after), pass.begin());
}

/// How much of the start of the loop no longer follows from the intro once it meets the end.
Frames changedAfterIntro(const LoadedAudio& recording, const Loop& loop) {
    const auto [begin, end] = loop.range;
    if (loop.first == begin ||
        (loop.join == Loop::Join::blend && blendsLikeSides(recording, loop))) {
        return {};
    }
    return loop.join == Loop::Join::fold
               ? std::clamp(recording.end() - end, Frames{}, loop.range.length())
               : loop.after;
}

void joinEnds(const LoadedAudio& recording, const Loop& loop, std::span<float> pass) {
    switch (loop.join) {
    case Loop::Join::cut:
        break;
    case Loop::Join::bridge:
        bridgeWrap(pass, loop);
        break;
    case Loop::Join::blend:
        blendFrom(recording.stereo({loop.range.end, loop.range.end + loop.after}),
                  pass.first(2 * loop.after.count));
        break;
    case Loop::Join::fold:
        for (std::size_t at = 0;
             const float sample : recording.stereo({loop.range.end, recording.end()})) {
            pass[at++ % pass.size()] += sample;
        }
    }
}

} // namespace

void blendFrom(std::span<const float> outgoing, std::span<float> incoming) {
    const double alike = std::max(correlationOf(outgoing, incoming), 0.0);
    const std::size_t frames = incoming.size() / 2;
    for (std::size_t at = 0; at < frames; ++at) {
        const double angle =
            std::numbers::pi / 2 * static_cast<double>(at) / static_cast<double>(frames);
        const double in = std::sin(angle);
        const double out = std::cos(angle);
        const double even = 1 / std::sqrt(1 + 2 * alike * in * out);
        for (const std::size_t sample : {2 * at, 2 * at + 1}) {
            incoming[sample] =
                static_cast<float>(even * (in * incoming[sample] + out * outgoing[sample]));
        }
    }
}

bool blendsLikeSides(const LoadedAudio& recording, const Loop& loop) {
    const auto start = recording.mono({loop.range.begin, loop.range.begin + loop.after});
    const auto afterEnd = recording.mono({loop.range.end, loop.range.end + loop.after});
    constexpr double silent = 1e-8;
    return correlationOf(start, afterEnd) > 0.9 ||
           meanSquareOf(start) + meanSquareOf(afterEnd) < silent;
}

BakedLoop bake(const LoadedAudio& recording, const Loop& loop) {
    // The intro leads into the start as it was, and the changed start comes only after the end.
    const Frames again = changedAfterIntro(recording, loop);
    const FrameRange once{FramePos{} + (loop.range.begin - loop.first),
                          FramePos{} + (loop.range.end - loop.first)};
    std::vector<float> stereo = recording.stereo({loop.first, loop.range.end + again});
    const auto pass = std::span(stereo).subspan(2 * once.begin.index, 2 * once.length().count);
    const auto start = pass.first(2 * again.count);
    const auto afterEnd = std::span(stereo).last(start.size());
    std::ranges::copy(start, afterEnd.begin());
    joinEnds(recording, loop, pass);
    std::ranges::swap_ranges(start, afterEnd);

    const auto [lowest, highest] = std::ranges::minmax(stereo);
    const float peak = std::max(-lowest, highest);
    const float gain = peak > 1 ? 0.999F / peak : 1;
    std::ranges::for_each(stereo, [gain](float& sample) { sample *= gain; });
    return {std::move(stereo), {once.begin + again, once.end + again}, toDecibels(gain)};
}

} // namespace segue
