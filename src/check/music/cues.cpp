// A segment's cues against its bars, its clips and the beats of its audio.

#include "check/music/segment_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// Players are less exact than this.
constexpr Milliseconds leastSlip{5};

class CueJudge {
public:
    CueJudge(Inspection& inspection, const SegmentView& segment)
        : inspection_(inspection), segment_(segment), entry_(segment.cues.entry),
          exit_(segment.cues.exit), beat_(segment.clock().beat()), bar_(segment.clock().bar()) {}

    bool judge() {
        const Milliseconds length = segment_.length();
        const Milliseconds offBar = offGrid(length, bar_);
        const Milliseconds offBeat = offGrid(length, beat_);
        if (size(offBeat) >= leastSlip) {
            // A pickup or an odd metre may end on half a beat.
            const bool isHalfBeat = size(offGrid(length, beat_ * 0.5)) < leastSlip;
            return length > beat_ * 0.5 && !isHalfBeat && judgePartOfBeat(offBeat, offBar);
        }
        if (size(offBar) >= leastSlip) {
            return size(offBar) < beat_ * 1.5 && length > bar_ * 1.5 && judgeWholeBeat(offBar);
        }
        return judgeDownbeat();
    }

private:
    static Milliseconds size(Milliseconds time) { return {std::abs(time.count)}; }

    bool anyClip(const auto& holds) const { return std::ranges::any_of(segment_.clips, holds); }

    /// Stems are bounced from a bar line, so the start of a file is on the music's grid.
    bool isAnchored(Milliseconds cue, Milliseconds step) const {
        return anyClip(
            [&](const PlacedClip& placed) { return isOnGrid(cue - placed.clip->playAt, step); });
    }

    /// Whether a clip or a file ends a whole number of steps from the cue.
    bool endsOnGridOf(Milliseconds cue, Milliseconds step) const {
        return anyClip([&](const PlacedClip& placed) {
            return isOnGrid(placed.end() - cue, step) ||
                   (placed.fileLength.count > 0 && isOnGrid(placed.fileEnd() - cue, step));
        });
    }

    /// As Wwise leaves it on import, when nobody has thought about bars.
    bool exitsAtEndOfFile() const {
        return anyClip(
            [&](const PlacedClip& placed) { return size(placed.fileEnd() - exit_) < leastSlip; });
    }

    std::optional<int> downbeat(int beatsPerBar) const {
        return downbeatOf(segment_.sound, entry_, exit_, beat_, beatsPerBar);
    }

    bool judgePartOfBeat(Milliseconds slip, Milliseconds offBar) {
        bool isEntry = isAnchored(exit_, beat_ * 0.5);
        if (isEntry == isAnchored(entry_, beat_ * 0.5)) {
            const std::optional<GridFit> fit = fitToGrid(segment_.onsets, beat_);
            isEntry = fit && fit->share >= 0.6 && size(fit->lateness - slip) < size(fit->lateness);
        }
        const bool isSmall = size(slip) <= std::max(beat_ * (1.0 / 3), Milliseconds{125});
        const bool isNearBar = size(offBar) <= beat_ * (exitsAtEndOfFile() ? 0.125 : 1.0 / 3);
        const bool isSure = segment_.keepsToTempo() || (segment_.hasTempo() && isNearBar) ||
                            (isSmall && endsOnGridOf(isEntry ? exit_ : entry_, beat_));
        if (!isSure && !segment_.loops) {
            return false;
        }
        // Audio that keeps to another tempo has no business with this grid.
        report(isEntry, slip, isSure && (!segment_.pulse || segment_.keepsToTempo()));
        return true;
    }

    bool judgeWholeBeat(Milliseconds slip) {
        const int beatsPerBar = segment_.clock().beatsPerBar;
        const std::optional<int> first = downbeat(beatsPerBar);
        const bool isEntry =
            first ? *first != 0 : isAnchored(exit_, bar_) && !isAnchored(entry_, bar_);
        const Milliseconds good = isEntry ? exit_ : entry_;
        const bool playsOn = slip.count < 0 && !isEntry &&
                             segment_.sound.meanPower(exit_, exit_ + beat_) >
                                 segment_.sound.meanPower(entry_, exit_) / 3;
        // Wwise has one time signature for a segment, and many projects leave it at 4/4.
        const bool isOtherMetre = !first && (exitsAtEndOfFile() && !isEntry);
        const bool isSure =
            !isOtherMetre && (first || ((segment_.hasTempo() || segment_.keepsToTempo()) &&
                                        (playsOn || endsOnGridOf(good, bar_))));
        report(isEntry, slip, isSure);
        return isSure;
    }

    /// Whole bars that start on another beat than the audio's bars do.
    bool judgeDownbeat() {
        const int beatsPerBar = segment_.clock().beatsPerBar;
        const int first = isAnchored(entry_, bar_) ? 0 : downbeat(beatsPerBar).value_or(0);
        const Milliseconds by = offGrid(beat_ * first, bar_);
        // Chords may come ahead of the beat, so the files have to say the same.
        if (first == 0 || !isAnchored(entry_ + by, bar_) || (entry_ + by).count < -1) {
            return false;
        }
        Finding finding{
            {.severity = Severity::warning,
             .kind = DiagnosticKind::grid,
             .message = fmt::format("the cues of {} lie on beat {} of the audio's bars",
                                    segment_.node.identity.name, beatsPerBar - first + 1),
             .cure = fmt::format("move the entry cue and the exit cue {} {}", spoken(size(by)),
                                 by.count < 0 ? "earlier" : "later")}};
        finding.measurement =
            fmt::format("the harmony changes {} after the entry cue, and then with each bar",
                        spoken(beat_ * first));
        finding.size = size(by);
        finding.weight = 20;
        finding.edits = {moveCue(Edit::Part::entryCue, std::max(entry_ + by, Milliseconds{})),
                         moveCue(Edit::Part::exitCue, exit_ + by)};
        reportInSegment(inspection_, segment_, segment_.node, "cues", std::move(finding));
        return true;
    }

    Edit moveCue(Edit::Part cue, Milliseconds to) const {
        return makeEdit(inspection_.score, {segment_.node.identity.id, cue}, Edit::Field::time, to);
    }

    /// With the clips that were trimmed to end on it.
    std::vector<Edit> moveExit(Milliseconds by) const {
        std::vector edits{moveCue(Edit::Part::exitCue, exit_ + by)};
        for (const PlacedClip& placed : segment_.clips) {
            if (size(placed.end() - exit_).count < 0.05 &&
                placed.end() + by <= placed.fileEnd() + Milliseconds{0.05}) {
                edits.push_back(makeEdit(inspection_.score, placed.object, Edit::Field::trimEnd,
                                         placed.clip->end + by));
            }
        }
        return edits;
    }

    /// `slip` is by how much the segment is too long.
    void report(bool isEntry, Milliseconds slip, bool isSure) {
        isEntry = isEntry && (entry_ + slip).count > -1;
        const Milliseconds meant = segment_.length() - slip;
        const bool isBars = isOnGrid(meant, bar_);
        const Milliseconds to = isEntry ? std::max(entry_ + slip, Milliseconds{}) : exit_ - slip;
        const std::string amount = isOnGrid(slip, beat_) ? "one beat" : spoken(size(slip));
        const bool isScene = !inspection_.score.layers.empty();
        const std::string cue = isScene   ? (isEntry ? "start" : "end")
                                : isEntry ? "entry cue"
                                          : "exit cue";
        const bool isLate = (slip.count > 0) != isEntry;
        Finding finding{{.severity = isSure ? Severity::warning : Severity::note,
                         .kind = DiagnosticKind::grid,
                         .message = fmt::format(
                             "the {} of {} is {} {} the {}", cue, segment_.node.identity.name,
                             amount, isLate ? "after" : "before", isBars ? "bar line" : "beat"),
                         .cure = fmt::format("move the {} of {} {:.2f} ms {}, to {:.5f} s", cue,
                                             segment_.node.identity.name, size(slip).count,
                                             isLate ? "earlier" : "later", to.seconds())}};
        finding.measurement = fmt::format(
            "{:.3f} beats at {:g} BPM: {:.1f} ms too {}", segment_.length().count / beat_.count,
            segment_.clock().tempo, size(slip).count, slip.count > 0 ? "long" : "short");
        finding.size = size(slip);
        finding.weight = std::min(2 * powerToDecibels(size(slip).count / leastSlip.count), 25.0);
        finding.symptoms = {{stableId(fmt::format("grid/object/{}", segment_.node.identity.id)),
                             DiagnosticKind::grid, Severity::note, size(offGrid(slip, beat_))}};
        if (isSure) {
            finding.edits =
                isEntry ? std::vector{moveCue(Edit::Part::entryCue, to)} : moveExit(slip * -1);
        } else {
            finding.message =
                fmt::format("the length of {} is off the beat grid", segment_.node.identity.name);
            finding.cure =
                isScene ? "correct its tempo, or give its bars"
                        : "set its tempo and time signature, or move its exit cue onto a bar line";
        }
        reportInSegment(inspection_, segment_, segment_.node, "cues", std::move(finding));
    }

    Inspection& inspection_;
    const SegmentView& segment_;
    Milliseconds entry_;
    Milliseconds exit_;
    Milliseconds beat_;
    Milliseconds bar_;
};

} // namespace

bool judgeCues(Inspection& inspection, const SegmentView& segment) {
    // A scene's intro has no pre-entry to keep its pickup in, and its tempo is optional.
    const bool isScene = !inspection.score.layers.empty();
    const bool isTimed =
        !isScene || (segment.loops && segment.node.clock.owner == segment.node.parent);
    return segment.isFollowed && isTimed && CueJudge(inspection, segment).judge();
}

} // namespace segue
