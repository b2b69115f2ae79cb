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
    HANDLE file = CreateFileW(path.c_str(), 0, 0, nullptr, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return std::nullopt;
    }
    BY_HANDLE_FILE_INFORMATION about{};
    GetFileInformationByHandle(file, &about);
    FILE_BASIC_INFO times{};
    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    const auto timeOf = [](LARGE_INTEGER ticks) {
        constexpr std::uint64_t ticksFrom1601To1970 = 116'444'736'000'000'000;
        return FileStamp::Time(
            std::chrono::nanoseconds((ticks.QuadPart - ticksFrom1601To1970) * 100));
    };
    return FileStamp{std::uint64_t{about.nFileSizeHigh} << 32 | about.nFileSizeLow,
                     timeOf(times.LastWriteTime), timeOf(times.ChangeTime),
                     std::uint64_t{about.nFileIndexHigh} << 32 | about.nFileIndexLow};
}

#else

std::optional<FileStamp> stampOf(const std::filesystem::path& path) {
    struct stat about{};
    if (::stat(path.c_str(), &about) != 0) {
        return std::nullopt;
    }
#ifdef __APPLE__
    const auto [modified, changed] = std::pair(about.st_mtimespec, about.st_ctimespec);
#else
    const auto [modified, changed] = std::pair(about.st_mtim, about.st_ctim);
#endif
    const auto timeOf = [](timespec time) {
        // Unsigned, so that an absurd date wraps round.
        return FileStamp::Time(std::chrono::nanoseconds(
            static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec));
    };
    return FileStamp{static_cast<std::uint64_t>(about.st_size), timeOf(modified), timeOf(changed),
                     about.st_ino};
}

#endif

} // namespace segue
