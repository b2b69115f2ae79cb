#include "check/seam_judge.hpp"

#include "check/judges/judges.hpp"
#include "check/markers.hpp"
#include "check/voices/judge_window.hpp"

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

SeamJudge::Faults SeamJudge::faultsIn(const Score& score, const Seam& seam,
                                      const SeamWindow& window) {
    const std::uint64_t fingerprint = cache_.fingerprinter.of(window);
    Faults faults;
    if (const std::optional<CacheFile::Hit> hit = cache_.verdicts.find(fingerprint)) {
        faults = {unpack<std::vector<Fault>>(hit->bytes), hit->fromEarlierCheck};
    } else {
        faults.list = judgeWindow(window, source_.media);
        const auto cannotPlay = [&](const Voice& voice) {
            return voice.media != nullptr && source_.media.info(*voice.media).problem;
        };
        // A file that could not be read, or decoded, may be whole the next time.
        if (source_.media.lateProblems().empty() &&
            std::ranges::none_of(window.timeline.voices, cannotPlay)) {
            cache_.verdicts.add(fingerprint, pack(faults.list));
        }
    }
    if (std::optional<Fault> grid = judgeGrid(score, seam)) {
        faults.list.push_back(std::move(*grid));
        tidyFaults(faults.list, seam.recipe.rate);
    }
    return faults;
}

void SeamJudge::judge(JudgedSeam& judged) {
    const Seam& seam = judged.seam;
    if (seam.kind == Seam::Kind::marker) {
        judged.faults = judgeMarker(source_, seam);
        return;
    }
    bool isNew = false;
    Hearing heard = cache_.ledger.recall(fingerprintOf(seam), [&](MediaLog& media) {
        const Score& score = source_.score;
        Diagnostics diagnostics;
        const SeamWindow window = windowOf(
            score, media, seam, playPastSeam(score, media, seam, judgedReach, diagnostics));
        Hearing hearing{.notRendered = diagnostics.all()};
        std::erase_if(hearing.notRendered, [](const Diagnostic& entry) {
            return entry.kind != DiagnosticKind::notRendered;
        });
        for (const MediaSource* missing : missingIn(window, media)) {
            hearing.missingMedia.push_back(missing->name);
        }
        if (hearing.missingMedia.empty()) {
            Faults faults = faultsIn(score, seam, window);
            hearing.faults = std::move(faults.list);
            isNew = !faults.fromEarlierCheck;
        }
        return hearing;
    });
    judged.cached = !isNew && heard.missingMedia.empty();
    judged.faults = std::move(heard.faults);
    judged.missingMedia = std::move(heard.missingMedia);
    for (Diagnostic& feature : heard.notRendered) {
        notRendered_.add(std::move(feature));
    }
}

std::vector<Diagnostic> SeamJudge::notRendered() const {
    std::vector<Diagnostic> list = notRendered_.all();
    std::ranges::sort(
        list, {}, [](const Diagnostic& entry) { return std::tie(entry.object, entry.message); });
    return list;
}

std::optional<std::vector<Fault>> SeamJudge::judgeEdited(const Score& edited, MediaCatalog& media,
                                                         Seam seam) {
    Timeline timeline = playPastSeam(edited, media, seam, judgedReach);
    const std::optional<FramePos> at = relocate(seam, timeline, media);
    if (!at || *at >= never) {
        return std::nullopt;
    }
    if (std::exchange(seam.at, *at) < *at) {
        timeline = playPastSeam(edited, media, seam, judgedReach);
    }
    return faultsIn(edited, seam, windowOf(edited, media, seam, std::move(timeline))).list;
}

} // namespace segue
