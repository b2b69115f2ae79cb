#include "check/judges/judges.hpp"

namespace segue {

std::optional<Fault> hearGap(SeamMix& mix) {
    const bool betweenClips = mix.window.kind == Seam::Kind::clipEdge;
    if (!mix.window.continuous && !betweenClips) {
        return std::nullopt;
    }
    const Rests rests =
        mix.window.kind == Seam::Kind::soundLoop ? Rests::unexpected : Rests::expected;
    const auto judge = [&](Excerpt& audio) { return judgeGap(audio, rests); };
    std::optional<Fault> fault = judge(mix.dry);
    if (fault && mix.ringing) {
        fault = judge(*mix.ringing);
    }
    if (!fault && rests == Rests::unexpected) {
        return judgeDip(mix.dry);
    }
    if (!fault || mix.isWritten(*fault, judge, Milliseconds{2})) {
        return std::nullopt;
    }
    // Clips that lie well apart were laid out so.
    if (betweenClips && (fault->length().count > 100 || fault->severity == Severity::note)) {
        return std::nullopt;
    }
    if (fault->severity == Severity::warning && mix.isFaded({100})) {
        fault->severity = Severity::note;
    }
    if (const Milliseconds shortest = shortestHeardGap(mix.dry, *fault);
        fault->length() < shortest) {
        fault->severity = Severity::note;
        fault->message = "a gap too short to hear between unlike sounds";
        fault->audibility = 0;
    } else if (fault->length() < shortest * 2) {
        fault->severity = std::min(fault->severity, Severity::warning);
    }
    return fault;
}

} // namespace segue
