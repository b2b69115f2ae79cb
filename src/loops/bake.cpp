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

std::vector<float> bake(const LoadedAudio& recording, const Loop& loop) {
    std::vector<float> stereo = recording.stereo({loop.first, loop.range.end});
    const std::span<float> pass = std::span(stereo).last(2 * loop.range.length().count);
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
    return stereo;
}

} // namespace segue
