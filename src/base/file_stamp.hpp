#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace segue {

/// Tells the versions of a file apart without reading it.
struct FileStamp {
    using Time = std::chrono::sys_time<std::chrono::nanoseconds>;

    std::uint64_t bytes = 0;
    /// The date that users see, and that programs can set.
    Time modified;
    /// Of any change to it, its date and permissions included. Only the system sets this.
    Time changed;
    std::uint64_t inode = 0;

    bool operator==(const FileStamp&) const = default;
};

/// Nothing if there is no such file. std::filesystem has only the first two, and with mingw-w64
/// it knows only whole seconds.
std::optional<FileStamp> stampOf(const std::filesystem::path& path);

} // namespace segue
