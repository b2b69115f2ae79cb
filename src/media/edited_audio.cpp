#include "media/edited_audio.hpp"

#include "media/formats/loop_points.hpp"
#include "media/prediction_bridge.hpp"

#include <numeric>

namespace segue {
namespace {

/// The faded part of a crossfade is held in memory.
constexpr Milliseconds longestLoopCrossfade{60'000};
/// Most of an MP3's error lies within half of this from either edge.
constexpr Milliseconds mendLength{5};
/// What the mend learns from, on each side.
constexpr Frames mendContext{1024};

FramePos ownFrame(const SourcePosition& position, SampleRate rate) {
    if (const auto* time = std::get_if<Milliseconds>(&position)) {
        return FramePos{} + toFrames(*time, rate);
    }
    return std::clamp(std::get<FramePos>(position), FramePos{}, never);
}

double energyOf(const std::vector<float>& samples) {
    return std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0);
}

/// The part of `samples`, which hold the frames from `first` on, that `range` covers.
template <typename Sample>
std::span<Sample> framesOf(std::span<Sample> samples, FramePos first, FrameRange range,
                           int channels) {
    if (range.empty()) {
        return {};
    }
    return samples.subspan((range.begin - first).count * channels, range.length().count * channels);
}

/// Multiplies each frame of `range` by `gainAt(share of the range that has passed)`.
template <typename GainAt>
void applyGain(std::span<float> samples, FrameRange held, int channels, FrameRange range,
               const GainAt& gainAt) {
    const FrameRange both = intersection(held, range);
    for (FramePos at = both.begin; at < both.end; at += Frames{1}) {
        const auto gain = static_cast<float>(gainAt(static_cast<double>((at - range.begin).count) /
                                                    static_cast<double>(range.length().count)));
        for (float& sample : samples.subspan((at - held.begin).count * channels, channels)) {
            sample *= gain;
        }
    }
}

} // namespace

EditedAudio::EditedAudio(DecodedAudio& audio, const SourceEdits& edits)
    : audio_(audio), edits_(edits), info_(audio.info()) {
    if (info_.problem) {
        return;
    }
    const auto within = [&](Milliseconds time) {
        return std::clamp(toFrames(time, info_.rate), Frames{}, audio.info().length);
    };
    trimmed_ = within(edits.trimBegin.value_or(Milliseconds{}));
    const Frames end = edits.trimEnd ? within(*edits.trimEnd) : info_.length;
    info_.length = std::max(end - trimmed_, Frames{});
    placeLoop();
    mends_ = edits.mendWrap && audio.isLossy() && crossfade_ == Frames{} &&
             loopRegion().length() >= mendContext + toFrames(mendLength, info_.rate);
}

void EditedAudio::placeLoop() {
    const FrameRange whole{{}, FramePos{} + info_.length};
    const auto afterTrim = [&](const SourcePosition& position) {
        return ownFrame(position, info_.rate) - trimmed_;
    };
    if (edits_.loopBegin || edits_.loopEnd) {
        info_.loop.reset();
        info_.overlongLoop.reset();
        info_.loopOrigin.clear();
        std::erase_if(info_.remarks,
                      [](const Diagnostic& d) { return d.kind == DiagnosticKind::loopPoints; });
        setLoop(info_,
                {edits_.loopBegin ? afterTrim(*edits_.loopBegin) : whole.begin,
                 edits_.loopEnd ? afterTrim(*edits_.loopEnd) : whole.end},
                "set in the source's settings", audio_.file());
    } else if (info_.loop) {
        info_.loop =
            intersection(whole, {afterTrim(info_.loop->begin), afterTrim(info_.loop->end)});
        if (info_.loop->empty()) {
            info_.loop.reset();
            info_.loopOrigin.clear();
        }
    }

    // The loop's end fades into what leads up to its start. Where too little does, the start moves.
    FrameRange region = loopRegion();
    const Frames asked =
        toFrames(std::min(edits_.loopCrossfade.length, longestLoopCrossfade), info_.rate);
    crossfade_ = std::clamp(asked, Frames{}, std::min(region.length(), {region.end.index / 2}));
    if (region.begin.index < crossfade_.count) {
        region.begin = FramePos{} + crossfade_;
        info_.loopOrigin = (info_.loop ? info_.loopOrigin : "whole file") + ", less the crossfade";
        info_.loop = region;
    }
}

FrameRange EditedAudio::loopRegion() const {
    return info_.loop.value_or(FrameRange{{}, FramePos{} + info_.length});
}

FrameRange EditedAudio::rangeOf(FramePos from, std::span<const float> interleaved) const {
    return {from, from + Frames{std::ssize(interleaved) / info_.channels}};
}

void EditedAudio::read(FramePos from, std::span<float> interleaved) {
    readUnpatched(from, interleaved);
    if (mends_) {
        makePatches();
        apply(head_, from, interleaved);
        // Music repeats by starting its clip again, and so never asks for a pass that wraps.
        if (loopRegion().end == FramePos{} + info_.length) {
            apply(tail_, from, interleaved);
        }
    }
}

void EditedAudio::readWrapping(FramePos from, std::span<float> interleaved) {
    read(from, interleaved);
    if (mends_ || crossfade_ > Frames{}) {
        makePatches();
        apply(tail_, from, interleaved);
    }
}

void EditedAudio::readUnpatched(FramePos from, std::span<float> interleaved) {
    const FramePos end = FramePos{} + info_.length;
    const FrameRange wanted = rangeOf(from, interleaved);
    const FrameRange inside = intersection(wanted, {{}, end});
    if (inside != wanted) {
        std::ranges::fill(interleaved, 0.0F);
    }
    const auto samples = framesOf(interleaved, from, inside, info_.channels);
    audio_.read(inside.begin + trimmed_, samples);

    applyGain(samples, inside, info_.channels,
              {{}, FramePos{} + toFrames(edits_.fadeIn.length, info_.rate)},
              [&](double t) { return curveProgress(edits_.fadeIn.shape, t); });
    applyGain(samples, inside, info_.channels,
              {end - toFrames(edits_.fadeOut.length, info_.rate), end},
              [&](double t) { return 1 - curveProgress(edits_.fadeOut.shape, t); });
}

std::vector<float> EditedAudio::copyOf(FrameRange range) {
    std::vector<float> samples(range.length().count * info_.channels);
    readUnpatched(range.begin, samples);
    return samples;
}

void EditedAudio::apply(const Patch& patch, FramePos from, std::span<float> interleaved) const {
    const FrameRange both =
        intersection(rangeOf(patch.at, patch.samples), rangeOf(from, interleaved));
    std::ranges::copy(framesOf(std::span(patch.samples), patch.at, both, info_.channels),
                      framesOf(interleaved, from, both, info_.channels).begin());
}

void EditedAudio::makePatches() {
    std::call_once(patched_, [&] { mends_ ? mendWrap() : crossfadeWrap(); });
}

void EditedAudio::crossfadeWrap() {
    const FrameRange region = loopRegion();
    const FrameRange fading{region.end - crossfade_, region.end};
    const CurveShape shape = edits_.loopCrossfade.shape;
    tail_ = {fading.begin, copyOf(fading)};
    auto leadIn = copyOf({region.begin - crossfade_, region.begin});
    // The two gains mirror each other, so a sine shape keeps the power constant.
    applyGain(tail_.samples, fading, info_.channels, fading,
              [&](double t) { return curveProgress(shape, 1 - t); });
    applyGain(leadIn, fading, info_.channels, fading,
              [&](double t) { return curveProgress(shape, t); });
    std::ranges::transform(tail_.samples, leadIn, tail_.samples.begin(), std::plus{});
}

void EditedAudio::mendWrap() {
    // A codec blurs only the file's own edges. A loop that starts further in has a sound start,
    // which the intro runs into as well, so it is left alone.
    const FrameRange region = loopRegion();
    const Frames length = toFrames(mendLength, info_.rate);
    const Frames inHead{region.begin == FramePos{} ? length.count / 2 : 0};
    const FramePos leave = region.end - (length - inHead);
    const FramePos rejoin = region.begin + inHead;

    const auto before = copyOf({leave - mendContext, leave});
    // An attack on the wrap hides the codec's error, and a bridge would blunt it.
    if (energyOf(copyOf({region.begin, region.begin + mendContext})) > 10 * energyOf(before)) {
        return;
    }
    const auto bridge =
        predictionBridge(before, copyOf({rejoin, rejoin + mendContext}), info_.channels, length);
    const auto wrap = bridge.end() - inHead.count * info_.channels;
    tail_ = {leave, {bridge.begin(), wrap}};
    head_ = {region.begin, {wrap, bridge.end()}};
}

} // namespace segue
