#include "base/file_stamp.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/stat.h>
#endif

namespace segue {

#ifdef _WIN32

std::optional<FileStamp> stampOf(const std::filesystem::path& path) {
    // Through a handle, since asking by name would describe a link and not its target.
    HANDLE file = CreateFileW(path.c_str(), 0, 0, nullptr, OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return std::nullopt;
    }
    BY_HANDLE_FILE_INFORMATION about{};
    GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    const FILETIME time = about.ftLastWriteTime;
    return FileStamp{std::uint64_t{about.nFileSizeHigh} << 32 | about.nFileSizeLow,
                     std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime};
}

#else

std::optional<FileStamp> stampOf(const std::filesystem::path& path) {
    struct stat about{};
    if (::stat(path.c_str(), &about) != 0) {
        return std::nullopt;
    }
#ifdef __APPLE__
    const timespec time = about.st_mtimespec;
#else
    const timespec time = about.st_mtim;
#endif
    const auto nanoseconds = static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                             static_cast<std::uint64_t>(time.tv_nsec);
    return FileStamp{static_cast<std::uint64_t>(about.st_size),
                     static_cast<std::int64_t>(nanoseconds)};
}

#endif

} // namespace segue
