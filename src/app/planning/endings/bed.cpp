// A loop of a given length from what never repeats by itself, such as rain with thunder.

#include "app/planning/endings/endings.hpp"
#include "app/planning/voice_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

constexpr Milliseconds longestWarmUp{30'000};
/// A voice that lasts longer is part of the bed.
constexpr Milliseconds longestEvent{15'000};

/// When the layers that go on have all started and faded in.
FramePos warmUpEnd(const Timeline& timeline) {
    FramePos end;
    const FramePos latest = FramePos{} + toFrames(longestWarmUp, timeline.rate);
    for (const Voice& voice : timeline.voices) {
        if (voice.span.begin < latest &&
            voice.span.length() > toFrames(longestEvent, timeline.rate)) {
            end = std::max(end, voice.span.begin);
            for (const Fade& fade : voice.fades) {
                end = fade.to > fade.from && fade.range.end < latest ? std::max(end, fade.range.end)
                                                                     : end;
            }
        }
    }
    return end;
}

/// How much of the events would be faded there.
Frames eventsIn(const Timeline& timeline, FrameRange range) {
    Frames sum;
    for (const Voice& voice : timeline.voices) {
        sum = voice.span.length() <= toFrames(longestEvent, timeline.rate)
                  ? sum + intersection(voice.span, range).length()
                  : sum;
    }
    return sum;
}

} // namespace

std::optional<Extent> extentOfBed(const Programme& programme, Diagnostics& diagnostics,
                                  const Progress& progress) {
    const Score& score = programme.source->score();
    const SampleRate rate = programme.rate;
    const Frames length = toFrames(programme.script.length.value_or(Milliseconds{}), rate);
    const Frames crossfade = std::min(toFrames({3000}, rate), Frames{length.count / 4});
    const FramePos from = FramePos{} + toFrames(programme.script.from, rate);
    Performance probe(programme);
    probe.advanceTo(from + toFrames(longestWarmUp * 2 + longestEvent, rate) + length + crossfade,
                    progress);
    const Timeline& timeline = probe.timeline();
    if (!timeline.plays.empty() && score.layers.empty()) {
        return std::nullopt;
    }
    // A script's times count from its start, so the user's own start, or 0, has to stand.
    FramePos begin = from;
    if (from == FramePos{} && probe.lastInput() == FramePos{}) {
        const auto cost = [&](FramePos at) {
            return eventsIn(timeline, {at, at + crossfade}) +
                   eventsIn(timeline, {at + length, at + length + crossfade});
        };
        const FramePos warm = begin = warmUpEnd(timeline);
        const FramePos last = std::min(warm + toFrames(longestWarmUp, rate),
                                       endOfSound(timeline) - length - crossfade);
        for (FramePos at = warm; at < last && cost(begin).count > 0; at += toFrames({250}, rate)) {
            begin = cost(at) < cost(begin) ? at : begin;
        }
    }
    for (const SegmentPlay& play : timeline.plays) {
        const Milliseconds bar = tempoOf(score, play).bar();
        const double off = std::remainder(toMilliseconds(length, rate).count, bar.count);
        if (play.active.contains(begin) && std::abs(off) > 1) {
            diagnostics.add({.severity = Severity::warning,
                             .kind = DiagnosticKind::inexactLoop,
                             .message = "the length is not whole bars of its music",
                             .object = score.nodeName(play.segment),
                             .cure = "choose " + formatExactTime(toMilliseconds(length, rate) -
                                                                 Milliseconds{off}),
                             .options = {"length"}});
        }
    }
    return Extent{.end = begin + length,
                  .ending = Plan::Ending::loopFile,
                  .loop = FrameRange{begin, begin + length},
                  .begin = begin,
                  .wrapCrossfade = crossfade};
}

} // namespace segue
