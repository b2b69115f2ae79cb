#include "check/audio/excerpt.hpp"

#include "base/simd.hpp"

#include <algorithm>
#include <bit>

namespace segue {
namespace {

std::size_t samplesIn(FrameOffset frames) {
    return static_cast<std::size_t>(std::max<FrameOffset>(frames, 0)) * 2;
}

double meanSquare(std::span<const float> samples) {
    const double sum = dotProduct(samples.data(), samples.data(), samples.size());
    return samples.empty() ? 0 : sum / static_cast<double>(samples.size());
}

} // namespace

Excerpt::Excerpt(SampleRate rate, FramePos seam, FrameRange known, Render render)
    : rate_(rate), seam_(seam), known_(known), context_(known), render_(std::move(render)) {}

FrameOffset Excerpt::frames(double milliseconds) const {
    return std::max<FrameOffset>(1, toFrames(Milliseconds{milliseconds}, rate_).count);
}

double Excerpt::milliseconds(FrameOffset length) const {
    return toMilliseconds(Frames{length}, rate_).count;
}

std::span<float> Excerpt::slice(FrameOffset from, FrameOffset to) const {
    return {held_.get() + samplesIn(from + room_), samplesIn(to - from)};
}

void Excerpt::makeRoom(FrameOffset room) {
    auto larger = std::make_unique_for_overwrite<float[]>(samplesIn(2 * room));
    if (held_) {
        std::ranges::copy(slice(begin_, end_), larger.get() + samplesIn(begin_ + room));
    }
    held_ = std::move(larger);
    room_ = room;
}

void Excerpt::fill(FrameOffset from, FrameOffset to) {
    const FrameOffset begin = std::clamp((known_.begin - seam_).count, from, to);
    const FrameOffset end = std::clamp((known_.end - seam_).count, begin, to);
    std::ranges::fill(slice(from, begin), 0.0F);
    std::ranges::fill(slice(end, to), 0.0F);
    if (begin < end) {
        render_(seam_ + Frames{begin}, slice(begin, end));
    }
}

std::span<const float> Excerpt::stereo(FrameOffset from, FrameOffset to) {
    if (to <= from) {
        return {};
    }
    if (!held_) {
        begin_ = end_ = from;
    }
    if (const FrameOffset needed = std::max(-from, to); needed > room_) {
        // Most takes are needed for a moment only, and the rest often for all that judges reach.
        const FrameOffset little = frames(100);
        makeRoom(needed <= little ? little : std::max(needed, frames(3100)));
    }
    if (from < begin_) {
        fill(from, begin_);
        begin_ = from;
    }
    if (to > end_) {
        fill(end_, to);
        end_ = to;
    }
    return slice(from, to);
}

std::vector<double> Excerpt::channel(int index, FrameOffset from, FrameOffset to) {
    const std::span<const float> both = stereo(from, to);
    std::vector<double> one(both.size() / 2);
    for (std::size_t frame = 0; frame < one.size(); ++frame) {
        one[frame] = both[2 * frame + static_cast<std::size_t>(index)];
    }
    return one;
}

double Excerpt::power(FrameOffset from, FrameOffset to) {
    const std::span<const float> samples = stereo(from, to);
    return vectorised([samples] { return meanSquare(samples); });
}

float Excerpt::peak(FrameOffset from, FrameOffset to) {
    // The bits of a float without its sign sort as it does, and integers are compared in vectors.
    const std::span<const float> samples = stereo(from, to);
    return vectorised([samples] {
        std::int32_t highest = 0;
        for (const float sample : samples) {
            highest = std::max(highest, std::bit_cast<std::int32_t>(sample) & 0x7FFFFFFF);
        }
        return std::bit_cast<float>(highest);
    });
}

std::vector<double> Excerpt::envelope(FrameOffset from, FrameOffset to, FrameOffset step) {
    const std::span<const float> all = stereo(from, to);
    std::vector<double> powers(all.size() / samplesIn(step));
    vectorised([&] {
        for (std::size_t index = 0; index < powers.size(); ++index) {
            powers[index] = meanSquare(all.subspan(index * samplesIn(step), samplesIn(step)));
        }
    });
    return powers;
}

} // namespace segue
