#include "bridge/live_fix.hpp"

#include "base/files.hpp"
#include "writers/unit_writer.hpp"

#include <algorithm>

namespace segue {
namespace {

/// WAAPI's reference has no call that makes a fade or moves a rule, and limits a clip's values.
bool waapiAllows(const UnitChange& change) {
    const auto* number = std::get_if<double>(&change.value);
    const bool isClipFade =
        change.property.ends_with("Duration") && change.property.starts_with("Fade");
    return change.kind == UnitChange::Kind::property &&
           (number == nullptr ||
            ((change.property != "PlayAt" || *number >= 0) && (!isClipFade || *number <= 3600)));
}

} // namespace

void requireSaved(const wwise::Authoring& authoring) {
    if (authoring.hasUnsavedEdits()) {
        throw Error({.kind = DiagnosticKind::wwiseUnsaved,
                     .message = "Wwise has unsaved edits, and a work unit has to be written, so "
                                "nothing was changed",
                     .cure = "save the project first",
                     .options = {"save"}});
    }
}

LiveFix fixThroughWwise(const wwise::Authoring& authoring, const FixPlan& plan) {
    const Score& score = plan.source->score();
    LiveFix done;
    std::vector<wwise::PropertyValue> values;
    std::vector<Edit> rest;
    for (const Finding& cure : plan.cures) {
        const std::vector<UnitChange> changes = unitChangesOf(score, cure.edits);
        if (!std::ranges::all_of(changes, waapiAllows)) {
            addEdits(rest, cure.edits);
            continue;
        }
        ++done.inWwise;
        for (const UnitChange& change : changes) {
            const bool isOwn = change.property == "Volume" &&
                               isUnlinked(readFile(toPath(change.file)), change, score.platform);
            values.push_back(
                {change.object, change.property, change.value, isOwn ? score.platform : ""});
        }
    }
    requireEditable(*plan.source, plan.edits());
    if (!rest.empty()) {
        requireSaved(authoring);
    }
    // Saving would take the user's own edits with it, unasked.
    done.isSaved = !authoring.hasUnsavedEdits();
    const std::vector<wwise::PropertyValue> earlier =
        values.empty() ? values : authoring.setProperties(values, "Segue fix");
    const auto save = [&] {
        if (done.isSaved && !values.empty()) {
            authoring.save();
        }
    };
    try {
        save();
        done.files = writeEdits(plan, rest);
    } catch (const Error&) {
        if (!earlier.empty()) {
            authoring.setProperties(earlier, "Take back Segue fix");
            save();
        }
        throw;
    }
    return done;
}

} // namespace segue
