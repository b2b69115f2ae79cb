#include "check/judges/judges.hpp"

#include "check/audio/hearing.hpp"

#include <fmt/format.h>

namespace segue {

/// A segment that is left at its exit cue, a little off its own beat grid.
std::optional<Fault> findOffGridLength(const PlayedSeam& played) {
    const Seam& seam = played.seam;
    const bool loops = seam.kind == Seam::Kind::loopWrap;
    const Node* node = played.score.node(seam.from);
    const Segment* segment = node != nullptr ? node->as<Segment>() : nullptr;
    if (segment == nullptr || (!loops && seam.kind != Seam::Kind::playlistStep)) {
        return std::nullopt;
    }
    const Clock& clock = node->clock.value;
    const double beat = clock.beat().count;
    const double length = (segment->exit - segment->entry).count;
    const double offBeat = std::remainder(length, beat);
    // Players are less exact than 5 ms. A pickup or an odd metre may end on half a beat.
    if (!(length > beat / 2) || !(std::abs(std::remainder(length, beat / 2)) >= 5)) {
        return std::nullopt;
    }
    // Far off the grid, it is more likely that nobody set the tempo than that a cue slipped.
    const bool nearBar = std::abs(std::remainder(length, clock.bar().count)) <= beat / 4;
    const bool nearBeat = std::abs(offBeat) <= beat / 8 && clock.tempo != Clock{}.tempo;
    if (!nearBar && !nearBeat && !loops) {
        return std::nullopt;
    }
    return Fault{.kind = DiagnosticKind::grid,
                 .severity = nearBar || nearBeat ? Severity::warning : Severity::note,
                 .audibility = std::min(powerToDecibels(std::abs(offBeat) / 5), 10.0),
                 .amount = Milliseconds{offBeat},
                 .message = "the length is off the beat grid",
                 .measurement =
                     fmt::format("{:.3f} beats at {:g} BPM: {:.1f} ms too {}", length / beat,
                                 clock.tempo, std::abs(offBeat), offBeat > 0 ? "long" : "short"),
                 .blame = SeamSide::outgoing};
}

} // namespace segue
