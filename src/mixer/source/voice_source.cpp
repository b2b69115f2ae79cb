#include "mixer/source/voice_source.hpp"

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

VoiceSource::VoiceSource(const Voice& voice, const Timeline& timeline, MediaStore& media,
                         BlockCache* cache)
    : voice_(&voice), cache_(cache), output_(timeline.rate), isLinear_(timeline.isLinear) {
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

SourceRun VoiceSource::firstRunOf(FrameRange range) const {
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

    const StreamLine line{step.at, positionAt(step.at),
                          step.speed * sourceRate_.hertz / output_.hertz};
    constexpr double farthestPosition = 0x1p50;
    const bool isMoving = line.ratio > 0 &&
                          std::abs(line.positionAt(range.begin)) < farthestPosition &&
                          std::abs(line.positionAt(range.end)) < farthestPosition;
    SourceRun run{.range = range, .stream = stream, .line = line};
    if (!isAudible || !isMoving) {
        return run;
    }
    const auto lock = lockOf(step);
    run.lock = lock.value_or(RateLock{});
    if (lock && lock->sourceFrames == lock->outputFrames) {
        run.way = SourceRun::Way::copy;
    } else if (isLinear_) {
        run.way = SourceRun::Way::linear;
    } else {
        run.way = lock ? SourceRun::Way::polyphase : SourceRun::Way::sinc;
    }
    // Each pass of a loop meets the output's frames at another phase, so none can be kept. The two
    // filters differ above 20 kHz, so the edges, where other voices may join, get the full one.
    if (lock && isMidLoop && canConvertRateQuickly(*lock, output_)) {
        run.filter = RateFilter::quick;
    }
    run.mayRecur = run.filter == RateFilter::full && (lock || step.at <= span.begin);
    return run;
}

std::optional<VoiceSource::Excerpt> VoiceSource::excerptOf(FrameRange range) const {
    if (stream_.loop || voice_->pace.steps().size() > 1) {
        return std::nullopt;
    }
    Excerpt excerpt;
    while (!range.empty()) {
        const SourceRun run = firstRunOf(range);
        excerpt.push_back(run.keyOf(run.range));
        range.begin = run.range.end;
    }
    return excerpt;
}

void VoiceSource::read(StereoView into) const {
    if (audible_.empty()) {
        into.clear();
        return;
    }
    for (FramePos at = into.range.begin; at < into.range.end;) {
        const SourceRun run = firstRunOf({at, into.range.end});
        const auto channels = static_cast<std::size_t>(stream_.channels());
        run.read(into.samples().subspan((at - into.range.begin).count * channels,
                                        run.range.length().count * channels),
                 cache_);
        at = run.range.end;
    }
    if (isMono()) {
        spreadMono(into.samples());
    }
}

} // namespace segue::mixing
