#include "server/page_state.hpp"

#include "app/checking/team_file.hpp"

#include "app/preferences.hpp"

namespace segue::server {

PageState::Shown PageState::show(const Opening& opening) {
    Shown shown{.opening = opening};
    Diagnostics notes;
    if (!opening.source.empty()) {
        const auto source = workspace.open(opening.source, opening.sourceOptions);
        for (const std::string& typed : opening.targets) {
            shown.targets.push_back(resolveTarget(source->names(), typed, notes));
        }
        try {
            updatePreferences([&](Preferences& p) { p.addRecentSource(opening.source); });
        } catch (const Error& error) {
            Diagnostic unremembered = error.diagnostic;
            unremembered.severity = Severity::warning;
            notes.add(std::move(unremembered));
        }
    }
    shown.notes = notes.all();

    const std::scoped_lock lock(mutex_);
    shown.serial = shown_.serial + 1;
    shown.revision = revisions.announce();
    shown_ = shown;
    return shown;
}

PageState::Shown PageState::shown() const {
    const std::scoped_lock lock(mutex_);
    return shown_;
}

std::filesystem::path PageState::baselineFile() const {
    if (std::filesystem::path chosen = shown().opening.baseline; !chosen.empty()) {
        return chosen;
    }
    return usualBaselineOf(*workspace.source());
}

} // namespace segue::server
