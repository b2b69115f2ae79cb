#include "mixer/resampled_sum.hpp"

#include "base/simd.hpp"

#include <set>

namespace segue::mixing {
namespace {

/// Adds `from` to as many frames of `to`, which has no fewer channels.
void addScaled(const float* from, int fromChannels, StereoGain gain, std::span<float> to,
               int toChannels) {
    if (fromChannels == 2) {
        SteadySum sum({{{}, {std::ssize(to) / 2}}, to.data()}, SteadySum::Start::fromContents);
        sum.add(from, gain);
        sum.flush();
    } else if (toChannels == 2) {
        vectorised([from, to, left = gain[0], right = gain[1]] {
            for (std::size_t frame = 0; frame < to.size() / 2; ++frame) {
                const float sample = from[frame];
                to[2 * frame] += sample * left;
                to[2 * frame + 1] += sample * right;
            }
        });
    } else {
        vectorised([from, to, level = gain[0]] {
            for (std::size_t frame = 0; frame < to.size(); ++frame) {
                to[frame] += from[frame] * level;
            }
        });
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
    const auto addToSum = [&](FramePos at, std::span<const float> samples) {
        const FrameRange part{at, at + Frames{std::ssize(samples) / channels}};
        addScaled(samples.data(), channels, {1, 1}, sum.slice(part).samples(), 2);
    };
    const RateLock lock{conversion.sourceFrames, conversion.outputFrames, conversion.meeting, {}};
    convertRate({lock, conversion.filter, channels}, sum.range, readSum, addToSum);
}

} // namespace segue::mixing
