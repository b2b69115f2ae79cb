#include "app/fixing/fixing.hpp"

#include "app/checking/check_source.hpp"
#include "app/fixing/journal_place.hpp"
#include "app/sources/locate.hpp"
#include "score/edit_words.hpp"
#include "writers/scene_writer.hpp"
#include "writers/unit_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace segue {
namespace {

/// The errors and warnings of `these` that `those` lack, or have less badly.
std::vector<Finding> findingsBeyond(const CheckReport& these, const CheckReport& those) {
    std::vector<Finding> beyond;
    std::ranges::copy_if(these.findings, std::back_inserter(beyond), [&](const Finding& finding) {
        return finding.severity != Severity::note && !finding.ignored && std::ranges::none_of(those.findings, [&](const Finding& other) {
            return other.id() == finding.id() && other.severity >= finding.severity;
        });
    });
    return beyond;
}

std::vector<Edit> editsOf(std::span<const Finding> cures) {
    std::vector<Edit> edits;
    for (const Finding& cure : cures) {
        addEdits(edits, cure.edits);
    }
    return edits;
}

bool conflict(const Finding& a, const Finding& b) {
    return std::ranges::any_of(a.edits, [&](const Edit& one) {
        return std::ranges::any_of(b.edits, [&](const Edit& other) {
            const bool bothMove = one.field == Edit::Field::position && one.object.node == other.object.node;
            return one.field == other.field && (bothMove || (one.object == other.object && one.after != other.after));
        });
    });
}

/// Empty if the cures bring no new finding and leave none of their own.
std::string harmTogether(const FixPlan& plan, std::span<const Finding> cures, const FixRequest& request, const Progress& progress) {
    const std::optional<Score> edited = editedScore(*plan.source, editsOf(cures));
    if (!edited) {
        return "a scene cannot hold it beside the other cures";
    }
    const CheckReport after = checkEdited(*plan.source, *edited, request.check, progress);
    if (const std::vector<Finding> appeared = findingsBeyond(after, plan.before); !appeared.empty()) {
        return "a check of the result finds something new: " + appeared.front().message;
    }
    const auto remains = [&](const Finding& finding) { return finding.severity != Severity::note && std::ranges::count(cures, finding.id(), &Finding::id) > 0; };
    return std::ranges::any_of(after.findings, remains) ? "a check of the result still has a finding that was to go" : "";
}

void keepThoseThatHold(FixPlan& plan, const FixRequest& request, const Progress& progress) {
    if (plan.cures.empty() || harmTogether(plan, plan.cures, request, progress).empty()) {
        return;
    }
    for (Finding& cure : std::exchange(plan.cures, {})) {
        plan.cures.push_back(std::move(cure));
        if (std::string harm = harmTogether(plan, plan.cures, request, progress); !harm.empty()) {
            plan.skipped.push_back({std::move(plan.cures.back()), std::move(harm)});
            plan.cures.pop_back();
        }
    }
}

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

std::vector<Edit> FixPlan::edits() const {
    return editsOf(cures);
}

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

std::shared_ptr<const Source> openForFix(const std::filesystem::path& path, const SourceOptions& options, bool isDryRun, Diagnostics& notes) {
    if (!isDryRun && !journalOf(onlySourceAt(path).path).recover().empty()) {
        notes.add({.severity = Severity::warning, .kind = DiagnosticKind::unfinishedFix, .message = "an earlier fix was cut short, and has been taken back", .file = toUtf8(path)});
    }
    return std::make_shared<const Source>(path, options);
}

FixPlan planFix(std::shared_ptr<const Source> source, const FixRequest& request, const Progress& progress) {
    FixPlan plan{source, std::move(checkSource(source, request.check, progress).reports.front())};
    const auto consider = [&](const Finding& finding, bool isNamed) {
        if (std::ranges::count(plan.cures, finding.id(), &Finding::id) > 0) {
            return;
        }
        std::string reason = whyOnlyAdvice(*source, finding, isNamed && request.takesAdvice);
        if (reason.empty() && std::ranges::any_of(plan.cures, [&](const Finding& other) { return conflict(finding, other); })) {
            reason = "another cure changes the same value";
        }
        if (reason.empty()) {
            plan.cures.push_back(finding);
        } else if (isNamed) {
            const bool isDoubted = whyOnlyAdvice(*source, finding, true).empty() && !finding.isCureVerified();
            throw Error({.kind = DiagnosticKind::noCure, .message = fmt::format("the cure of {} is only advice, since {}", finding.id(), reason),
                         .file = toUtf8(source->path()), .cure = finding.cure,
                         .options = isDoubted ? std::vector<std::string>{"unverified"} : std::vector<std::string>{}});
        } else {
            plan.skipped.push_back({finding, std::move(reason)});
        }
    };
    for (const std::string& id : request.ids) {
        consider(findingWithId(plan.before, id), true);
    }
    if (request.takesAll) {
        for (const Finding& finding : plan.before.findings) {
            if (finding.needsWork()) {
                consider(finding, false);
            }
        }
        keepThoseThatHold(plan, request, progress);
    }
    return plan;
}

std::vector<std::string> describeEdits(const Source& source, std::span<const Edit> edits) {
    std::vector<std::string> lines;
    if (source.kind() != SourceKind::scene) {
        std::ranges::transform(edits, std::back_inserter(lines), [](const Edit& edit) { return describe(edit); });
        return lines;
    }
    const std::string text = readFile(source.place());
    for (const SceneChange& change : keysOf(source, edits)) {
        lines.push_back(fmt::format("{}: {} from {} to {}", change.table, change.key,
                                    sceneValue(text, source.place(), change.table, change.key).value_or("not set"), change.value));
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

std::vector<std::filesystem::path> writeEdits(const Source& source, std::span<const Edit> edits) {
    const bool isScene = source.kind() == SourceKind::scene;
    const std::vector<UnitChange> changes = isScene ? std::vector<UnitChange>{} : unitChangesOf(source.score(), edits);
    std::vector<FileRewrite> rewrites;
    std::vector<std::filesystem::path> files;
    for (const std::string& file : filesOf(edits)) {
        const std::filesystem::path& path = files.emplace_back(toPath(file));
        const std::string text = readFile(path);
        rewrites.push_back({path, text, isScene ? editScene(text, path, keysOf(source, edits)) : editWorkUnit(text, file, changes, source.score().platform)});
    }
    if (!rewrites.empty()) {
        journalOf(source.place()).apply(rewrites);
    }
    return files;
}

FixOutcome checkAfterFix(const FixPlan& plan, const FixRequest& request, const Progress& progress) {
    FixOutcome outcome{checkSource(std::make_shared<const Source>(plan.source->path(), plan.source->options()), request.check, progress)};
    const CheckReport& after = outcome.check.reports.front();
    outcome.appeared = findingsBeyond(after, plan.before);
    std::ranges::copy_if(plan.before.findings, std::back_inserter(outcome.gone), [&](const Finding& finding) {
        return finding.severity != Severity::note && std::ranges::none_of(after.findings, [&](const Finding& other) {
            return other.severity != Severity::note && other.id() == finding.id();
        });
    });
    return outcome;
}

std::vector<std::filesystem::path> undoFix(const std::filesystem::path& path) {
    std::vector<std::filesystem::path> files = journalOf(onlySourceAt(path).path).undo();
    if (files.empty()) {
        throw Error({.kind = DiagnosticKind::nothingToUndo, .message = "has no fix to take back", .file = toUtf8(path),
                     .cure = "for a fix that was made through Wwise, use Undo there"});
    }
    return files;
}

} // namespace segue
