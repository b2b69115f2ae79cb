#include "app/looping/file_cure.hpp"

#include "app/looping/baked_file.hpp"
#include "app/looping/looping.hpp"
#include "check/music/sound_loops.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {

void addLoopCures(const Source& file, CheckReport& report) {
    const auto isAtWrap = [](const Finding& finding) {
        return finding.needsWork() && !finding.isCureVerified() &&
               finding.kind != DiagnosticKind::repeats && finding.kind != DiagnosticKind::clip &&
               finding.example && finding.example->kind == Seam::Kind::soundLoop;
    };
    if (std::ranges::none_of(report.findings, isAtWrap)) {
        return;
    }
    std::optional<LoadedAudio> loaded;
    try {
        loaded.emplace(loadAudio(file));
    } catch (const Error&) {
        // `segue loop` would refuse it, so the findings keep the cures that they have.
        return;
    }
    const LoadedAudio& recording = *loaded;
    const std::vector<Loop> loops = loopsOf(recording, {}, file.options().jobs);
    const Score& score = file.score();
    const SampleRate rate = recording.rate();
    const bool isClean = !loops.empty() && faultsAtWrap(recording, loops.front()).empty();
    for (Finding& finding : report.findings) {
        if (!isAtWrap(finding)) {
            continue;
        }
        if (loops.empty()) {
            finding.cure = "nothing in it loops well, so export it again, or give `segue loop` its "
                           "tempo and its bars";
            finding.edits.clear();
            continue;
        }
        finding.loop = loops.front();
        finding.cure = fmt::format("{}: {}. `segue loop` with -o writes that",
                                   describeLoop(score.media.front(), rate, loops.front().range),
                                   describeMethod(loops.front(), rate));
        finding.edits =
            setLoopPoints(score, score.nodes.begin()->second, rate, loops.front().range);
        finding.doubt = isClean ? "" : "its wrap still has a fault";
    }
}

} // namespace segue
