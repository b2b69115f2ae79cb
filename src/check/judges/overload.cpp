#include "check/judges/judges.hpp"

namespace segue {
namespace {

/// A compressor or an equaliser may add up to about 3 dB.
constexpr float mayClipAfterEffects = 0.7F;
/// Two sides at this peak may add up to full scale elsewhere in their overlap.
constexpr float mayClipInOverlap = 0.35F;
/// A side that peaks this near to the sum is the cause by itself.
constexpr float shareOfCulprit = 0.97F;

/// What plays on through the seam goes with the outgoing side.
Excerpt alone(const SeamMix& mix, SeamSide side) {
    std::vector<Voice> voices;
    for (std::size_t index = 0; index < mix.window.parts.size(); ++index) {
        if ((mix.window.parts[index].side == SeamSide::incoming) == (side == SeamSide::incoming)) {
            voices.push_back(mix.window.timeline.voices[index]);
        }
    }
    return mix.take(std::move(voices));
}

/// Where the incoming side sounds together with anything else.
FrameRange overlap(const SeamMix& mix) {
    FrameRange incoming{never, FramePos{}};
    FrameRange rest = incoming;
    for (std::size_t index = 0; index < mix.window.parts.size(); ++index) {
        const FrameRange span = mix.window.timeline.voices[index].span;
        FrameRange& hull = mix.window.parts[index].side == SeamSide::incoming ? incoming : rest;
        hull = {std::min(hull.begin, span.begin), std::max(hull.end, span.end)};
    }
    return intersection(intersection(incoming, rest), mix.window.range);
}

/// Whether the mix is over full scale after the bus effects, where it is loudest before them.
bool overloadsAfterEffects(SeamMix& mix, FrameOffset from, FrameOffset to) {
    const FrameOffset step = mix.dry.frames(50);
    FrameOffset loudest = from;
    float peak = 0;
    for (FrameOffset at = from; at + step <= to; at += step) {
        if (const float here = mix.dry.peak(at, at + step); here > peak) {
            peak = here;
            loudest = at;
        }
    }
    return peak > mayClipAfterEffects && mix.wet->peak(loudest, loudest + step) > 1;
}

} // namespace

std::optional<Fault> hearOverload(SeamMix& mix) {
    if (!mix.window.ownsOverlap) {
        return std::nullopt;
    }
    FrameOffset from = -mix.dry.frames(400);
    FrameOffset to = mix.dry.frames(400);
    // The rest of an overlap is rendered only if the music is loud enough to get there, and
    // has no limiter.
    const FrameRange both = overlap(mix);
    const float peak = mix.dry.peak(from, to);
    const bool isLimited =
        mix.hasBusEffect([](EffectType type) { return type == EffectType::peakLimiter; });
    if (!both.empty() && peak > mayClipInOverlap && !isLimited) {
        from = std::min(from, (both.begin - mix.window.at).count);
        to = std::max(to, (both.end - mix.window.at).count);
        mix.dry.stereo(from, to);
    }
    if (mix.wet && !overloadsAfterEffects(mix, from, to)) {
        return std::nullopt;
    }
    std::optional<Fault> fault = judgeOverload(mix.wet ? *mix.wet : mix.dry, from, to);
    if (!fault) {
        return fault;
    }
    for (const SeamSide side : {SeamSide::incoming, SeamSide::outgoing}) {
        if (alone(mix, side).peak(from, to) > mix.dry.peak(from, to) * shareOfCulprit) {
            fault->blame = side;
            fault->message = "the music clips, even with no overlap";
            return fault->severity == Severity::note ? std::nullopt : fault;
        }
    }
    return fault;
}

} // namespace segue
