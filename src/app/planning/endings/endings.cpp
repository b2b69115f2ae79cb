#include "app/planning/endings/endings.hpp"

#include "app/planning/endings/repetition.hpp"
#include "mixer/mixer.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {
namespace {

/// From the first entry cue to the last exit cue; for sounds, from the start to their end.
Frames lengthOfOnePass(const Timeline& timeline) {
    FrameRange music{never, {}};
    for (const SegmentPlay& play : timeline.plays) {
        if (play.role != SegmentPlay::Role::stinger) {
            music = {std::min(music.begin, play.active.begin),
                     std::max(music.end, play.active.end)};
        }
    }
    return music.empty() ? endOfSound(timeline) - FramePos{} : music.length();
}

std::optional<FramePos> endOfMusicPasses(const Score& score, const Timeline& timeline,
                                         FramePos horizon, int passes) {
    if (const auto music = repetitionOfSegments(timeline, horizon)) {
        return music->period.count > 0 ? std::optional(music->begin + music->period * passes)
                                       : std::nullopt;
    }
    std::optional<FramePos> end;
    for (const auto& [id, played] : playlistPasses(score, timeline)) {
        if (std::cmp_greater(played.starts.size(), passes)) {
            const FramePos at = timeline.plays[played.plays[played.starts[passes]]].active.begin;
            end = std::max(end.value_or(at), at);
        }
    }
    return end;
}

/// Of the longest looping sound, or else of whatever else comes round.
std::optional<FramePos> endOfSoundPasses(const Performance& probe, MediaCatalog& media,
                                         FramePos horizon, int passes) {
    const Timeline& timeline = probe.timeline();
    std::optional<FramePos> end;
    for (const Voice& voice : timeline.voices) {
        if (isEndless(voice)) {
            const FramePos at = afterPasses(voice, media.info(*voice.media), timeline.rate, passes);
            end = std::max(end.value_or(at), at);
        }
    }
    if (end) {
        return end;
    }
    if (const auto sounds = repetitionOfVoices(timeline, horizon)) {
        return sounds->begin + sounds->period * passes;
    }
    const auto& returns = probe.sequencer().returns();
    return std::cmp_less(returns.size(), passes) ? std::nullopt
                                                 : std::optional(returns[passes - 1]);
}

void finishPassUnderWay(Voice& voice, const MediaInfo& info, SampleRate rate, FramePos at) {
    const auto after = [&](std::int64_t passes) { return afterPasses(voice, info, rate, passes); };
    std::int64_t passes = 1;
    while (after(passes) < at) {
        ++passes;
    }
    voice.loop->passes = passes;
    const Frames rest = std::max(Frames{}, info.length - (voice.loop->region.end - FramePos{}));
    voice.span.end = std::min(voice.span.end, afterPasses(voice, info, rate, passes, rest));
}

} // namespace

FramePos endOfSound(const Timeline& timeline) {
    FramePos end;
    for (const Voice& voice : timeline.voices) {
        end = voice.span.empty() ? end : std::max(end, voice.span.end);
    }
    for (const SegmentPlay& play : timeline.plays) {
        end = play.active.empty() ? end : std::max(end, play.active.end);
    }
    return std::min(end, never);
}

Extent defaultExtent(const Programme& programme, const Progress& progress) {
    const Frames afterwards = toFrames(fromSeconds(10), programme.rate);
    const FramePos from = FramePos{} + toFrames(programme.script.from, programme.rate);
    const FramePos cap = from + toFrames(fromSeconds(600), programme.rate);
    Performance probe(programme);
    const auto returned = [&]() -> std::optional<FramePos> {
        const auto& returns = probe.sequencer().returns();
        return returns.empty()
                   ? std::nullopt
                   : std::optional(std::max({returns.front(), probe.lastInput(), from}) +
                                   afterwards);
    };
    // Music that repeats a part and then ends is played to its end, so this looks all the way.
    try {
        probe.advanceTo(cap, progress);
    } catch (const Error& error) {
        if (isCancellation(error) || returned().value_or(never) > probe.sequencer().now()) {
            throw;
        }
        return {*returned(), Plan::Ending::returned};
    }
    const FramePos silentFrom = endOfSound(probe.timeline());
    const bool ended = probe.sequencer().endedAt() && programme.script.cycles.empty();
    // A switch container that plays nothing waits for ever, and so never counts as ended.
    const bool idle = !returned() && silentFrom < cap && probe.lastInput() < cap;
    if (ended || idle) {
        const Frames tail = Mixer(probe.timeline(), programme.source->media()).tail();
        const FramePos end =
            std::max(silentFrom + tail, ended ? from : probe.lastInput() + Frames{1});
        if (silentFrom <= from) {
            return {std::max(end, from + toFrames(fromSeconds(1), programme.rate)),
                    Plan::Ending::musicEnded};
        }
        return {std::min(end, cap), Plan::Ending::musicEnded};
    }
    if (returned().value_or(never) <= cap) {
        return {*returned(), Plan::Ending::returned};
    }
    return {cap, Plan::Ending::capped};
}

std::unique_ptr<Performance> playToHorizon(Programme& programme, const Progress& progress) {
    const FramePos horizon = FramePos{} + toFrames(repetitionHorizon, programme.rate);
    auto probe = std::make_unique<Performance>(programme);
    probe->advanceTo(horizon, progress);
    if (probe->sequencer().endedAt() && programme.script.cycles.empty()) {
        programme.restartEvery = lengthOfOnePass(probe->timeline());
    }
    return probe;
}

Extent extentOfLoops(Programme& programme, const Progress& progress) {
    const auto probe = playToHorizon(programme, progress);
    const Timeline& timeline = probe->timeline();
    const FramePos horizon = probe->sequencer().now();
    const int passes = *programme.script.loops;
    std::optional<FramePos> end;
    if (programme.restartEvery.count > 0) {
        const FramePos first = timeline.plays.empty() ? FramePos{} : timeline.plays[0].active.begin;
        end = first + programme.restartEvery * passes;
    } else {
        end = endOfMusicPasses(programme.source->score(), timeline, horizon, passes);
        end = end ? end : endOfSoundPasses(*probe, programme.source->media(), horizon, passes);
    }
    if (!end || end->index <= 0) {
        throw Error({.kind = DiagnosticKind::noLoop,
                     .message = fmt::format("does not come round {} times within an hour", passes),
                     .object = programme.target->identity.label(),
                     .cure = "give a length in place of a number of loops",
                     .options = {"length"}});
    }
    if (programme.script.fadeOut.count > 0) {
        return {*end + toFrames(programme.script.fadeOut, programme.rate), Plan::Ending::loops};
    }
    return {.end = *end, .ending = Plan::Ending::loops, .lastPassEnd = end};
}

void ringOut(Timeline& timeline, MediaCatalog& media, FramePos at) {
    for (Voice& voice : timeline.voices) {
        const bool inPlay = voice.play != noIndex;
        if ((inPlay ? timeline.plays[voice.play].active.begin : voice.span.begin) >= at) {
            voice.span.end = voice.span.begin;
        } else if (isEndless(voice)) {
            finishPassUnderWay(voice, media.info(*voice.media), timeline.rate, at);
        }
    }
    for (SegmentPlay& play : timeline.plays) {
        if (play.active.begin >= at) {
            play.active.end = play.active.begin;
            play.audible.end = play.audible.begin;
        }
    }
    std::erase_if(timeline.markers, [&](const Marker& marker) { return marker.at >= at; });
}

} // namespace segue
