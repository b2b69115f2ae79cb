#include "check/cures/remedies.hpp"
#include "check/music/segment_view.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace segue {
namespace {

/// A clip whose own edge is where the fault is.
struct ClipAtFault {
    Edit::Object object;
    const Clip* clip = nullptr;
    bool starts = false;
};

std::vector<ClipAtFault> clipsAtFault(const RemedyList& remedies) {
    const SeamWindow& window = remedies.window;
    const auto isThere = [&](FramePos edge) {
        return std::abs((edge - remedies.seam.at - remedies.fault.offset).count) <=
               window.frames(1).count;
    };
    std::vector<ClipAtFault> clips;
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        const Voice& voice = window.timeline.voices[index];
        const auto* track = remedies.score.nodes.at(voice.node).as<Track>();
        const bool starts = window.parts[index].ownStart && isThere(voice.span.begin);
        const bool stops = window.parts[index].ownStop && isThere(voice.span.end);
        if (track != nullptr && voice.clip != nullptr && !voice.clip->isMidi && (starts || stops)) {
            const auto clip = voice.clip - track->subTracks.at(voice.subTrack).clips.data();
            clips.push_back(
                {{voice.node, Edit::Part::clip, static_cast<std::size_t>(clip), voice.subTrack},
                 voice.clip,
                 starts});
        }
    }
    return clips;
}

/// A clip that was trimmed to the exit cue has its tail in the rest of its file.
void untrimClips(RemedyList& remedies, std::span<const ClipAtFault> clips) {
    std::vector<Edit> edits;
    for (const ClipAtFault& each : clips) {
        const MediaInfo& info = remedies.media.info(remedies.score.media.at(each.clip->media));
        const Milliseconds whole = toMilliseconds(info.length, info.rate);
        if (!each.starts && whole > each.clip->end + Milliseconds{10}) {
            edits.push_back(remedies.edit(each.object, Edit::Field::trimEnd, whole));
        }
    }
    remedies.add("let the clips that end there play to the end of their files, as post-exit",
                 {edits});
}

void fadeClips(RemedyList& remedies, std::span<const ClipAtFault> clips, Milliseconds out,
               Milliseconds in) {
    using enum Edit::Field;
    std::vector<Edit> edits;
    std::set<std::string> phrases;
    for (const ClipAtFault& each : clips) {
        if (const Milliseconds length = each.starts ? in : out; length.count > 0) {
            edits.push_back(
                remedies.edit(each.object, each.starts ? fadeInTime : fadeOutTime, length));
            edits.push_back(remedies.edit(each.object, each.starts ? fadeInCurve : fadeOutCurve,
                                          CurveShape::linear));
            phrases.insert(fmt::format(
                fmt::runtime(each.starts ? "a fade-in on each clip that starts there, of {:g} ms"
                                         : "a fade-out on each clip that ends there, of {:g} ms"),
                length.count));
        }
    }
    remedies.add(fmt::format("put {}", fmt::join(phrases, " and ")), {edits});
}

std::string movement(Milliseconds by) {
    return fmt::format("{:.2f} ms {}", std::abs(by.count), by.count < 0 ? "earlier" : "later");
}

void moveCue(RemedyList& remedies, const Node& node, Edit::Part cue, Milliseconds by) {
    const bool isExit = cue == Edit::Part::exitCue;
    const Segment& segment = *node.as<Segment>();
    const Milliseconds to = (isExit ? segment.exit : segment.entry) + by;
    // A cue that is further off was put there to leave a pause.
    if (by.count != 0 && std::abs(by.count) <= (segment.exit - segment.entry).count / 2) {
        remedies.add(fmt::format("move the {} cue of {} {}, to {:.5f} s", isExit ? "exit" : "entry",
                                 node.identity.name, movement(by), to.seconds()),
                     {{remedies.edit({node.identity.id, cue}, Edit::Field::time, to)}});
    }
}

void closeGapBefore(RemedyList& remedies, const Node& node, Milliseconds by) {
    const std::vector<PlacedClip> clips = clipsOf(remedies.score, remedies.media, node);
    const Milliseconds exit = node.as<Segment>()->exit;
    std::vector<Edit> longer;
    Milliseconds end;
    for (const PlacedClip& placed : clips) {
        end = placed.end() < exit ? std::max(end, placed.end()) : end;
        if (placed.end() < exit && placed.end() > exit + by - Milliseconds{5} &&
            placed.fileEnd() > exit - Milliseconds{0.05}) {
            longer.push_back(remedies.edit(placed.object, Edit::Field::trimEnd, placed.fileLength));
        }
    }
    remedies.add(
        fmt::format("let the clips of {} play to the end of their files", node.identity.name),
        {longer});
    // A long gap is most likely whole bars too many.
    const double bar = node.clock.value.bar().count;
    if (-by.count > bar / 2 && isOnGrid(exit - node.as<Segment>()->entry, {bar})) {
        moveCue(remedies, node, Edit::Part::exitCue, {-std::ceil(-by.count / bar - 0.1) * bar});
    }
    // Most often the cue lies past the clips, whose end is known exactly.
    moveCue(remedies, node, Edit::Part::exitCue,
            std::abs((end - exit - by).count) < 2 ? end - exit : by);
}

void closeGapAfter(RemedyList& remedies, const Node& node, Milliseconds by) {
    std::vector<Edit> edits;
    for (const PlacedClip& placed : clipsOf(remedies.score, remedies.media, node)) {
        addEdits(edits, shiftClip(remedies.score, placed, by * -1));
    }
    remedies.add(fmt::format("move the clips of {} {}", node.identity.name, movement(by * -1)),
                 {edits});
    moveCue(remedies, node, Edit::Part::entryCue, by);
}

} // namespace

void addSegmentRemedies(RemedyList& remedies) {
    const Seam& seam = remedies.seam;
    if (remedies.fault.kind != DiagnosticKind::gap) {
        const std::vector<ClipAtFault> clips = clipsAtFault(remedies);
        if (seam.isBetweenSegments()) {
            untrimClips(remedies, clips);
        }
        for (const auto& [out, in] :
             {std::pair{3.0, 0.0}, {10, 0}, {0, 1}, {3, 3}, {10, 10}, {100, 0}}) {
            fadeClips(remedies, clips, {out}, {in});
        }
    } else if (seam.isBetweenSegments()) {
        const auto [before, after] = remedies.gapReach();
        if (remedies.fault.culprit.side == SeamSide::incoming) {
            closeGapAfter(remedies, remedies.score.nodes.at(seam.to), after);
        } else if (seam.isInPlaylist() || seam.kind == Seam::Kind::bridgeOut ||
                   seam.position.region == Position::Region::exitCue) {
            closeGapBefore(remedies, remedies.score.nodes.at(seam.from), before);
        }
    }
}

} // namespace segue
