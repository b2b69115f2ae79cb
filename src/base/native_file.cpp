#include "base/native_file.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <algorithm>

namespace segue::native {

#ifdef _WIN32

namespace {

std::error_code errorIf(bool failed) {
    return {failed ? static_cast<int>(GetLastError()) : 0, std::system_category()};
}

Handle openFile(const std::filesystem::path& path, DWORD access, DWORD mode,
                std::error_code& error) {
    constexpr DWORD shareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileW(path.c_str(), access, shareAll, nullptr, mode, 0, nullptr);
    error = errorIf(file == INVALID_HANDLE_VALUE);
    return reinterpret_cast<Handle>(file);
}

OVERLAPPED positionAt(std::uint64_t offset) {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return position;
}

DWORD atMostOneCall(std::size_t size) {
    return static_cast<DWORD>(std::min<std::size_t>(size, 1U << 30));
}

} // namespace

Handle openForReading(const std::filesystem::path& path, std::error_code& error) {
    return openFile(path, GENERIC_READ, OPEN_EXISTING, error);
}

Handle create(const std::filesystem::path& path, std::error_code& error) {
    return openFile(path, GENERIC_WRITE, CREATE_NEW, error);
}

std::size_t read(Handle file, std::uint64_t offset, std::span<std::byte> into) {
    auto position = positionAt(offset);
    DWORD moved = 0;
    ReadFile(reinterpret_cast<HANDLE>(file), into.data(), atMostOneCall(into.size()), &moved,
             &position);
    return moved;
}

std::size_t write(Handle file, std::uint64_t offset, std::span<const std::byte> bytes,
                  std::error_code& error) {
    auto position = positionAt(offset);
    DWORD moved = 0;
    error = errorIf(!WriteFile(reinterpret_cast<HANDLE>(file), bytes.data(),
                               atMostOneCall(bytes.size()), &moved, &position));
    return moved;
}

std::error_code close(Handle file) {
    return errorIf(!CloseHandle(reinterpret_cast<HANDLE>(file)));
}

Handle lock(const std::filesystem::path& path, std::error_code& error) {
    // A file that is being deleted is denied for a moment, and one in a protected folder for good.
    for (int denials = 0;; Sleep(10)) {
        HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                  FILE_FLAG_DELETE_ON_CLOSE, nullptr);
        error = errorIf(file == INVALID_HANDLE_VALUE);
        if (error.value() != ERROR_SHARING_VIOLATION &&
            (error.value() != ERROR_ACCESS_DENIED || ++denials == 100)) {
            return reinterpret_cast<Handle>(file);
        }
    }
}

void unlock(Handle file, const std::filesystem::path& /*path*/) {
    CloseHandle(reinterpret_cast<HANDLE>(file));
}

#else

namespace {

std::error_code errorIf(bool failed) {
    return {failed ? errno : 0, std::generic_category()};
}

} // namespace

Handle openForReading(const std::filesystem::path& path, std::error_code& error) {
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    error = errorIf(file < 0);
    return file;
}

Handle create(const std::filesystem::path& path, std::error_code& error) {
    const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    error = errorIf(file < 0);
    return file;
}

std::size_t read(Handle file, std::uint64_t offset, std::span<std::byte> into) {
    const auto moved =
        ::pread(static_cast<int>(file), into.data(), into.size(), static_cast<off_t>(offset));
    return static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
}

std::size_t write(Handle file, std::uint64_t offset, std::span<const std::byte> bytes,
                  std::error_code& error) {
    const auto moved =
        ::pwrite(static_cast<int>(file), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    error = errorIf(moved < 0);
    return static_cast<std::size_t>(std::max<ssize_t>(moved, 0));
}

std::error_code close(Handle file) {
    return errorIf(::close(static_cast<int>(file)) != 0);
}

Handle lock(const std::filesystem::path& path, std::error_code& error) {
    for (;;) {
        const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        struct stat held{};
        struct stat named{};
        error = errorIf(file < 0 || ::flock(file, LOCK_EX) != 0 || ::fstat(file, &held) != 0);
        // The last holder has removed the file that this one waited for.
        if (!error && ::stat(path.c_str(), &named) == 0 && named.st_ino == held.st_ino) {
            return file;
        }
        ::close(file);
        if (error) {
            return -1;
        }
    }
}

void unlock(Handle file, const std::filesystem::path& path) {
    ::unlink(path.c_str());
    ::close(static_cast<int>(file));
}

#endif

} // namespace segue::native
