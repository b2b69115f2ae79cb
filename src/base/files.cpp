#include "base/files.hpp"

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "base/native_file.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <mutex>
#include <random>
#include <set>

namespace segue {
namespace {

namespace fs = std::filesystem;

Error cannotRead(const fs::path& path, const std::error_code& error) {
    return Error({.kind = DiagnosticKind::unreadable,
                  .message = "cannot be read: " + error.message(),
                  .file = toUtf8(path),
                  .cure = "check the path and its permissions"});
}

Error cannotWrite(const fs::path& path, const std::error_code& error) {
    const bool full = error == std::errc::no_space_on_device || error == std::errc::file_too_large;
    return Error({.kind = DiagnosticKind::unwritable,
                  .message = "cannot be written: " + error.message(),
                  .file = toUtf8(path),
                  .cure = full
                              ? "free some disk space, or write elsewhere"
                              : "choose a file in a folder that exists and that you may write to"});
}

std::optional<fs::path> findInFolder(const fs::path& folder, const std::string& name) {
    const std::string folded = foldName(name);
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        if (foldName(toUtf8(entry.path().filename())) == folded) {
            return folder / entry.path().filename();
        }
    }
    return std::nullopt;
}

/// Removes what a killed run left in a folder, the first time that this process writes there. A
/// run that is still alive has written to its file within the day, or not at all.
void sweepPartialFiles(const fs::path& folder) {
    static std::mutex mutex;
    static std::set<fs::path> swept;
    if (const std::scoped_lock lock(mutex); !swept.insert(folder).second) {
        return;
    }
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const fs::path& file = entry.path();
        if (file.extension() == ".part" && toUtf8(file.filename()).starts_with(".segue-") &&
            entry.is_regular_file(ignored) && entry.file_size(ignored) > 0 &&
            entry.last_write_time(ignored) < yesterday) {
            fs::remove(file, ignored);
        }
    }
}

} // namespace

fs::path toPath(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string toUtf8(const fs::path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

std::string extensionOf(const fs::path& path) {
    return toLower(toUtf8(path.extension()));
}

fs::path realPathOf(const fs::path& path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    // That leaves a link whose target is not there yet, and "missing/../link".
    for (int links = 0; links < limits::nesting && fs::is_symlink(real, error); ++links) {
        real = fs::weakly_canonical(real.parent_path() / fs::read_symlink(real, error), error);
    }
    return fs::weakly_canonical(real, error);
}

std::optional<fs::path> findIgnoringCase(const fs::path& path) {
    std::error_code error;
    if (path.empty() || fs::exists(path, error)) {
        return path;
    }
    if (!path.has_relative_path()) {
        return std::nullopt;
    }
    const auto folder = findIgnoringCase(path.parent_path());
    return folder ? findInFolder(*folder, toUtf8(path.filename())) : std::nullopt;
}

InputFile::InputFile(const fs::path& path) {
    std::error_code error;
    // Asking for the size first also turns away folders, and pipes that would block the open.
    size_ = fs::file_size(path, error);
    handle_ = error ? 0 : native::openForReading(path, error);
    if (error) {
        throw cannotRead(path, error);
    }
}

InputFile::~InputFile() {
    static_cast<void>(native::close(handle_).value());
}

std::size_t InputFile::read(std::uint64_t offset, std::span<std::byte> into) const {
    std::size_t done = 0;
    while (done < into.size()) {
        const auto moved = native::read(handle_, offset + done, into.subspan(done));
        if (moved == 0) {
            break;
        }
        done += moved;
    }
    return done;
}

void refuseToReplace(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    // Renaming onto a device or a pipe would replace it.
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        throw Error({.kind = DiagnosticKind::unwritable,
                     .message = "is not a regular file",
                     .file = toUtf8(path),
                     .cure = "name a file for the output"});
    }
    if (isReadOnly(path)) {
        throw Error({.kind = DiagnosticKind::unwritable,
                     .message = "is read-only, so it is not replaced",
                     .file = toUtf8(path),
                     .cure = "check it out or make it writable, or name another file"});
    }
}

bool isReadOnly(const fs::path& path) {
    std::error_code error;
    return (fs::status(path, error).permissions() & fs::perms::owner_write) == fs::perms::none;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), real_(realPathOf(path_)) {
    refuseToReplace(path_);
    sweepPartialFiles(real_.parent_path());
    partial_ = real_.parent_path() / fmt::format(".segue-{:08x}.part", std::random_device{}());
    std::error_code error;
    handle_ = native::create(partial_, error);
    if (error) {
        throw cannotWrite(path_, error);
    }
}

OutputFile::~OutputFile() {
    std::error_code ignored = handle_ ? native::close(*handle_) : std::error_code{};
    fs::remove(partial_, ignored);
}

void OutputFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        std::error_code error;
        done += native::write(*handle_, offset + done, bytes.subspan(done), error);
        if (error) {
            throw cannotWrite(path_, error);
        }
    }
}

void OutputFile::commit() {
    auto error = native::close(*handle_);
    handle_.reset();
    if (error) {
        throw cannotWrite(path_, error);
    }
    fs::rename(partial_, real_, error);
    if (error) {
        // Windows refuses while a player or an editor has the earlier file open.
        throw Error({.kind = DiagnosticKind::unwritable,
                     .message = "cannot be replaced: " + error.message(),
                     .file = toUtf8(path_),
                     .cure = "close it in any program that has it open, or choose another name"});
    }
}

FileLock::FileLock(const fs::path& file) : path_(realPathOf(file)) {
    path_.replace_filename(toPath(fmt::format(".{}.lock", toUtf8(path_.filename()))));
    std::error_code error;
    handle_ = native::lock(path_, error);
    if (error) {
        throw cannotWrite(file, error);
    }
}

FileLock::~FileLock() {
    native::unlock(handle_, path_);
}

std::string readFile(const fs::path& path) {
    const InputFile file(path);
    if (file.size() > limits::fileBytes) {
        throw Error(
            {.kind = DiagnosticKind::limit,
             .message = fmt::format("is larger than the limit of {} MiB", limits::fileBytes >> 20),
             .file = toUtf8(path),
             .cure = "check that it is the right file"});
    }
    std::string bytes(file.size(), '\0');
    bytes.resize(file.read(0, std::as_writable_bytes(std::span(bytes))));
    return bytes;
}

void writeFile(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(0, std::as_bytes(std::span(bytes)));
    file.commit();
}

void requireUtf8Text(std::string_view text, const fs::path& path) {
    refuseLfsPointer(text, path);
    if (text.find('\0') != std::string_view::npos) {
        throw Error({.kind = DiagnosticKind::syntax,
                     .message = "is not UTF-8 text: it is UTF-16 or binary",
                     .file = toUtf8(path),
                     .cure = "save it as UTF-8"});
    }
}

void refuseLfsPointer(std::string_view start, const fs::path& path) {
    if (start.starts_with("version https://git-lfs")) {
        throw Error({.kind = DiagnosticKind::lfsPointer,
                     .message = "is a Git LFS pointer, not the file itself",
                     .file = toUtf8(path),
                     .cure = "run `git lfs pull` in its repository"});
    }
}

} // namespace segue
