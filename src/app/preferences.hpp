#pragma once

#include "base/time.hpp"

#include <filesystem>
#include <functional>
#include <vector>

namespace segue {

/// What Segue remembers between runs, for the command line, the page and the add-on alike.
struct Preferences {
    /// The program that opens a render. Empty is the system's choice.
    std::string editor;
    /// That of the page's last render, for the add-on's. Nothing is the default rule.
    std::optional<Milliseconds> length;
    /// Absolute paths, the latest first.
    std::vector<std::string> recentSources;

    void addRecentSource(const std::filesystem::path& source);
    bool operator==(const Preferences&) const = default;
};

/// From settings.toml in configFolder(); the defaults where nothing was saved. Throws Error for
/// a file that cannot be understood.
Preferences loadPreferences();
/// Loads them, applies `change`, and saves them if they differ. A file that cannot be understood
/// and a value that is refused throw Error, and the file is left as it is.
void updatePreferences(const std::function<void(Preferences&)>& change);

} // namespace segue
