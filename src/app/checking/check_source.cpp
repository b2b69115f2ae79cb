#include "app/checking/check_source.hpp"

#include "base/files.hpp"
#include "readers/scene/scene_reader.hpp"
#include "writers/scene_writer.hpp"

#include <fmt/ranges.h>

namespace segue {
namespace {

/// The key that is nearest to what a finding with no edits blames, and the cure if it has its own.
std::pair<std::string_view, std::string_view> keyAndCureOf(const Finding& finding) {
    if (finding.kind == DiagnosticKind::longWait) {
        return {"sync", R"(set sync to "bar" or "now", with a crossfade)"};
    }
    if (finding.kind == DiagnosticKind::fadeFit) {
        return {"crossfade", "shorten the crossfade"};
    }
    if (finding.property.starts_with("Fade") || finding.kind == DiagnosticKind::keyClash ||
        finding.kind == DiagnosticKind::flam) {
        return {"crossfade",
                finding.property.empty() ? "shorten the crossfade" : "give it a longer crossfade"};
    }
    if (finding.property.ends_with("Cue") || finding.property == "loop points") {
        return {"loop_end", {}};
    }
    return {finding.kind == DiagnosticKind::clip || finding.kind == DiagnosticKind::level ? "volume"
                                                                                          : "file",
            {}};
}

} // namespace

CheckSource checkSourceOf(const Source& source) {
    CheckSource checked{toUtf8(source.path()), source.score(), source.media(),
                        source.kind() == SourceKind::audioFile, source.diagnostics()};
    if (source.kind() == SourceKind::scene) {
        checked.rewrite = [&source](std::span<const Edit> edits) {
            return editedScore(source, edits);
        };
    }
    return checked;
}

std::optional<Score> editedScore(const Source& source, std::span<const Edit> edits) {
    if (source.kind() != SourceKind::scene || edits.empty()) {
        Score score = source.score();
        applyEdits(score, edits);
        return score;
    }
    const auto changes = sceneChangesOf(source.score(), edits);
    try {
        Diagnostics ignored;
        const std::filesystem::path& file = source.place();
        return changes ? std::optional(parseScene(editScene(readFile(file), file, *changes), file,
                                                  source.media(), ignored))
                       : std::nullopt;
    } catch (const Error&) {
        // Some keys cannot go together, which the reader alone knows.
        return std::nullopt;
    }
}

void speakOfKeys(const Source& scene, Finding& finding) {
    finding.rule.clear();
    const auto changes = sceneChangesOf(scene.score(), finding.edits);
    if (finding.key.empty()) {
        return;
    }
    const auto [key, cure] = keyAndCureOf(finding);
    SceneChange first{finding.key, std::string(key)};
    if (changes && !changes->empty()) {
        std::vector<std::string> steps;
        for (const SceneChange& change : *changes) {
            steps.push_back(fmt::format("{} = {}", change.key, change.value));
        }
        first = changes->front();
        finding.cure = fmt::format("in {}, set {}", first.table, fmt::join(steps, " and "));
    } else {
        finding.edits.clear();
        finding.cure = cure.empty() ? finding.cure : cure;
    }
    finding.property = first.table + "." + first.key;
    finding.value = sceneValue(readFile(scene.place()), scene.place(), first.table, first.key)
                        .value_or(first.key == "file" ? "" : "not set");
}

} // namespace segue
