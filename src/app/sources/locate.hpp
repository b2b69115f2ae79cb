#pragma once

#include "app/source.hpp"

// What a path means, for every command.

namespace segue {

struct SourcePlace {
    SourceKind kind;
    /// A file, or for banks perhaps a folder.
    std::filesystem::path path;
};

/// A file is itself. A folder is what lies in it and below it: its Wwise projects, or else its
/// banks; its scenes; and where it has nothing of Wwise, the audio files that no scene plays. Other
/// audio is named in a note. Throws Error if there is none.
std::vector<SourcePlace> sourcesAt(const std::filesystem::path& path, Diagnostics& diagnostics);

/// For work that takes one source: the only one of the first kind in that order, or the one that
/// lies above the others. Throws Error, with their names, if that leaves several.
SourcePlace onlySourceAt(const std::filesystem::path& path);

/// The .wproj that `path` means, if it means one.
std::optional<std::filesystem::path> findProjectFile(const std::filesystem::path& path);

} // namespace segue
