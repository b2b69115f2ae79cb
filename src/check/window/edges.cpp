#include "check/window/edges.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// Cuts this close together are heard as one.
constexpr double sameEdgeMilliseconds = 1;
/// A fade shorter than this can still click.
constexpr double hardMilliseconds = 2;
/// A fade shorter than this cuts a tail as surely as none.
constexpr double abruptMilliseconds = 50;
constexpr double smoothingMilliseconds = 10;
/// More are a run of short clips, each of which is a seam of its own.
constexpr std::size_t mostEdges = 6;

bool isWithin(FramePos a, FramePos b, Frames distance) {
    return a - b <= distance && b - a <= distance;
}

/// Where a voice comes in or goes out within `abruptMilliseconds`.
struct Cut {
    FramePos at;
    bool hard = false;
};

std::optional<Cut> startOf(const Voice& voice, const SeamWindow& window) {
    FramePos at = voice.span.begin;
    for (const Fade& fade : voice.fades) {
        at = fade.from == 0 && fade.to > 0 ? std::max(at, fade.range.begin) : at;
    }
    const double soon = fadedGain(voice.fades, at + window.frames(hardMilliseconds));
    const double later = fadedGain(voice.fades, at + window.frames(2 * hardMilliseconds));
    if (at >= voice.span.end || soon < 1e-3 || soon < 0.8 * later) {
        return std::nullopt;
    }
    return Cut{at, true};
}

std::optional<Cut> stopOf(const Voice& voice, const SeamWindow& window) {
    FramePos at = voice.span.end;
    for (const Fade& fade : voice.fades) {
        at = fade.to == 0 && fade.from > 0 ? std::min(at, fade.range.end) : at;
    }
    const auto gainBefore = [&](double milliseconds) {
        return fadedGain(voice.fades, at - window.frames(milliseconds) - Frames{1});
    };
    const bool hard =
        gainBefore(hardMilliseconds) >= std::max(1e-3, 0.8 * gainBefore(2 * hardMilliseconds));
    const bool abrupt =
        gainBefore(abruptMilliseconds) >= std::max(1e-3, 0.9 * gainBefore(2 * abruptMilliseconds));
    if (at <= voice.span.begin || at >= window.range.end || (!hard && !abrupt)) {
        return std::nullopt;
    }
    return Cut{at, hard};
}

bool wrapsAt(const Voice& voice, const SeamWindow& window, MediaCatalog& media, FramePos at) {
    if (!voice.loop || voice.loop->region.empty() || voice.media == nullptr ||
        at <= voice.span.begin || at >= voice.span.end) {
        return false;
    }
    const double frame =
        streamFrameAt(voice, at, media.info(*voice.media).rate, window.timeline.rate);
    const double past = frame - static_cast<double>(voice.loop->region.end.index);
    const auto pass = static_cast<double>(voice.loop->region.length().count);
    return past > -4 && std::abs(std::remainder(past, pass)) < 4;
}

bool startsWithItsFile(const Voice& voice, const SeamWindow& window, MediaCatalog& media,
                       FramePos at) {
    return voice.media == nullptr ||
           streamFrameAt(voice, at, media.info(*voice.media).rate, window.timeline.rate) < 8;
}

bool isAt(const std::optional<Cut>& cut, FramePos at, Frames distance) {
    return cut && isWithin(cut->at, at, distance);
}

/// Drops the fades, about `edge`, that take a voice to silence or from it.
void dropFadesAt(Voice& voice, const SeamWindow& window, FramePos edge, double Fade::* silentEnd) {
    const Frames reach = window.frames(2 * abruptMilliseconds);
    std::erase_if(voice.fades, [&](const Fade& fade) {
        return fade.*silentEnd == 0 && isWithin(fade.range.begin, edge, reach) &&
               isWithin(fade.range.end, edge, reach);
    });
}

std::vector<Voice> meetingVoices(const SeamWindow& window) {
    std::vector<Voice> voices;
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        if (window.parts[index].meets) {
            voices.push_back(window.timeline.voices[index]);
        }
    }
    return voices;
}

} // namespace

std::vector<Edge> edgesOf(const SeamWindow& window, MediaCatalog& media) {
    std::vector<Edge> edges;
    const auto edgeAt = [&](FramePos at) -> Edge& {
        const auto same = std::ranges::find_if(edges, [&](const Edge& edge) {
            return isWithin(edge.at, at, window.frames(sameEdgeMilliseconds));
        });
        return same != edges.end() ? *same : edges.emplace_back(Edge{at});
    };
    // A clip's own edge, further off, is a seam of its own.
    const auto belongs = [&](FramePos at, bool isOwn) {
        return isWithin(at, window.at, window.frames(isOwn ? seamWidth.count : 2500));
    };
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        const Voice& voice = window.timeline.voices[index];
        const SeamWindow::Part& part = window.parts[index];
        if (!part.meets) {
            continue;
        }
        const bool isNote = voice.clip != nullptr && voice.clip->isMidi;
        // A short sound's other end is joined to a third, which is no part of this seam.
        const bool isStep = window.kind == Seam::Kind::soundStep;
        const std::optional<Cut> start =
            isStep && part.side == SeamSide::outgoing ? std::nullopt : startOf(voice, window);
        if (start && !isNote &&
            belongs(start->at, part.ownStart || part.side != SeamSide::incoming)) {
            Edge& edge = edgeAt(start->at);
            edge.hard = true;
            edge.blind = edge.blind || startsWithItsFile(voice, window, media, start->at);
        }
        const std::optional<Cut> stop =
            isStep && part.side == SeamSide::incoming ? std::nullopt : stopOf(voice, window);
        if (stop && belongs(stop->at, part.ownStop || part.side != SeamSide::outgoing)) {
            Edge& edge = edgeAt(stop->at);
            edge.stops = true;
            edge.hard = edge.hard || stop->hard;
            edge.cutShort = edge.cutShort || (stop->hard && !part.ownStop);
        }
        if (wrapsAt(voice, window, media, window.at)) {
            Edge& edge = edgeAt(window.at);
            edge.hard = edge.stops = edge.blind = true;
        }
    }
    std::ranges::stable_sort(
        edges, {}, [&](const Edge& edge) { return std::abs((edge.at - window.at).count); });
    edges.resize(std::min(edges.size(), mostEdges));
    return edges;
}

std::vector<Voice> voicesJoinedAt(const SeamWindow& window, MediaCatalog& media, FramePos at) {
    const Frames same = window.frames(sameEdgeMilliseconds);
    std::vector<Voice> joined = meetingVoices(window);
    std::erase_if(joined, [&](const Voice& voice) {
        return !isAt(startOf(voice, window), at, same) && !isAt(stopOf(voice, window), at, same) &&
               !wrapsAt(voice, window, media, at);
    });
    return joined;
}

std::vector<Voice> voicesSmoothedAt(const SeamWindow& window, MediaCatalog& media, FramePos at,
                                    SeamSide side) {
    // Another cut within the time that masks this one must not be left to hide it.
    const Frames nearby = window.frames(25);
    const Frames length = window.frames(smoothingMilliseconds);
    std::vector<Voice> voices = window.timeline.voices;
    for (std::size_t index = 0; index < voices.size(); ++index) {
        if (!window.parts[index].meets) {
            continue;
        }
        Voice& voice = voices[index];
        const std::optional<Cut> start = startOf(voice, window);
        const std::optional<Cut> stop = stopOf(voice, window);
        if (side != SeamSide::incoming && isAt(stop, at, nearby) && stop->hard) {
            voice.fades.push_back({{stop->at - length, stop->at}, 1, 0, CurveShape::s});
        }
        if (side != SeamSide::outgoing && isAt(start, at, nearby) &&
            !startsWithItsFile(voice, window, media, start->at)) {
            dropFadesAt(voice, window, start->at, &Fade::from);
            voice.span.begin = std::min(voice.span.begin, start->at - length);
            voice.fades.push_back({{start->at - length, start->at}, 0, 1, CurveShape::s});
        }
    }
    return voices;
}

std::vector<Voice> voicesPlayingOn(const SeamWindow& window, MediaCatalog& media, FramePos at) {
    std::vector<Voice> voices;
    for (const Voice& voice : meetingVoices(window)) {
        if (wrapsAt(voice, window, media, at)) {
            voices.push_back(voice);
            voices.back().loop.reset();
        } else if (isAt(stopOf(voice, window), at, window.frames(sameEdgeMilliseconds))) {
            voices.push_back(voice);
            // A longer fade would make any music look as if it were ringing out.
            dropFadesAt(voices.back(), window, at, &Fade::to);
            std::erase_if(voices.back().fades,
                          [&](const Fade& fade) { return fade.to == 0 && fade.range.end > at; });
            voices.back().span.end = window.at + window.frames(3500);
        }
    }
    return voices;
}

} // namespace segue
