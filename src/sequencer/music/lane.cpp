#include "sequencer/music/lane.hpp"

#include "base/limits.hpp"

#include <utility>

namespace segue {
namespace {

/// Trims are fractional milliseconds, so a clip of a whole file can pass its end by a hair.
constexpr Milliseconds repeatTolerance{1};

/// A guess: a clip beyond its file repeats all of it, in both directions, whatever loop points
/// the file has.
void repeatSource(Voice& voice, const Clip& clip, const MediaInfo& info) {
    const Frames period = clip.sourceLength ? toFrames(*clip.sourceLength, info.rate) : info.length;
    const Frames allowance = toFrames(repeatTolerance, info.rate);
    const Frames begin = toFrames(clip.begin, info.rate);
    if (info.problem || period <= Frames{} ||
        (begin >= -allowance && toFrames(clip.end, info.rate) <= period + allowance)) {
        return;
    }
    voice.loop = VoiceLoop{{{}, FramePos{} + period}};
    if (begin < Frames{}) {
        voice.sourceOffset = period * (-begin.count / period.count + 1);
    }
}

/// A guess: fades and automation multiply.
void addAutomation(Strip& strip, const Clip& clip) {
    for (const auto& [property, curve] : clip.automation) {
        if (std::ranges::any_of(curve.points,
                                [](const CurvePoint& point) { return point.y != 0; })) {
            Control& filter = property == Property::lowpass ? strip.lowpass : strip.highpass;
            (property == Property::volume ? strip.decibels : filter)
                .terms.push_back({voiceSeconds, &curve});
        }
    }
}

Pace clipPace(const Pace& music, FramePos clipOrigin, FramePos outputNow) {
    const auto zero = static_cast<double>(clipOrigin.index);
    const Pace pace = music.rebased(zero, outputNow);
    // At the usual speed, say it in whole frames: the mixer can then share resampled audio.
    const auto& step = pace.steps().front();
    return step.speed == 1 && step.elapsed == std::floor(step.elapsed)
               ? Pace(step.at - nearestFrames(step.elapsed))
               : pace;
}

/// The engine starts a clip on one of its file's own frames.
Pace onEngineSteps(const Pace& exact, const Stage& stage, SampleRate media) {
    const double ratio = static_cast<double>(media.hertz) / stage.options.rate.hertz;
    const double inFile = std::round(exact.elapsedAt(stage.now) * ratio);
    const double speed = stage.grid.speedNear(exact.steps().back().speed, media);
    return Pace(stage.now, speed).rebased(-inFile / ratio, stage.now);
}

Note noteOf(const MidiNote& note, const MidiInfo& midi) {
    const auto later = std::ranges::upper_bound(midi.controlChanges, note.beginBeats, {},
                                                &MidiControlChange::beats);
    return {note.channel, note.key, note.velocity, {midi.controlChanges.begin(), later}};
}

} // namespace

Lane::Lane(MusicContext& context, const MusicTime& time, const Node& track, std::size_t subTrack,
           FramePos origin, std::size_t play)
    : context_(&context), time_(&time), track_(&track), subTrack_(subTrack), origin_(origin),
      play_(play) {
    const SubTrack& content = track.as<Track>()->subTracks[subTrack];
    for (const Clip& clip : content.clips) {
        if (clip.isMidi) {
            addNotes(clip);
        } else {
            moments_.push_back({.range = {at(clip.playAt + clip.begin), at(clip.playAt + clip.end)},
                                .clip = &clip});
        }
    }
    for (const EventCue& cue : content.eventCues) {
        moments_.push_back({.range = {at(cue.at), at(cue.at) + Frames{1}}, .event = cue.event});
    }
    std::erase_if(moments_, [](const Moment& moment) { return moment.range.empty(); });
    std::ranges::stable_sort(moments_, {}, [](const Moment& moment) { return moment.range.begin; });
    for (const Moment& moment : moments_) {
        end_ = std::max(end_, moment.range.end);
    }
}

FramePos Lane::at(Milliseconds segmentTime) const {
    return origin_ + context_->mix.stage.frames(segmentTime);
}

void Lane::addNotes(const Clip& clip) {
    Stage& stage = context_->mix.stage;
    const MidiInfo& midi = stage.media.midi(stage.score.media[clip.media]);
    if (midi.problem) {
        reportMediaProblem(stage.diagnostics, *midi.problem, track_->identity);
        return;
    }
    const bool fileTempo = track_->midiTempoSource.value == MidiTempoSource::file;
    const Milliseconds quarter =
        fromSeconds(60 / (fileTempo ? midi.tempo : track_->clock.value.tempo));
    const Milliseconds period = quarter * midi.lengthBeats;
    if (midi.notes.empty() || !(period > repeatTolerance)) {
        return;
    }
    const auto firstPass =
        nearestFrames(std::floor((clip.begin + repeatTolerance).count / period.count)).count;
    const auto endPass =
        nearestFrames(std::ceil((clip.end - repeatTolerance).count / period.count)).count;
    if (static_cast<double>(endPass - firstPass) * static_cast<double>(midi.notes.size()) >
        limits::voicesPerRender) {
        refuseAtLimit("a MIDI clip has more notes than a render may have voices", track_->identity,
                      "shorten the clip");
    }
    const FrameRange trimmed{at(clip.playAt + clip.begin), at(clip.playAt + clip.end)};
    for (auto pass = firstPass; pass < endPass; ++pass) {
        const Milliseconds zero = clip.playAt + period * static_cast<double>(pass);
        for (const MidiNote& note : midi.notes) {
            const FramePos begin = at(zero + quarter * note.beginBeats);
            const FramePos end = std::max(at(zero + quarter * note.endBeats), begin + Frames{1});
            if (!trimmed.contains(begin)) {
                continue;
            }
            const FrameRange range{begin, std::min(end, trimmed.end)};
            if (!stage.isOutline) {
                moments_.push_back({.range = range, .note = &note, .midi = &midi});
            } else {
                end_ = std::max(end_, range.end);
            }
        }
    }
}

FrameRange Lane::openRange(const Gate& segment) const {
    return intersection(segment.open, intersection(in.open, out.open));
}

FramePos Lane::nextDue(const Gate& segment) const {
    const FrameRange open = openRange(segment);
    FramePos due = never;
    if (nextMoment_ < moments_.size()) {
        const FramePos begin = std::max(moments_[nextMoment_].range.begin, open.begin);
        due = begin < open.end ? begin : never;
    }
    for (const HeldNote& note : held_) {
        due = std::min({due, note.end, open.end});
    }
    return due;
}

void Lane::step(const Gate& segment) {
    const FrameRange open = openRange(segment);
    std::erase_if(held_, [&](const HeldNote& note) {
        const bool over = time_->isDue(std::min(note.end, open.end));
        if (over) {
            context_->sounds.noteOff(note.id);
        }
        return over;
    });
    for (; nextMoment_ < moments_.size(); ++nextMoment_) {
        const Moment& moment = moments_[nextMoment_];
        const FramePos begin = std::max(moment.range.begin, open.begin);
        if (begin >= open.end || !time_->isDue(begin)) {
            break;
        }
        // A clip can be joined midway. A note or an event whose moment is past cannot.
        const bool onTime = time_->toOutput(moment.range.begin) >= context_->mix.stage.now;
        if (moment.clip != nullptr && !time_->isDue(std::min(moment.range.end, open.end))) {
            startClip(*moment.clip, segment);
        } else if (moment.note != nullptr && onTime) {
            held_.push_back(
                {moment.range.end,
                 context_->sounds.noteOn(*track_, noteOf(*moment.note, *moment.midi), play_)});
        } else if (moment.event != 0 && onTime) {
            context_->postEvent(moment.event);
        }
    }
}

Gate Lane::gateOf(const Clip& clip, const Gate& segment) const {
    Gate own{{at(clip.playAt + clip.begin), at(clip.playAt + clip.end)}};
    if (const FramePos end = at(clip.playAt + clip.begin + clip.fadeIn.length);
        end > own.open.begin) {
        own.fades.push_back({{own.open.begin, end}, 0, 1, clip.fadeIn.shape});
    }
    if (const FramePos begin = at(clip.playAt + clip.end - clip.fadeOut.length);
        begin < own.open.end) {
        own.fades.push_back({{begin, own.open.end}, 1, 0, clip.fadeOut.shape});
    }
    Gate gate = time_->toOutput(own & segment & in & out);
    // Wwise ends a clip's effects with the clip, so they have no tail.
    if (!track_->effects.value.empty()) {
        gate.fades.push_back({{gate.open.end, gate.open.end}, 1, 0});
    }
    return gate;
}

void Lane::startClip(const Clip& clip, const Gate& segment) {
    MixState& mix = context_->mix;
    const MediaSource& media = mix.stage.score.media[clip.media];
    Modulation modulation;
    Voice voice;
    if (!mix.stage.isOutline) {
        voice = Voice{mix.router.stripOf(*track_, media, modulation)};
        addAutomation(voice, clip);
    }
    const MediaInfo& info = mix.stage.infoOf(media);
    Gate gate = gateOf(clip, segment);
    voice.media = &media;
    voice.span = gate.open;
    voice.fades = std::move(gate.fades);
    voice.pace = clipPace(time_->pace, at(clip.playAt), mix.stage.now);
    if (mix.stage.grid.isLinear()) {
        voice.pace = onEngineSteps(voice.pace, mix.stage, info.rate);
    }
    voice.node = track_->identity.id;
    voice.play = play_;
    voice.clip = &clip;
    voice.subTrack = subTrack_;
    repeatSource(voice, clip, info);
    voices_.push_back(mix.voices.start(std::move(voice), std::move(modulation)));
}

void Lane::refresh(const Gate& segment) {
    MixState& mix = context_->mix;
    std::erase_if(voices_, [&](std::size_t index) {
        return mix.stage.timeline.voices[index].span.end < mix.stage.now;
    });
    for (const std::size_t index : voices_) {
        Voice& voice = mix.stage.timeline.voices[index];
        Gate gate = gateOf(*voice.clip, segment);
        voice.fades = std::move(gate.fades);
        const double speed = time_->pace.steps().back().speed;
        const EngineGrid& grid = mix.stage.grid;
        voice.pace.setSpeed(
            mix.stage.now,
            grid.isLinear() ? grid.speedNear(speed, mix.stage.infoOf(*voice.media).rate) : speed);
        mix.voices.setEnd(index, gate.open.end);
    }
}

void Lane::releaseAllNotes() {
    for (const HeldNote& note : std::exchange(held_, {})) {
        context_->sounds.noteOff(note.id);
    }
}

} // namespace segue
