#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace segue {

/// The only bridges between text and paths: path::string() is not UTF-8 on Windows.
std::filesystem::path toPath(std::string_view utf8);
std::string toUtf8(const std::filesystem::path& path);

/// With its dot, in lower case.
std::string extensionOf(const std::filesystem::path& path);
/// Absolute, and with every link followed, whether or not there is a file at the end.
std::filesystem::path realPathOf(const std::filesystem::path& path);

/// The file that Windows or macOS would open for `path`: itself, else one with the same foldName.
std::optional<std::filesystem::path> findIgnoringCase(const std::filesystem::path& path);

/// Reads at any offset, from any thread. It maps nothing, so a file that shrinks while it is open
/// gives a short read and not a crash, and an editor may replace it meanwhile.
class InputFile {
public:
    /// Throws Error.
    explicit InputFile(const std::filesystem::path& path);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    /// As it was when opened.
    std::uint64_t size() const { return size_; }
    /// Returns how many bytes there were.
    std::size_t read(std::uint64_t offset, std::span<std::byte> into) const;

private:
    std::intptr_t handle_;
    std::uint64_t size_ = 0;
};

/// As Perforce leaves a file that is not checked out. False if there is no such file.
bool isReadOnly(const std::filesystem::path& path);
/// Throws Error if there is something at `path` that an OutputFile would not replace.
void refuseToReplace(const std::filesystem::path& path);

/// Written beside its final name and renamed by commit(), so that a failure leaves an earlier
/// file whole and no part of the new one. It writes through a symbolic link, and never replaces a
/// read-only file. Every failure throws Error.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// Any thread may write its own part.
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path real_;
    std::filesystem::path partial_;
    /// Empty once closed.
    std::optional<std::intptr_t> handle_;
};

/// Makes threads and processes take turns to read, change and write one file.
class FileLock {
public:
    /// Waits for its turn. Throws Error.
    explicit FileLock(const std::filesystem::path& file);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    /// Beside the file, which is itself replaced by each write.
    std::filesystem::path path_;
    std::intptr_t handle_;
};

/// Throws Error, also for a file above limits::fileBytes.
std::string readFile(const std::filesystem::path& path);
/// Through an OutputFile.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Throws the Error that names the cause if `text` is UTF-16, binary or a Git LFS pointer.
void requireUtf8Text(std::string_view text, const std::filesystem::path& path);
/// Throws the Error that names the cure if `start` begins a Git LFS pointer.
void refuseLfsPointer(std::string_view start, const std::filesystem::path& path);

} // namespace segue
