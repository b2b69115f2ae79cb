#include "mixer/source/voice_source.hpp"

#include "mixer/source/linear.hpp"
#include "mixer/source/polyphase.hpp"

#include <numeric>

namespace segue::mixing {
namespace {

std::optional<std::int64_t> asWhole(double number) {
    const Frames nearest = nearestFrames(number);
    const bool isWhole = std::abs(number - static_cast<double>(nearest.count)) < 1e-7;
    return isWhole ? std::optional(nearest.count) : std::nullopt;
}

/// In place: the mono samples lie at the start.
void spreadMono(std::span<float> stereo) {
    for (std::size_t frame = stereo.size() / 2; frame-- > 0;) {
        stereo[2 * frame] = stereo[2 * frame + 1] = stereo[frame];
    }
}

} // namespace

Frames resamplerRing(SampleRate output) {
    return {std::max(512, output.hertz / 96)};
}

VoiceSource::VoiceSource(const Voice& voice, const Timeline& timeline, MediaStore& media)
    : voice_(&voice), cache_(&media.cache()), output_(timeline.rate), isLinear_(timeline.isLinear) {
    if (voice.media == nullptr || voice.span.empty()) {
        return;
    }
    MediaReader& reader = media.reader(*voice.media);
    const MediaInfo& info = reader.info();
    if (info.length <= Frames{}) {
        return;
    }
    sourceRate_ = info.rate;
    stream_ = {.reader = &reader, .mediaChannels = info.channels};
    mediaEnd_ = FramePos{} + info.length;
    // One pass still counts as a loop: until its Break, live play resampled it as an endless one.
    if (voice.loop && !voice.loop->region.empty()) {
        stream_.loop = voice.loop;
        mediaEnd_ += stream_.lastPassBegin() - voice.loop->region.begin;
    }
    // Linear interpolation has no ring, so it is the output that is cut and not the stream.
    const Frames start = isLinear_ ? Frames{} : nearestFrames(positionAt(voice.span.begin));
    stream_.cut = {FramePos{} + std::max(Frames{}, start), never};
    const Frames ring = isLinear_ ? Frames{} : resamplerRing(output_);
    audible_ = {voice.span.begin - ring, voice.span.end + ring};
}

double VoiceSource::positionAt(FramePos at) const {
    return static_cast<double>(voice_->sourceOffset.count) +
           voice_->pace.elapsedAt(at) * sourceRate_.hertz / output_.hertz;
}

std::optional<RateLock> VoiceSource::lockOf(const Pace::Step& step) const {
    // A speed that is passing through would start a piece at every step.
    if (step.speed != 1 && step.at > voice_->span.begin) {
        return std::nullopt;
    }
    const double hertz = sourceRate_.hertz * step.speed;
    const auto wholeHertz = asWhole(hertz);
    const auto sinceZero = asWhole(step.elapsed / step.speed);
    if (!wholeHertz || *wholeHertz < 1 || !sinceZero) {
        return std::nullopt;
    }
    const std::int64_t common = std::gcd(*wholeHertz, std::int64_t{output_.hertz});
    const RateLock lock{*wholeHertz / common, output_.hertz / common, step.at - Frames{*sinceZero},
                        FramePos{} + voice_->sourceOffset};
    return canConvertRate(lock) ? std::optional(lock) : std::nullopt;
}

/// A Break can end a loop at any moment of its last pass. Until the wrap is in reach, the loop is
/// resampled as an endless one, so that frames already played would come out the same.
FramePos VoiceSource::loopEndShowsAt() const {
    const FramePos lastPass = stream_.lastPassBegin();
    if (lastPass == never) {
        return never;
    }
    const SourceEdits& edits = voice_->media->edits;
    const Frames period = stream_.loop->region.length();
    const Frames patched =
        edits.mendWrap ? period
                       : std::min(period, toFrames(edits.loopCrossfade.length, sourceRate_));
    const Frames sinceOffset = lastPass + period - patched - FramePos{} - voice_->sourceOffset;
    return voice_->pace.frameOf(static_cast<double>(sinceOffset.count) * output_.hertz /
                                sourceRate_.hertz) -
           resamplerRing(output_);
}

FramePos VoiceSource::readRun(FrameRange range, float* into) const {
    const auto hasPassed = [&](FramePos change) {
        range.end = change > range.begin ? std::min(range.end, change) : range.end;
        return change <= range.begin;
    };
    const FrameRange span = voice_->span;
    const Pace::Step& step =
        voice_->pace.stepAt(std::clamp(range.begin, span.begin, span.end - Frames{1}));
    if (&step != &voice_->pace.steps().back() && (&step + 1)->at < span.end) {
        hasPassed((&step + 1)->at);
    }

    // The end has no say in a frame until it is in reach: in live play it is not known before.
    MediaStream stream = stream_;
    const bool isEndInReach = hasPassed(span.end - resamplerRing(output_));
    if (isEndInReach && !isLinear_) {
        stream.cut.end = FramePos{} + nearestFrames(positionAt(span.end));
    }
    if (stream.loop && !hasPassed(loopEndShowsAt())) {
        stream.loop->passes = 0;
    } else {
        stream.cut.end = std::min(stream.cut.end, mediaEnd_);
    }
    const bool isMidLoop = voice_->loop && voice_->clip == nullptr && !isEndInReach &&
                           hasPassed(span.begin + resamplerRing(output_));
    const bool isAudible = hasPassed(audible_.begin) && !hasPassed(audible_.end);

    const std::span samples(into,
                            static_cast<std::size_t>(range.length().count * stream.channels()));
    const StreamLine line{step.at, positionAt(step.at),
                          step.speed * sourceRate_.hertz / output_.hertz};
    constexpr double farthestPosition = 0x1p50;
    const bool isMoving = line.ratio > 0 &&
                          std::abs(line.positionAt(range.begin)) < farthestPosition &&
                          std::abs(line.positionAt(range.end)) < farthestPosition;
    if (!isAudible || !isMoving) {
        std::ranges::fill(samples, 0.0F);
    } else if (const auto lock = lockOf(step); lock && lock->sourceFrames == lock->outputFrames) {
        stream.read(lock->sourceAnchor + (range.begin - lock->outputAnchor), samples);
    } else if (isLinear_) {
        interpolateLinearly(stream, line, range.begin, samples);
    } else if (!lock) {
        interpolate(stream, line, range.begin, samples);
    } else if (isMidLoop && canConvertRateQuickly(*lock, output_)) {
        convertRateQuickly(stream, *lock, range.begin, samples);
    } else {
        convertRate(stream, *lock, *cache_, range.begin, samples);
    }
    return range.end;
}

std::optional<VoiceSource::Excerpt> VoiceSource::excerptOf(FrameRange range) const {
    const auto steps = voice_->pace.steps();
    if (stream_.loop || steps.size() > 1) {
        return std::nullopt;
    }
    return Excerpt{
        stream_.reader, voice_->sourceOffset,      steps[0].elapsed,
        steps[0].speed, steps[0].at - range.begin, shifted(voice_->span, FramePos{} - range.begin),
        range.length()};
}

void VoiceSource::read(StereoView into) const {
    if (audible_.empty()) {
        into.clear();
        return;
    }
    for (FramePos at = into.range.begin; at < into.range.end;) {
        at = readRun({at, into.range.end},
                     into.data + (at - into.range.begin).count * stream_.channels());
    }
    if (isMono()) {
        spreadMono(into.samples());
    }
}

} // namespace segue::mixing
