#pragma once

#include "base/environment.hpp"
#include "base/files.hpp"
#include "findings/finding.hpp"
#include "writers/journal.hpp"

namespace segue {

/// For a Source::place(). It is with the user's settings, since a cache may be emptied at any time
/// and the project's folder is under version control.
inline Journal journalOf(const std::filesystem::path& place) {
    return Journal(configFolder() / "fixes" / stableId(toUtf8(realPathOf(place))));
}

} // namespace segue
