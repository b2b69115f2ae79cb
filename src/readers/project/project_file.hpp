#pragma once

#include "readers/project/defaults.hpp"
#include "readers/project/project_reader.hpp"

namespace segue::project {

/// SchemaVersion at the releases where a meaning changes, or our knowledge ends.
inline constexpr int schema2016 = 72;
inline constexpr int schema2019 = 94;
inline constexpr int schema2022 = 110;
inline constexpr int schema2025 = 132;
inline constexpr int newestSchema = 133;

/// What the .wproj says, with the user's choices applied.
struct ProjectFile {
    std::string platform;
    std::string language;
    std::string referenceLanguage;
    /// Without a slash at its end.
    std::string originalsFolder;
    bool filtersUseHighest = false;
    Milliseconds engineBuffer;
    /// For conversion settings that do not say.
    bool removesDcOffset = false;
    Defaults defaults;
};

ProjectFile readProjectFile(const std::filesystem::path& wproj, const ProjectOptions& options,
                            Diagnostics& diagnostics);

} // namespace segue::project
