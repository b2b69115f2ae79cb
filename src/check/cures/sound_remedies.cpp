#include "check/cures/remedies.hpp"
#include "check/music/sound_loops.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

class SoundEditor {
public:
    SoundEditor(RemedyList& remedies, const Node& sound)
        : remedies_(remedies), sound_(sound),
          source_{sound.identity.id, Edit::Part::media, sound.as<Sound>()->media.value_or(0)},
          media_(remedies.score.media.at(source_.index)), info_(remedies.media.info(media_)) {}

    bool isFile() const { return std::holds_alternative<MediaFile>(media_.content); }

    void mendLoop() {
        if (remedies_.fault.kind == DiagnosticKind::gap) {
            const auto [before, after] = remedies_.gapReach();
            // The edges of a gap are often smeared or faded, so more may have to go.
            for (const auto& [margin, crossfade] :
                 {std::pair{0.0, 0.0}, {0, 10}, {5, 10}, {50, 50}, {250, 250}}) {
                moveLoop(before - Milliseconds{margin}, after + Milliseconds{margin + crossfade},
                         {crossfade});
            }
            return;
        }
        // The filter starts from rest, so the two ends of a whole file no longer meet.
        remedies_.add("give it conversion settings that have Remove DC Offset off",
                      {{edit(Edit::Field::removeDcOffset, false)}});
        if (remedies_.fault.offset == Frames{}) {
            moveLoop(remedies_.bestMatch({25}), {}, {});
        }
        for (const double length : {10, 30, 250}) {
            moveLoop({}, {}, {length});
            // A crossfade needs audio ahead of the loop's start.
            moveLoop({}, {length}, {length});
        }
    }

    void mendEdge(bool isStart) {
        const std::string_view end = isStart ? "start" : "end";
        if (remedies_.fault.kind == DiagnosticKind::gap) {
            const auto [before, after] = remedies_.gapReach();
            const Milliseconds trimmed = media_.edits.trimBegin.value_or(Milliseconds{});
            const Milliseconds to =
                trimmed + (isStart ? after : toMilliseconds(info_.length, info_.rate) + before);
            remedies_.add(fmt::format("trim the {} of {} at {:.4f} s", end, sound_.identity.name,
                                      to.seconds()),
                          {{edit(isStart ? Edit::Field::trimBegin : Edit::Field::trimEnd, to)}});
            return;
        }
        for (const double length : {3, 10, 50}) {
            remedies_.add(fmt::format("fade the {} of {} over {:g} ms, in its source", end,
                                      sound_.identity.name, length),
                          {{edit(isStart ? Edit::Field::fadeInTime : Edit::Field::fadeOutTime,
                                 Milliseconds{length})}});
        }
    }

private:
    Edit edit(Edit::Field field, Edit::Value value) const {
        return remedies_.edit(source_, field, std::move(value));
    }

    void moveLoop(Milliseconds endBy, Milliseconds startBy, Milliseconds crossfade) {
        const FrameRange now = loopRegionOf(info_);
        const FrameRange loop{now.begin + toFrames(startBy, info_.rate),
                              now.end + toFrames(endBy, info_.rate)};
        if (loop.length().count < now.length().count / 2 || loop.end.index > info_.length.count ||
            (loop == now && crossfade.count == 0) ||
            toFrames(crossfade, info_.rate).count > loop.begin.index) {
            return;
        }
        std::string advice = loop == now ? "" : describeLoop(media_, info_.rate, loop);
        if (crossfade.count > 0) {
            advice += fmt::format("{} a {:g} ms crossfade",
                                  advice.empty() ? "give the loop" : ", with", crossfade.count);
        }
        remedies_.add(advice, {setLoopPoints(remedies_.score, sound_, info_.rate, loop),
                               {edit(Edit::Field::loopCrossfade,
                                     std::max(media_.edits.loopCrossfade.length, crossfade))}});
    }

    RemedyList& remedies_;
    const Node& sound_;
    Edit::Object source_;
    const MediaSource& media_;
    const MediaInfo& info_;
};

} // namespace

void addSoundRemedies(RemedyList& remedies) {
    const Seam& seam = remedies.seam;
    for (const SeamSide side : {SeamSide::outgoing, SeamSide::incoming}) {
        const bool isStart = side == SeamSide::incoming;
        SoundEditor editor(remedies, remedies.score.nodes.at(isStart ? seam.to : seam.from));
        if (seam.kind == Seam::Kind::soundLoop && isStart && editor.isFile()) {
            editor.mendLoop();
        } else if (seam.kind == Seam::Kind::soundStep && editor.isFile() &&
                   (remedies.fault.culprit.side == side ||
                    remedies.fault.culprit.side == SeamSide::both)) {
            editor.mendEdge(isStart);
        }
    }
}

} // namespace segue
