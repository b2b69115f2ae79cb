#include "check/seam_judge.hpp"

#include "check/judges/judges.hpp"
#include "check/markers.hpp"

#include <algorithm>
#include <utility>

namespace segue {
namespace {

/// Where the seam lies in a timeline in which its cue or its loop point may have moved.
std::optional<FramePos> relocate(const Seam& seam, const Timeline& timeline, MediaCatalog& media) {
    if (seam.join != noIndex) {
        if (seam.join >= timeline.joins.size()) {
            return std::nullopt;
        }
        const Join& join = timeline.joins[seam.join];
        const auto segmentOf = [&](std::size_t play) {
            return play < timeline.plays.size() ? timeline.plays[play].segment : nothing;
        };
        const bool isSame =
            seam.kind == Seam::Kind::soundStep
                ? join.kind == Join::Kind::soundStep
                : segmentOf(join.from) == seam.from && segmentOf(join.to) == seam.to;
        return isSame ? std::optional(join.at) : std::nullopt;
    }
    if (seam.kind != Seam::Kind::soundLoop) {
        return seam.voice < timeline.voices.size() ? std::optional(seam.at) : std::nullopt;
    }
    if (seam.voice >= timeline.voices.size() || !timeline.voices[seam.voice].loop) {
        return std::nullopt;
    }
    const Voice& voice = timeline.voices[seam.voice];
    const auto frames = static_cast<double>((voice.loop->region.end - voice.sourceOffset).index);
    return voice.pace.frameOf(frames * timeline.rate.hertz / media.info(*voice.media).rate.hertz);
}

} // namespace

void SeamJudge::hear(const Score& score, Timeline timeline, JudgedSeam& judged) {
    const Seam& seam = judged.seam;
    std::vector<Fault> inTimeline = judgeTimeline({score, source_.media, seam, timeline});
    const SeamWindow window = windowOf(score, source_.media, seam, std::move(timeline));
    judged.missingMedia = missingIn(window, source_.media);
    if (!judged.missingMedia.empty()) {
        return;
    }
    auto [faults, fromEarlierCheck] =
        cache_.recall(window, [&] { return judgeMix(window, source_.media); });
    // The Timeline has the whole of a fault, of which the mix may show only a part.
    for (Fault& fault : inTimeline) {
        const auto part = std::ranges::find(faults, fault.kind, &Fault::kind);
        if (part != faults.end() && numberOf(part->amount) < 0.8 * numberOf(fault.amount)) {
            fault.severity = std::max(fault.severity, part->severity);
            faults.erase(part);
        }
        faults.push_back(std::move(fault));
    }
    tidyFaults(faults, seam.recipe.rate);
    judged.faults = std::move(faults);
    judged.cached = fromEarlierCheck;
}

void SeamJudge::judge(JudgedSeam& judged) {
    if (judged.seam.kind == Seam::Kind::marker) {
        const MediaSource& file = source_.score.media.at(0);
        if (isSilentFile(file, source_.media)) {
            judged.missingMedia = {file.name};
        }
        judged.faults = judgeMarker(source_, judged.seam);
        return;
    }
    Diagnostics diagnostics;
    hear(source_.score,
         playPastSeam(source_.score, source_.media, judged.seam, judgedReach, diagnostics), judged);
    for (Diagnostic& entry : diagnostics.all()) {
        if (entry.kind == DiagnosticKind::notRendered) {
            notRendered_.add(std::move(entry));
        }
    }
}

std::vector<Diagnostic> SeamJudge::notRendered() const {
    std::vector<Diagnostic> list = notRendered_.all();
    std::ranges::sort(
        list, {}, [](const Diagnostic& entry) { return std::tie(entry.object, entry.message); });
    return list;
}

std::optional<std::vector<Fault>> SeamJudge::judgeEdited(const Score& edited, Seam seam) {
    MediaStore& media = source_.media;
    Timeline timeline = playPastSeam(edited, media, seam, judgedReach);
    const std::optional<FramePos> at = relocate(seam, timeline, media);
    if (!at || *at >= never) {
        return std::nullopt;
    }
    if (std::exchange(seam.at, *at) < *at) {
        timeline = playPastSeam(edited, media, seam, judgedReach);
    }
    JudgedSeam judged{std::move(seam)};
    hear(edited, std::move(timeline), judged);
    return judged.missingMedia.empty() ? std::optional(std::move(judged.faults)) : std::nullopt;
}

} // namespace segue
