#include "check/window/culprit.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

bool anyVoiceOn(const SeamWindow& window, SeamSide side, const auto& holds) {
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        if (window.parts[index].meets && window.parts[index].side == side &&
            holds(window.timeline.voices[index], window.parts[index])) {
            return true;
        }
    }
    return false;
}

/// Whether the rule stops or starts one of the side's clips within `range`, away from its own edge.
bool isCutByRule(const SeamWindow& window, SeamSide side, FrameRange range) {
    return anyVoiceOn(window, side, [&](const Voice& voice, const SeamWindow::Part& part) {
        return side == SeamSide::outgoing ? !part.ownStop && range.contains(voice.span.end)
                                          : !part.ownStart && range.contains(voice.span.begin);
    });
}

Culprit culpritOfGap(const Fault& gap, const SeamWindow& window) {
    const FrameRange hole{window.at + gap.offset,
                          window.at + gap.offset + window.frames(gap.length().count)};
    const bool isBefore = window.at - hole.begin >= hole.end - window.at;
    const SeamSide side = isBefore ? SeamSide::outgoing : SeamSide::incoming;
    const FrameRange half = intersection(hole, isBefore ? FrameRange{hole.begin, window.at}
                                                        : FrameRange{window.at, hole.end});
    const FramePos middle = half.begin + Frames{half.length().count / 2};
    const bool isFaded =
        anyVoiceOn(window, side, [&](const Voice& voice, const SeamWindow::Part& part) {
            return !(isBefore ? part.ownStop : part.ownStart) &&
                   std::ranges::any_of(voice.fades,
                                       [&](const Fade& fade) { return fade.gainAt(middle) < 0.3; });
        });
    const Frames near = window.frames(2);
    if (isFaded || isCutByRule(window, side,
                               {half.begin + (isBefore ? -near : near),
                                half.end + (isBefore ? -near : near)})) {
        return {Culprit::Kind::rule, side};
    }
    const bool hasClip = anyVoiceOn(window, side, [&](const Voice& voice, const SeamWindow::Part&) {
        return voice.span.contains(
            std::clamp(middle, window.range.begin, window.range.end - Frames{1}));
    });
    return {hasClip || window.kind > Seam::Kind::end ? Culprit::Kind::audio : Culprit::Kind::cue,
            side};
}

} // namespace

Culprit culpritOf(const Fault& fault, const SeamWindow& window) {
    if (fault.kind == DiagnosticKind::gap) {
        return culpritOfGap(fault, window);
    }
    if (fault.kind != DiagnosticKind::click && fault.kind != DiagnosticKind::tail) {
        return fault.culprit;
    }
    // A fade that is too short to hide a cut ends this long after it.
    const FrameRange around{window.at + fault.offset - window.frames(5),
                            window.at + fault.offset + window.frames(50)};
    for (const SeamSide side : {SeamSide::outgoing, SeamSide::incoming}) {
        const bool mayBeIt = fault.blame != SeamSide::incoming || side == SeamSide::incoming;
        if (mayBeIt && (window.kind <= Seam::Kind::end || window.kind == Seam::Kind::trackSwitch) &&
            isCutByRule(window, side, around)) {
            return {Culprit::Kind::rule, side};
        }
    }
    return {Culprit::Kind::audio, fault.blame};
}

} // namespace segue
