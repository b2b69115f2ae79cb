#include "app/listening/cure.hpp"

#include "app/checking/check_source.hpp"
#include "app/listening/reel.hpp"
#include "app/outputs/file_namer.hpp"
#include "app/outputs/named_output.hpp"

#include <algorithm>

namespace segue {
namespace {

/// A cue that has moved needs its change asked for at another time, so the seam is searched for.
/// Where the cure has done away with it, the same recipe shows what happens instead.
Seam findAgain(const Source& edited, const Seam& seam) {
    const SeamSearch search(edited.score(), edited.media(), {});
    const std::vector<Seam> found = search.some(edited.score(), [&](ShortId owner, std::size_t, std::initializer_list<ShortId> sides) {
        return seam.kind == Seam::Kind::soundStep ? owner == seam.owner : std::ranges::count(sides, seam.from) > 0 && std::ranges::count(sides, seam.to) > 0;
    }).seams;
    const auto same = std::ranges::find(found, seam.key, &Seam::key);
    if (same != found.end() || edited.kind() != SourceKind::audioFile || found.empty()) {
        return same != found.end() ? *same : seam;
    }
    return found.front();
}

} // namespace

std::optional<CuredSeam> withCure(const Source& source, const Finding& finding) {
    std::optional<Score> score = finding.edits.empty() ? std::nullopt : editedScore(source, finding.edits);
    if (!score || !finding.example) {
        return std::nullopt;
    }
    const auto edited = std::make_shared<const Source>(std::move(*score), source.kind(), source.path());
    return CuredSeam{edited, findAgain(*edited, *finding.example)};
}

HeardFinding hearFinding(const Source& source, const Finding& finding, const std::filesystem::path& output, const Progress& progress) {
    if (!finding.example) {
        throw Error({.kind = DiagnosticKind::noSeam, .message = "there is nothing to hear, since " + finding.id() + " lies in no seam", .cure = finding.cure});
    }
    HeardFinding heard{finding, output};
    if (output.empty()) {
        heard.file = FileNamer(source, {}).name(finding.id().substr(0, 6), ".wav", heard.diagnostics);
    }
    source.refuseAsOutput(heard.file);
    requireRoomFor(OutputKind::audio, heard.file);
    const std::optional<CuredSeam> cured = withCure(source, finding);
    const Seam& seam = *finding.example;
    const std::string title = seam.kind == Seam::Kind::marker ? seam.place : describe(seam, source.score());
    std::vector<ReelSeam> seams{{&source, seam, "Seam: before the cure, " + title}};
    if (cured) {
        seams.push_back({cured->source.get(), cured->seam, "Seam: after the cure, " + title});
    }
    heard.hasAfter = cured.has_value();
    writeSeams(heard.file, seams, progress);
    return heard;
}

} // namespace segue
