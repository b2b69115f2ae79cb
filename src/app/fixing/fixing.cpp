#include "app/fixing/fixing.hpp"

#include "app/checking/check_source.hpp"
#include "app/fixing/choosing.hpp"
#include "app/fixing/journal_place.hpp"
#include "app/sources/locate.hpp"
#include "base/text.hpp"
#include "score/edit_words.hpp"
#include "writers/scene_writer.hpp"
#include "writers/unit_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace segue {
namespace {

std::set<std::string> filesOf(std::span<const Edit> edits) {
    std::set<std::string> files;
    for (const Edit& edit : edits) {
        files.insert(edit.owner.file);
    }
    return files;
}

std::vector<SceneChange> keysOf(const Source& scene, std::span<const Edit> edits) {
    return sceneChangesOf(scene.score(), edits).value_or(std::vector<SceneChange>{});
}

} // namespace

std::string whyOnlyAdvice(const Source& source, const Finding& finding, bool takesAdvice) {
    if (source.kind() == SourceKind::audioFile) {
        return "Segue never changes an audio file, but `segue loop` writes a new one";
    }
    if (source.kind() == SourceKind::banks) {
        return "SoundBanks are generated, so make the change in the project";
    }
    if (finding.edits.empty()) {
        return "no change of a value was found that cures it";
    }
    if (!finding.isCureVerified() && !takesAdvice) {
        return finding.doubt;
    }
    return source.kind() == SourceKind::project ? whyNotInUnits(finding.edits) : "";
}

std::shared_ptr<const Source> openForFix(const std::filesystem::path& path,
                                         const SourceOptions& options, bool isDryRun,
                                         Diagnostics& notes) {
    if (!isDryRun && !journalOf(onlySourceAt(path).path).recover().empty()) {
        notes.add({.severity = Severity::warning,
                   .kind = DiagnosticKind::unfinishedFix,
                   .message = "an earlier fix was cut short, and has been taken back",
                   .file = toUtf8(path)});
    }
    return std::make_shared<const Source>(path, options);
}

FixPlan planFix(const std::shared_ptr<const Source>& source, const FixRequest& request,
                const Progress& progress) {
    return planFix(source, std::move(checkSource(source, request.check, progress).reports.front()),
                   request, progress);
}

FixPlan planFix(const std::shared_ptr<const Source>& source, CheckReport before,
                const FixRequest& request, const Progress& progress) {
    FixPlan plan{source, std::move(before)};
    std::vector<Finding> wanted;
    const auto isWanted = [&](const Finding& finding) {
        return std::ranges::count(wanted, finding.id(), &Finding::id) > 0;
    };
    for (const std::string& id : request.ids) {
        if (const Finding& finding = findingWithId(plan.before, id); !isWanted(finding)) {
            wanted.push_back(finding);
        }
    }
    const std::size_t named = wanted.size();
    for (const Finding& finding : plan.before.findings) {
        if (request.takesAll && finding.needsWork() && !isWanted(finding)) {
            wanted.push_back(finding);
        }
    }
    chooseCures(wanted, plan, request, progress);
    for (const auto& [finding, reason] : plan.skipped) {
        if (std::ranges::count(std::span(wanted).first(named), finding.id(), &Finding::id) > 0) {
            const bool canBeForced =
                whyOnlyAdvice(*source, finding, true).empty() && !request.takesAdvice;
            throw Error({.kind = DiagnosticKind::noCure,
                         .message = fmt::format("the cure of {} is only advice, since {}",
                                                finding.id(), reason),
                         .file = toUtf8(source->path()),
                         .cure = finding.cure,
                         .options = canBeForced ? std::vector<std::string>{"unverified"}
                                                : std::vector<std::string>{}});
        }
    }
    return plan;
}

std::vector<std::string> describeEdits(const Source& source, std::span<const Edit> edits) {
    std::vector<std::string> lines;
    if (source.kind() != SourceKind::scene) {
        std::ranges::transform(edits, std::back_inserter(lines),
                               [](const Edit& edit) { return describe(edit); });
        return lines;
    }
    const std::string text = readFile(source.place());
    for (const SceneChange& change : keysOf(source, edits)) {
        lines.push_back(fmt::format(
            "{}: {} from {} to {}", change.table, change.key,
            sceneValue(text, source.place(), change.table, change.key).value_or("not set"),
            change.value));
    }
    return lines;
}

void requireEditable(const Source& source, std::span<const Edit> edits) {
    for (const std::string& file : filesOf(edits)) {
        requireWritable(toPath(file));
        if (!source.isAsRead(file)) {
            throw changedSinceCheck(toPath(file));
        }
    }
}

std::vector<std::filesystem::path> applyFix(const FixPlan& plan) {
    requireEditable(*plan.source, plan.edits());
    return writeEdits(plan, plan.edits());
}

std::vector<std::filesystem::path> writeEdits(const FixPlan& plan, std::span<const Edit> edits) {
    const Source& source = *plan.source;
    const bool isScene = source.kind() == SourceKind::scene;
    const std::vector<UnitChange> changes =
        isScene ? std::vector<UnitChange>{} : unitChangesOf(source.score(), edits);
    std::vector<FileRewrite> rewrites;
    std::vector<std::filesystem::path> files;
    for (const std::string& file : filesOf(edits)) {
        const std::filesystem::path& path = files.emplace_back(toPath(file));
        const std::string text = readFile(path);
        rewrites.push_back({path, text,
                            isScene ? editScene(text, path, keysOf(source, edits))
                                    : editWorkUnit(text, file, changes, source.score().platform)});
    }
    if (!rewrites.empty()) {
        journalOf(source.place())
            .apply(rewrites, plan.cures.size() == 1 ? plan.cures.front().cure
                                                    : counted(plan.cures.size(), "cure"));
    }
    return files;
}

FixOutcome checkAfterFix(const FixPlan& plan, const FixRequest& request, const Progress& progress) {
    FixOutcome outcome{
        checkSource(std::make_shared<const Source>(plan.source->path(), plan.source->options()),
                    request.check, progress)};
    const CheckReport& after = outcome.check.reports.front();
    outcome.appeared = findingsBeyond(after, plan.before);
    std::ranges::copy_if(
        plan.before.findings, std::back_inserter(outcome.gone), [&](const Finding& finding) {
            return finding.severity != Severity::note &&
                   std::ranges::none_of(after.findings, [&](const Finding& other) {
                       return other.severity != Severity::note && other.id() == finding.id();
                   });
        });
    outcome.isAsPlanned =
        outcome.appeared.empty() && std::ranges::all_of(plan.cures, [&](const Finding& cure) {
            return cure.severity == Severity::note ||
                   std::ranges::count(outcome.gone, cure.id(), &Finding::id) > 0;
        });
    return outcome;
}

std::vector<std::filesystem::path> undoFix(const std::filesystem::path& path) {
    std::vector<std::filesystem::path> files = journalOf(onlySourceAt(path).path).undo();
    if (files.empty()) {
        throw Error({.kind = DiagnosticKind::nothingToUndo,
                     .message = "has no fix to take back",
                     .file = toUtf8(path),
                     .cure = "for a fix that was made through Wwise, use Undo there"});
    }
    return files;
}

std::optional<std::string> lastFixOf(const Source& source) {
    return journalOf(source.place()).titleOfUndo();
}

} // namespace segue
