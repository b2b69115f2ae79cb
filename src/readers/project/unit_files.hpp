#pragma once

#include "base/diagnostics.hpp"
#include "readers/project/guid.hpp"

#include <filesystem>
#include <vector>

namespace segue::project {

/// What a work unit holds, by its folder. Each mostly refers to those before it.
enum class Category { shared, audio, events };

/// What is known of a .wwu from its place and its first lines.
struct UnitFile {
    std::filesystem::path path;
    /// The folders from the project to it, as in "\Events\Music".
    std::string folders;
    Category category = Category::audio;
    std::uint64_t bytes = 0;
    /// Of the work unit in it. 0 where its start is damaged.
    GuidKey key = 0;
    bool nested = false;
    /// Wwise names a file after its work unit; a copy that a sync or a merge left has another name.
    bool namedAsItsUnit = false;
};

/// One file for each work unit, in a fixed order. Copies are left out with a warning.
/// Throws Error if there is none.
std::vector<UnitFile> surveyWorkUnits(const std::filesystem::path& wproj, Diagnostics& diagnostics);

} // namespace segue::project
