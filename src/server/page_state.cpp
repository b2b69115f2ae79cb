#include "server/page_state.hpp"

#include "app/checking/team_file.hpp"
#include "app/preferences.hpp"
#include "app/sources/locate.hpp"
#include "base/files.hpp"
#include "server/requests.hpp"
#include "server/saved_work.hpp"

#include <fmt/format.h>

namespace segue::server {
namespace {

std::filesystem::path baselineInUse(const PageState::Shown& shown, const Source& source) {
    return shown.baseline.empty() ? usualBaselineOf(source) : shown.baseline;
}

} // namespace

PageState::Shown PageState::show(const Opening& opening) {
    return show(opening, Chooser::commandLine);
}

void PageState::open(const std::filesystem::path& source) {
    const Opening last = shown().opening;
    const std::shared_ptr<const Source> current = workspace.status().source;
    const bool isSame = current && isSameFile(current->place(), onlySourceAt(source).path);
    show({.source = source,
          .sourceOptions = isSame ? current->options() : SourceOptions{},
          .outputFolder = last.outputFolder,
          .baseline = last.baseline,
          .wwisePort = last.wwisePort},
         Chooser::page);
}

PageState::Shown PageState::show(const Opening& opening, Chooser chooser) {
    const std::scoped_lock lock(mutex_);
    Shown shown{.opening = opening, .baseline = opening.baseline};
    Diagnostics notes;
    if (!opening.source.empty()) {
        const int before = workspace.status().opening;
        const auto source =
            workspace.open(opening.source, opening.sourceOptions, [&](const Source& read) {
                for (const std::string& typed : opening.targets) {
                    shown.targets.push_back(resolveTarget(read.names(), typed, notes));
                }
            });
        if (const Workspace::Status now = workspace.status(); now.opening != before) {
            review.forgetBefore(now.reading);
            loopEditor.close();
        }
        try {
            if (opening.baseline.empty()) {
                shown.baseline = loadBaselineChoice(*source);
            } else if (chooser == Chooser::commandLine) {
                saveBaselineChoice(*source, opening.baseline);
            }
            updatePreferences([&](Preferences& p) { p.addRecentSource(opening.source); });
        } catch (const Error& error) {
            Diagnostic unremembered = error.diagnostic;
            unremembered.severity = Severity::warning;
            notes.add(std::move(unremembered));
        }
    }
    shown.notes = notes.all();
    shown.serial = shown_.serial + 1;
    shown.id = fmt::format("{}-{}", std::chrono::system_clock::now().time_since_epoch().count(),
                           shown.serial);
    shown.revision = revisions.announce();
    shown_ = shown;
    return shown;
}

PageState::Shown PageState::shown() const {
    const std::scoped_lock lock(mutex_);
    return shown_;
}

std::pair<PageState::Shown, Workspace::Status> PageState::shownWithSource() const {
    const std::scoped_lock lock(mutex_);
    return {shown_, workspace.status()};
}

std::filesystem::path PageState::baselineFile() const {
    const std::scoped_lock lock(mutex_);
    return baselineInUse(shown_, *workspace.source());
}

Review::Request PageState::checkRequest(const Json& targets) const {
    const std::scoped_lock lock(mutex_);
    const std::filesystem::path baseline = baselineInUse(shown_, *workspace.source());
    const Workspace::Status status = workspace.status();
    return {status.source, status.reading, targetsFrom(status.source->score(), targets), baseline};
}

} // namespace segue::server
