#include "app/planning/voice_facts.hpp"

#include "base/files.hpp"

#include <algorithm>
#include <cmath>

namespace segue {

Decibels levelOf(const Timeline& timeline, const Voice& voice, FramePos at) {
    const auto valueOf = [&](SignalIndex signal) {
        return signal == voiceSeconds ? voice.pace.elapsedAt(at) / timeline.rate.hertz
                                      : timeline.signals[signal].at(at);
    };
    double sum = 0;
    for (const Strip* strip = &voice; strip != nullptr;
         strip = strip->bus != noIndex ? &timeline.busses[strip->bus] : nullptr) {
        sum += strip->decibels.evaluate(valueOf) + strip->outputDecibels.evaluate(valueOf);
    }
    return {std::max(sum, silence.value)};
}

double streamFrameOf(const Voice& voice, const MediaInfo& info, SampleRate rate, FramePos at) {
    return static_cast<double>(voice.sourceOffset.count) +
           voice.pace.elapsedAt(at) * info.rate.hertz / rate.hertz;
}

Milliseconds trimmedTimeOf(const Voice& voice, const MediaInfo& info, SampleRate rate,
                           FramePos at) {
    double frame = streamFrameOf(voice, info, rate, at);
    if (const auto& loop = voice.loop; loop && !loop->region.empty()) {
        const auto period = static_cast<double>(loop->region.length().count);
        const double wraps = std::max(
            std::floor((frame - static_cast<double>(loop->region.begin.index)) / period), 0.0);
        frame -= period * (loop->passes > 0 ? std::min(wraps, static_cast<double>(loop->passes - 1))
                                            : wraps);
    }
    return fromSeconds(frame / info.rate.hertz);
}

Milliseconds fileTimeOf(const Voice& voice, const MediaInfo& info, SampleRate rate, FramePos at) {
    const Frames trimmed =
        toFrames(voice.media->edits.trimBegin.value_or(Milliseconds{}), info.rate);
    return trimmedTimeOf(voice, info, rate, at) + toMilliseconds(trimmed, info.rate);
}

std::filesystem::path fileOf(const MediaSource& media) {
    const auto* file = std::get_if<MediaFile>(&media.content);
    if (file == nullptr || file->isWem || file->size > 0) {
        return {};
    }
    return realPathOf(findIgnoringCase(toPath(file->path)).value_or(toPath(file->path)));
}

Tempo tempoOf(const Score& score, const SegmentPlay& play) {
    const Clock& clock = score.nodes.at(play.segment).clock.value;
    return {clock.tempo, clock.beatsPerBar, clock.beatValue};
}

std::optional<Tempo> tempoOf(const Score& score, const Plan& plan) {
    std::optional<Tempo> tempo;
    for (const SegmentPlay& play : plan.timeline.plays) {
        if (play.role != SegmentPlay::Role::stinger && plan.hears(play.active)) {
            if (tempo && *tempo != tempoOf(score, play)) {
                return std::nullopt;
            }
            tempo = tempoOf(score, play);
        }
    }
    return tempo;
}

} // namespace segue
