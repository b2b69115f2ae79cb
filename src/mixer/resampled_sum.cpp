#include "mixer/resampled_sum.hpp"

#include "base/simd.hpp"

#include <set>

namespace segue::mixing {
namespace {

/// Adds `from`, of `FromChannels`, to as many frames of `to`.
template <std::size_t FromChannels, std::size_t ToChannels>
void addScaled(const float* from, StereoGain gain, std::span<float> to) {
    vectorised([=] {
        for (std::size_t frame = 0; frame < to.size() / ToChannels; ++frame) {
            for (std::size_t side = 0; side < ToChannels; ++side) {
                to[frame * ToChannels + side] +=
                    from[frame * FromChannels + side % FromChannels] * gain[side];
            }
        }
    });
}

void addScaled(const float* from, int fromChannels, StereoGain gain, std::span<float> to,
               int toChannels) {
    if (toChannels == 1) {
        addScaled<1, 1>(from, gain, to);
    } else if (fromChannels == 1) {
        addScaled<1, 2>(from, gain, to);
    } else {
        addScaled<2, 2>(from, gain, to);
    }
}

} // namespace

std::vector<FrameRange> ResampledSum::take(const VoiceSource& source, const GainPath& path,
                                           const ControlReader& controls, FrameRange range) {
    std::vector<FrameRange> taken;
    for (range = intersection(range, source.audible()); !range.empty();) {
        const SourceRun run = source.firstRunOf(range);
        if (run.way == SourceRun::Way::polyphase) {
            for (const SteadyStretch& stretch : steadyStretches(path, controls, run.range)) {
                add(run, stretch);
                taken.push_back(stretch.range);
            }
        }
        range.begin = run.range.end;
    }
    ++voicesMet_;
    return taken;
}

void ResampledSum::add(const SourceRun& run, const SteadyStretch& stretch) {
    if (stretch.gain == StereoGain{0, 0}) {
        return;
    }
    const RateLock& lock = run.lock;
    const std::int64_t cycles = floorDivide(lock.outputAnchor.index, lock.outputFrames);
    const bool isCentred = stretch.gain[0] == stretch.gain[1];
    const Conversion conversion{lock.sourceFrames, lock.outputFrames,
                                lock.outputAnchor - Frames{cycles * lock.outputFrames}, run.filter,
                                isCentred ? run.stream.channels() : 2};
    pools_[conversion].push_back({voicesMet_, stretch.range, run.stream,
                                  Frames{lock.sourceAnchor.index - cycles * lock.sourceFrames},
                                  stretch.gain});
}

std::vector<std::size_t> ResampledSum::order() const {
    std::vector<std::size_t> numbers;
    for (const auto& [conversion, members] : pools_) {
        std::ranges::transform(members, std::back_inserter(numbers), &Member::number);
    }
    return numbers;
}

void ResampledSum::addTo(StereoView sum) const {
    for (const auto& [conversion, members] : pools_) {
        std::set<FramePos> edges;
        for (const Member& member : members) {
            edges.insert({member.range.begin, member.range.end});
        }
        for (auto edge = edges.begin(); std::next(edge) != edges.end(); ++edge) {
            std::vector<const Member*> sounding;
            for (const Member& member : members) {
                if (member.range.contains(*edge)) {
                    sounding.push_back(&member);
                }
            }
            if (!sounding.empty()) {
                resample(conversion, sounding, sum.slice({*edge, *std::next(edge)}));
            }
        }
    }
}

void ResampledSum::resample(const Conversion& conversion, std::span<const Member* const> members,
                            StereoView sum) {
    const int channels = conversion.channels;
    StereoBuffer scratch;
    const auto readSum = [&](FramePos from, std::span<float> total) {
        const std::int64_t frames = std::ssize(total) / channels;
        float* samples = scratch.viewOf({{}, {frames}}).data;
        std::ranges::fill(total, 0.0F);
        for (const Member* member : members) {
            const int own = member->stream.channels();
            member->stream.read(from + member->offset,
                                {samples, static_cast<std::size_t>(frames * own)});
            addScaled(samples, own, member->gain, total, channels);
        }
    };
    StereoBuffer converted;
    float* samples = converted.viewOf(sum.range).data;
    convertRate(readSum, channels,
                {conversion.sourceFrames, conversion.outputFrames, conversion.meeting, {}},
                conversion.filter, sum.range.begin,
                {samples, static_cast<std::size_t>(sum.range.length().count * channels)});
    addScaled(samples, channels, {1, 1}, sum.samples(), 2);
}

} // namespace segue::mixing
