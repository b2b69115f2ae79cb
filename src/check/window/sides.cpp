#include "check/window/sides.hpp"

#include <algorithm>

namespace segue {
namespace {

/// For a seam that is no Join: what stops there goes out, and what starts there comes in.
SeamSide sideByTime(const Voice& voice, FramePos at, SampleRate rate) {
    const Frames near = toFrames(seamWidth, rate);
    if (voice.span.begin >= at - near) {
        return SeamSide::incoming;
    }
    return voice.span.end <= at + near ? SeamSide::outgoing : SeamSide::both;
}

SeamSide sideOfTrack(const Join& join, const Timeline& timeline, const Voice& voice) {
    if (voice.node != join.container || voice.play != join.from) {
        return SeamSide::both;
    }
    const bool wasPlaying = std::ranges::any_of(timeline.voices, [&](const Voice& other) {
        return other.node == voice.node && other.play == voice.play &&
               other.subTrack == voice.subTrack && other.span.begin < join.requested;
    });
    return wasPlaying ? SeamSide::outgoing : SeamSide::incoming;
}

} // namespace

SeamSide sideOf(const Seam& seam, const Timeline& timeline, std::size_t voice) {
    const Voice& it = timeline.voices.at(voice);
    if (seam.join >= timeline.joins.size()) {
        return sideByTime(it, seam.at, timeline.rate);
    }
    const Join& join = timeline.joins[seam.join];
    if (join.kind == Join::Kind::trackSwitch) {
        return sideOfTrack(join, timeline, it);
    }
    const std::size_t own = join.kind == Join::Kind::soundStep ? voice : it.play;
    if (own != noIndex && own == join.to) {
        return SeamSide::incoming;
    }
    if (join.kind == Join::Kind::stinger) {
        return SeamSide::both;
    }
    if (own != noIndex && own == join.from) {
        return SeamSide::outgoing;
    }
    if (it.play < timeline.plays.size()) {
        const SegmentPlay& play = timeline.plays[it.play];
        return play.active.begin < seam.at || play.isOutgoing() ? SeamSide::outgoing
                                                                : SeamSide::incoming;
    }
    return sideByTime(it, seam.at, timeline.rate);
}

} // namespace segue
