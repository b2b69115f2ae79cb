// A segment's stems against each other and against its grid.

#include "base/text.hpp"
#include "check/music/segment_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// Two attacks fuse up to about 20 ms apart (Hirsh 1959), and real stems lie that far behind the
/// beat where their sound takes time to speak.
constexpr double leastHeardLateness = 22;
/// A clip's place is exact, so less will do.
constexpr double leastMisplacement = 20;
/// Further off, it is part of the rhythm.
constexpr double mostLateness = 100;

struct LateStem {
    enum class Reason { placed, exported };

    const Node* track = nullptr;
    std::vector<PlacedClip> clips;
    Milliseconds by;
    Reason reason = Reason::placed;
};

class StemJudge {
public:
    StemJudge(Inspection& inspection, const SegmentView& segment)
        : inspection_(inspection), score_(inspection.score), segment_(segment),
          beat_(segment.clock().beat()) {}

    void judge() {
        std::vector<LateStem> late;
        std::size_t tracks = 0;
        for (std::span rest = segment_.clips; !rest.empty(); ++tracks) {
            const auto clips =
                rest.first(std::ranges::count(rest, rest.front().track, &PlacedClip::track));
            rest = rest.subspan(clips.size());
            std::optional<LateStem> stem = misplaced(clips);
            stem = stem ? stem : exportedLate(clips);
            if (stem) {
                late.push_back(std::move(*stem));
            } else if (clips.size() == 1) {
                judgeLength(clips.front());
            }
        }
        const auto isLikeFirst = [&](const LateStem& stem) {
            return std::abs((stem.by - late.front().by).count) < 8;
        };
        const std::optional<Milliseconds> ofAll = latenessOf(segment_.clips);
        if (late.size() > 1 && std::ranges::all_of(late, isLikeFirst) &&
            (late.size() == tracks || ofAll)) {
            reportAll(late.front());
            return;
        }
        for (const LateStem& stem : late) {
            if (tracks == 1 && cuesAreOff(stem.by)) {
                reportAll(stem);
            } else {
                report(stem, *stem.track);
            }
        }
    }

private:
    std::optional<GridFit> fitOf(std::span<const PlacedClip> clips) const {
        const AudioFeatures sound = soundOf(score_, inspection_.cache, clips);
        return fitToGrid(onsetsBetween(sound, segment_.cues.entry, segment_.cues.exit), beat_);
    }

    /// Of audio that has a clear beat and keeps off the grid.
    std::optional<Milliseconds> latenessOf(std::span<const PlacedClip> clips) const {
        const std::optional<GridFit> fit = fitOf(clips);
        const bool isOff =
            fit && fit->share >= 0.7 && fit->shareAsItIs <= 0.3 &&
            std::abs(fit->lateness.count) <= mostLateness &&
            std::abs(offGrid(fit->lateness, beat_ * 0.25).count) >= leastHeardLateness;
        return isOff ? std::optional(fit->lateness) : std::nullopt;
    }

    Milliseconds placementOf(const PlacedClip& placed) const {
        const Milliseconds from = placed.clip->playAt - segment_.cues.entry;
        const bool isOnBeat = isOnGrid(from, beat_ * 0.25) || isOnGrid(from, beat_ * (1.0 / 3));
        return isOnBeat ? Milliseconds{} : offGrid(from, beat_ * 0.5);
    }

    /// Clips that were dragged a little off the place that their siblings have or their length
    /// suggests.
    std::optional<LateStem> misplaced(std::span<const PlacedClip> clips) const {
        const auto first = std::ranges::find_if(clips, [&](const PlacedClip& placed) {
            const Milliseconds by = placementOf(placed);
            const auto isSibling = [&](const PlacedClip& other) {
                return other.track != placed.track &&
                       std::abs((placed.clip->playAt - by - other.clip->playAt).count) < 0.5;
            };
            const bool isCutToGrid =
                placed.fileLength >= beat_ * 2 && isOnGrid(placed.fileLength, beat_);
            return std::abs(by.count) >= leastMisplacement && std::abs(by.count) <= mostLateness &&
                   (isCutToGrid || std::ranges::any_of(segment_.clips, isSibling));
        });
        if (first == clips.end()) {
            return std::nullopt;
        }
        LateStem stem{first->track, {}, placementOf(*first)};
        std::ranges::copy_if(clips, std::back_inserter(stem.clips), [&](const PlacedClip& placed) {
            return std::abs((placementOf(placed) - stem.by).count) < 1;
        });
        const std::optional<GridFit> fit = fitOf(stem.clips);
        // With no beat to go by, an early clip is taken to make up for a slow attack.
        const bool isMeant =
            fit && fit->share >= 0.7
                ? std::abs(fit->lateness.count) <
                      std::abs(offGrid(fit->lateness - stem.by, beat_ * 0.25).count)
                : stem.by.count < 0;
        return isMeant ? std::nullopt : std::optional(stem);
    }

    std::optional<LateStem> exportedLate(std::span<const PlacedClip> clips) const {
        std::optional<Milliseconds> by = latenessOf(clips);
        const MediaSource& media = score_.media.at(clips.front().clip->media);
        const auto isOfPadding = [&](const Cause& cause) {
            return cause.finding.kind == DiagnosticKind::mp3Padding &&
                   cause.finding.value == media.name;
        };
        if (!by || clips.front().fileLength.count <= 0 ||
            std::ranges::any_of(inspection_.causes, isOfPadding)) {
            return std::nullopt;
        }
        const Milliseconds firstSound = clips.front().clip->playAt - segment_.cues.entry +
                                        toMilliseconds(inspection_.media.soundingRange(media).begin,
                                                       inspection_.media.info(media).rate);
        const Milliseconds more = offGrid(firstSound - *by, beat_ * 0.25);
        if (std::abs(more.count) < 8) {
            by = *by + more;
        } else if (by->count > 0 && fitOf(clips).value_or(GridFit{}).share < 0.85) {
            // A slow attack is late too, but it starts on time, and is less exact.
            return std::nullopt;
        }
        return LateStem{
            clips.front().track, {clips.begin(), clips.end()}, *by, LateStem::Reason::exported};
    }

    /// The cues are what was moved, if the clips still lie on the grid of the segment's ruler.
    bool cuesAreOff(Milliseconds by) const {
        return !isOnGrid(segment_.cues.entry, beat_ * 0.25) &&
               std::abs(offGrid(segment_.cues.entry + by, beat_ * 0.25).count) < 8;
    }

    static Finding lateFinding(std::string message, const LateStem& stem) {
        Finding finding{{.severity = Severity::warning,
                         .kind = DiagnosticKind::lateStem,
                         .message = std::move(message)}};
        finding.size = Milliseconds{std::abs(stem.by.count)};
        finding.weight = 2 * powerToDecibels(std::abs(stem.by.count) / 5);
        return finding;
    }

    static std::string lateWords(Milliseconds by) {
        return fmt::format("{:.0f} ms {}", std::abs(by.count), by.count > 0 ? "late" : "early");
    }

    void reportAll(LateStem stem) {
        stem.clips = segment_.clips;
        if (!cuesAreOff(stem.by)) {
            report(stem, segment_.node);
            return;
        }
        const Milliseconds by = stem.by - offGrid(segment_.cues.entry + stem.by, beat_ * 0.25);
        Finding finding = lateFinding(
            fmt::format("both cues of {} are {}", segment_.node.identity.name, lateWords(by * -1)),
            stem);
        finding.kind = DiagnosticKind::grid;
        finding.measurement = "against the beats of its clips";
        finding.cure = fmt::format("move the entry cue and the exit cue {:.2f} ms {}",
                                   std::abs(by.count), by.count < 0 ? "earlier" : "later");
        for (const auto& [cue, at] : {std::pair(Edit::Part::entryCue, segment_.cues.entry),
                                      {Edit::Part::exitCue, segment_.cues.exit}}) {
            finding.edits.push_back(
                makeEdit(score_, {segment_.node.identity.id, cue}, Edit::Field::time, at + by));
        }
        reportInSegment(inspection_, segment_, segment_.node, "cues", std::move(finding));
    }

    void report(const LateStem& stem, const Node& object) {
        const bool isPlaced = stem.reason == LateStem::Reason::placed;
        const std::string file = score_.media.at(stem.clips.front().clip->media).name;
        const std::string what =
            object.as<Segment>() ? "all of " + object.identity.name
            : isPlaced
                ? fmt::format("track {} of {}", object.identity.name, segment_.node.identity.name)
                : fmt::format("{} in {}", file, segment_.node.identity.name);
        Finding finding = lateFinding(fmt::format("{} is {}", what, lateWords(stem.by)), stem);
        finding.measurement = fmt::format("{} {} against the grid at {:g} BPM",
                                          isPlaced ? "its clips lie" : "its beats come",
                                          lateWords(stem.by), segment_.clock().tempo);
        finding.cure =
            fmt::format("move its {} {:.1f} ms {}{}", stem.clips.size() > 1 ? "clips" : "clip",
                        std::abs(stem.by.count), stem.by.count > 0 ? "earlier" : "later",
                        isPlaced ? "" : ", or export it again");
        for (const PlacedClip& placed : stem.clips) {
            addEdits(finding.edits, shiftClip(score_, placed, stem.by * -1));
        }
        reportInSegment(inspection_, segment_, object, "late", std::move(finding));
    }

    /// A stem that plays throughout, and whose file ends whole bars before its siblings' music
    /// does.
    void judgeLength(const PlacedClip& placed) {
        const Milliseconds bar = segment_.clock().bar();
        const Milliseconds lack = segment_.cues.exit - placed.end();
        const auto reachesExit = [&](const PlacedClip& other) {
            return other.end() > segment_.cues.exit - Milliseconds{2};
        };
        if (placed.fileLength.count <= 0 || std::abs((placed.fileEnd() - placed.end()).count) > 2 ||
            lack < bar * 0.5 || !isOnGrid(lack, bar) || lack > segment_.length() * 0.26 ||
            placed.start() > segment_.cues.entry + Milliseconds{2} ||
            2 * std::ranges::count_if(segment_.clips, reachesExit) < std::ssize(segment_.clips)) {
            return;
        }
        const AudioFeatures sound = soundOf(score_, inspection_.cache, {&placed, 1});
        const double usual = sound.meanPower(segment_.cues.entry, placed.end());
        // A part that rests for a bar elsewhere, or that dies away, was written so.
        for (Milliseconds at = segment_.cues.entry; at < placed.end() - beat_;
             at = at + std::max(bar, Milliseconds{100})) {
            if (sound.meanPower(at, at + bar) < usual / 30) {
                return;
            }
        }
        if (usual <= 0 || sound.meanPower(placed.end() - beat_, placed.end()) < usual / 10) {
            return;
        }
        const auto bars = static_cast<std::size_t>(std::lround(lack.count / bar.count));
        const std::string file = score_.media.at(placed.clip->media).name;
        Finding finding{{.severity = Severity::warning,
                         .kind = DiagnosticKind::shortStem,
                         .message = fmt::format("{} is {} shorter than the other stems of {}", file,
                                                counted(bars, "bar"), segment_.node.identity.name),
                         .cure = "export it again to the end of the last bar; if it is meant to "
                                 "drop out, accept this finding"}};
        finding.property = "audio file";
        finding.value = fmt::format("{}, {} long", file, spoken(placed.fileLength));
        finding.measurement =
            fmt::format("it stops at full strength, {} before the exit cue", spoken(lack));
        finding.size = lack;
        finding.weight = 15;
        reportInSegment(inspection_, segment_, *placed.track, "short", std::move(finding))
            .explains = [track = placed.track->identity.id](const Seam& seam, const Fault&) {
            return seam.kind == Seam::Kind::clipEdge && seam.owner == track;
        };
    }

    Inspection& inspection_;
    const Score& score_;
    const SegmentView& segment_;
    Milliseconds beat_;
};

} // namespace

std::vector<Edit> shiftClip(const Score& score, const PlacedClip& placed, Milliseconds by) {
    std::vector edits{
        makeEdit(score, placed.object, Edit::Field::playAt, placed.clip->playAt + by)};
    if (const Milliseconds start = placed.start() + by; start.count < -1e-6) {
        edits.push_back(
            makeEdit(score, placed.object, Edit::Field::trimBegin, placed.clip->begin - start));
    }
    return edits;
}

void judgeStems(Inspection& inspection, const SegmentView& segment) {
    if (inspection.score.layers.empty()) {
        StemJudge(inspection, segment).judge();
    }
}

} // namespace segue
