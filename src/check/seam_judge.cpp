#include "check/seam_judge.hpp"

#include "check/judges/habits.hpp"
#include "check/markers.hpp"
#include "check/window/culprit.hpp"

#include <algorithm>
#include <utility>

namespace segue {

void SeamJudge::hear(const Score& score, JudgedSeam& judged, Diagnostics& diagnostics) {
    if (!judged.missingMedia.empty()) {
        return;
    }
    const Seam& seam = judged.seam;
    const auto sequencer = cueRecipe(score, source_.media, diagnostics, seam.recipe, Detail::full);
    const auto playOn = [&](Milliseconds after) {
        sequencer->advanceTo(endPastSeam(score, seam, after));
    };
    playOn(judgedReach);
    const Timeline& timeline = sequencer->timeline();
    const SeamWindow window = windowOf(score, source_.media, seam, timeline);
    judged.missingMedia = missingIn(window, source_.media);
    if (!judged.missingMedia.empty()) {
        return;
    }
    auto [faults, fromEarlierCheck] =
        cache_.recall(window, [&] { return judgeMix(window, source_.media); });
    const PlayedSeam played{score, source_.media, seam, timeline, cache_, playOn};
    // The Timeline has the whole of a fault, of which the mix may show only a part.
    for (Fault& fault : judgeTimeline(played)) {
        const auto part = std::ranges::find(faults, fault.kind, &Fault::kind);
        if (part != faults.end() && numberOf(part->amount) < 0.8 * numberOf(fault.amount)) {
            fault.severity = std::max(fault.severity, part->severity);
            faults.erase(part);
        }
        faults.push_back(std::move(fault));
    }
    tidyFaults(faults, seam.recipe.rate);
    for (Fault& fault : faults) {
        fault.culprit = culpritOf(fault, window);
    }
    excuseHabits(played, faults);
    std::ranges::stable_sort(faults, std::greater{}, &Fault::severity);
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
    hear(source_.score, judged, diagnostics);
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

void SeamJudge::judgeEdited(const Score& edited, JudgedSeam& judged) {
    Diagnostics ignored;
    hear(edited, judged, ignored);
}

} // namespace segue
