#include "app/listening/cure.hpp"

#include "app/checking/check_source.hpp"
#include "app/listening/reel.hpp"
#include "app/looping/looping.hpp"
#include "app/outputs/file_namer.hpp"
#include "app/outputs/named_output.hpp"
#include "app/rendering/reaper/reaper.hpp"
#include "check/window/window.hpp"

#include <algorithm>

namespace segue {
namespace {

std::vector<Diagnostic> writeSeamsToReaper(const std::filesystem::path& path,
                                           std::span<const ReelSeam> seams) {
    constexpr Milliseconds side{8000};
    ReaperProject project(seams.front().seam.recipe.rate);
    for (const auto& [source, seam, label] : seams) {
        Plan plan{.timeline = playPastSeam(source->score(), source->media(), seam, side)};
        const Frames reach = toFrames(side, plan.timeline.rate);
        plan.range = {std::max(seam.at - reach, FramePos{}), seam.at + reach};
        auto& markers = plan.timeline.markers;
        markers.insert(std::ranges::upper_bound(markers, seam.at, {}, &Marker::at),
                       {seam.at, Marker::Kind::cue, label});
        project.append(*source, plan);
    }
    return project.write(path);
}

} // namespace

Seam findAgain(const Source& edited, const Seam& seam) {
    if (seam.kind == Seam::Kind::marker) {
        return seam;
    }
    const SeamSearch search(edited.score(), edited.media(), {});
    const std::array wanted{&seam};
    const std::vector<Seam> found = search.some(edited.score(), seamsLike(wanted)).seams;
    if (const auto same = std::ranges::find(found, seam.key, &Seam::key); same != found.end()) {
        return *same;
    }
    return edited.kind() == SourceKind::audioFile && !found.empty() ? found.front() : seam;
}

std::optional<CuredSeam> withCure(const Source& source, const Finding& finding) {
    if (finding.loop) {
        const auto looped = loopedCopy(source, *finding.loop);
        return CuredSeam{looped,
                         SeamSearch(looped->score(), looped->media(), {}).all().seams.at(0)};
    }
    std::optional<Score> score =
        finding.edits.empty() ? std::nullopt : editedScore(source, finding.edits);
    if (!score || !finding.example) {
        return std::nullopt;
    }
    const auto edited =
        std::make_shared<const Source>(std::move(*score), source.kind(), source.path());
    return CuredSeam{edited, findAgain(*edited, *finding.example)};
}

HeardFinding hearFinding(const Source& source, const Finding& finding,
                         const std::filesystem::path& output, const Progress& progress) {
    if (!finding.example) {
        throw Error(
            {.kind = DiagnosticKind::noSeam,
             .message = "there is nothing to hear, since " + finding.id() + " lies in no seam",
             .cure = finding.cure});
    }
    HeardFinding heard{output};
    if (output.empty()) {
        heard.file =
            FileNamer(source, {}).name(finding.id().substr(0, 6), ".wav", heard.diagnostics);
    }
    source.refuseAsOutput(heard.file);
    const bool toReaper = isReaperProject(heard.file);
    requireRoomFor(toReaper ? OutputKind::reaperProject : OutputKind::audio, heard.file);
    // A looped copy is not among the original clips.
    const std::optional<CuredSeam> cured =
        toReaper && finding.loop ? std::nullopt : withCure(source, finding);
    const Seam& seam = *finding.example;
    const std::string title =
        seam.kind == Seam::Kind::marker ? seam.place : describe(seam, source.score());
    std::vector<ReelSeam> seams{{&source, seam, "Seam: before the cure, " + title}};
    if (cured) {
        seams.push_back({cured->source.get(), cured->seam, "Seam: after the cure, " + title});
    }
    heard.hasAfter = cured.has_value();
    if (toReaper) {
        std::ranges::copy(writeSeamsToReaper(heard.file, seams),
                          std::back_inserter(heard.diagnostics));
    } else {
        writeSeams(heard.file, seams, progress);
    }
    return heard;
}

} // namespace segue
