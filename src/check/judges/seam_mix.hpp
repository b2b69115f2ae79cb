#pragma once

#include "check/audio/faults.hpp"
#include "check/window/edges.hpp"

namespace segue {

/// One seam's audio, with all that a renderer knows: which voices are cut, what they would have
/// played next, and the unclipped sum.
struct SeamMix {
    SeamMix(const SeamWindow& around, MediaStore& store)
        : window(around), media(store), edges(edgesOf(around, store)),
          dry(take(around.timeline.voices)) {
        if (hasBusEffect([](EffectType) { return true; })) {
            wet = listenTo(window.timeline.voices, window, media, BusEffects::noReverbs);
        }
        if (hasBusEffect(makesEchoes)) {
            ringing = listenTo(window.timeline.voices, window, media, BusEffects::all);
        }
        // In one piece, since nearly every judge starts with some of it.
        dry.stereo(-dry.frames(400), dry.frames(400));
    }

    Excerpt take(std::vector<Voice> voices) const {
        return listenTo(std::move(voices), window, media, BusEffects::onlyGains);
    }

    Excerpt playingOn(FramePos at) const { return take(voicesPlayingOn(window, media, at)); }

    bool hasBusEffect(bool (*isWanted)(EffectType)) const {
        return std::ranges::any_of(window.timeline.busses,
                                   [&](const BusStrip& bus) { return bus.hasEffect(isWanted); });
    }

    /// Whether the outgoing music, left alone, would have done the same: then it is written so.
    bool isWritten(const Fault& fault, const auto& judge, const Amount& tolerance) const {
        Excerpt would = playingOn(window.at);
        const std::optional<Fault> own = judge(would);
        return own &&
               std::abs(numberOf(own->amount) - numberOf(fault.amount)) < numberOf(tolerance);
    }

    /// Whether a fade of at least that length passes through the seam, or close by it.
    bool isFaded(Milliseconds shortest) const {
        const Frames length = window.frames(shortest.count);
        return std::ranges::any_of(window.timeline.voices, [&](const Voice& voice) {
            return std::ranges::any_of(voice.fades, [&](const Fade& fade) {
                return fade.range.length() >= length && fade.range.begin <= window.at + length &&
                       fade.range.end >= window.at - length;
            });
        });
    }

    const SeamWindow& window;
    MediaStore& media;
    std::vector<Edge> edges;
    /// Of the bus effects it has only the Gains, as every take does.
    Excerpt dry;
    /// With all but the reverbs, if there are any. They take long to warm up, and seldom make a
    /// fault at a seam, so this is rendered only to see whether they hide one.
    std::optional<Excerpt> wet;
    /// With the reverbs too, if there is one or a delay: these can cover a gap or a dead stop. A
    /// reverb is slow to warm up, and its peaks are not those of Wwise's.
    std::optional<Excerpt> ringing;
};

} // namespace segue
