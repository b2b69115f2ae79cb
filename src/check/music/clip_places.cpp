#include "check/music/segment_view.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

Milliseconds firstStartOf(std::span<const PlacedClip> clips) {
    return std::ranges::min(clips, {}, &PlacedClip::start).start();
}

void reportLateClips(Inspection& inspection, const SegmentView& segment, const Node& object,
                     std::span<const PlacedClip> clips) {
    const Milliseconds by = firstStartOf(clips) - segment.cues.entry;
    const bool isAll = &object == &segment.node;
    Finding finding{
        {.severity = isAll ? Severity::error : Severity::warning,
         .kind = DiagnosticKind::misplacedClip,
         .message = fmt::format("{} of {} {} {} the exit cue, so {} between the cues",
                                clips.size() > 1 ? "the clips" : "the clip", object.identity.name,
                                clips.size() > 1 ? "start" : "starts",
                                by - segment.length() < Milliseconds{5} ? "on" : "after",
                                isAll ? "nothing plays" : "that track is silent"),
         .cure = fmt::format("move {} {} earlier, to the entry cue",
                             clips.size() > 1 ? "them" : "it", spoken(by))}};
    finding.measurement = fmt::format("{} with no clip", spoken(segment.length()));
    finding.size = by;
    finding.weight = isAll ? 60 : 20;
    for (const PlacedClip& placed : clips) {
        finding.edits.push_back(makeEdit(inspection.score, placed.object, Edit::Field::playAt,
                                         placed.clip->playAt - by));
    }
    Cause& cause = reportInSegment(inspection, segment, object, "clips", std::move(finding));
    if (isAll) {
        cause.explains = [id = object.identity.id](const Seam& seam, const Fault& fault) {
            return fault.kind == DiagnosticKind::gap && (seam.from == id || seam.to == id);
        };
    }
}

/// A new segment's exit cue stays where it is when a longer clip is dropped in later.
bool judgeExitInsideClips(Inspection& inspection, const SegmentView& segment) {
    const Milliseconds end = std::ranges::max(segment.clips, {}, &PlacedClip::end).end();
    const Milliseconds exit = segment.cues.exit;
    const Milliseconds late = exit + (end - exit) * 0.5;
    const double between = segment.sound.meanPower(segment.cues.entry, exit);
    // A bell may ring for many times its segment's length, but not as loudly as it was struck.
    if (!segment.isFollowed || end - exit < std::max(segment.length() * 4, fromSeconds(10)) ||
        between <= 0 || segment.sound.meanPower(late, end) < between / 4) {
        return false;
    }
    Finding finding{{.severity = Severity::warning,
                     .kind = DiagnosticKind::misplacedClip,
                     .message = fmt::format(
                         "most of {} lies after its exit cue, and plays on over what follows",
                         segment.node.identity.name),
                     .cure = "move the exit cue to the end of the music's last bar"}};
    finding.property = "Exit Cue";
    finding.value = describe(Edit::Value(exit));
    finding.measurement = fmt::format("{} between the cues, and {} after them",
                                      spoken(segment.length()), spoken(end - exit));
    finding.weight = 20;
    reportInSegment(inspection, segment, segment.node, "cues", std::move(finding));
    return true;
}

} // namespace

bool judgeClipPlaces(Inspection& inspection, const SegmentView& segment) {
    // With both cues in one place, all of a stinger or a transition segment is meant to lie
    // outside.
    if (segment.length().count < 1) {
        return true;
    }
    const auto liesOutside = [&](std::span<const PlacedClip> clips) {
        return firstStartOf(clips) > segment.cues.exit - Milliseconds{1};
    };
    if (liesOutside(segment.clips)) {
        reportLateClips(inspection, segment, segment.node, segment.clips);
        return true;
    }
    for (std::span rest = segment.clips; !rest.empty();) {
        const auto clips =
            rest.first(std::ranges::count(rest, rest.front().track, &PlacedClip::track));
        rest = rest.subspan(clips.size());
        // A shorter one is a tail that was given a track of its own.
        const Milliseconds length =
            std::ranges::max(clips, {}, &PlacedClip::end).end() - firstStartOf(clips);
        if (liesOutside(clips) && length >= segment.length() * 0.99 &&
            segment.length() >= fromSeconds(6)) {
            reportLateClips(inspection, segment, *clips.front().track, clips);
        }
    }
    return judgeExitInsideClips(inspection, segment);
}

} // namespace segue
