#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace segue {

/// Tells the versions of a file apart without reading it.
struct FileStamp {
    std::uint64_t bytes = 0;
    /// In the system's own units.
    std::int64_t changed = 0;

    bool operator==(const FileStamp&) const = default;
};

/// Nothing if there is no such file. std::filesystem would look the path up twice, and with
/// mingw-w64 it knows only whole seconds.
std::optional<FileStamp> stampOf(const std::filesystem::path& path);

} // namespace segue
