// A step is a folder, with a list of its files and two versions of each. It is named "unfinished"
// while the files are being replaced, in either direction, and has a number once they all are.

#include "writers/journal.hpp"

#include "base/diagnostics.hpp"
#include "base/file_stamp.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

namespace segue {
namespace {

namespace fs = std::filesystem;

constexpr std::ptrdiff_t mostSteps = 20;

void requireDone(const std::error_code& error, const fs::path& path) {
    if (error) {
        throw Error({.kind = DiagnosticKind::unwritable,
                     .message = "cannot be written: " + error.message(),
                     .file = toUtf8(path),
                     .cure = "free some disk space, or set SEGUE_CONFIG_DIR to a folder that you "
                             "may write to"});
    }
}

void renameStep(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    requireDone(error, to);
}

void makeFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    requireDone(error, folder);
}

void removeStep(const fs::path& step) {
    // Renamed first, so that no part of it is ever taken for a whole step.
    const fs::path rubbish = step.parent_path() / "removed";
    std::error_code ignored;
    fs::remove_all(rubbish, ignored);
    fs::rename(step, rubbish, ignored);
    fs::remove_all(rubbish, ignored);
}

void writeStep(const fs::path& step, std::span<const FileRewrite> rewrites) {
    makeFolder(step);
    for (std::size_t at = 0; at < rewrites.size(); ++at) {
        writeFile(step / fmt::format("{}.path", at), toUtf8(realPathOf(rewrites[at].file)));
        writeFile(step / fmt::format("{}.before", at), rewrites[at].before);
        writeFile(step / fmt::format("{}.after", at), rewrites[at].after);
    }
}

std::vector<FileRewrite> readStep(const fs::path& step) {
    std::vector<FileRewrite> rewrites;
    const auto part = [&](std::string_view name) {
        return step / fmt::format("{}.{}", rewrites.size(), name);
    };
    for (std::error_code error; fs::exists(part("path"), error);) {
        rewrites.push_back(
            {toPath(readFile(part("path"))), readFile(part("before")), readFile(part("after"))});
    }
    return rewrites;
}

Error editedSince(const fs::path& file, const fs::path& step) {
    return Error({.kind = DiagnosticKind::changedSince,
                  .message = "has been edited since the fix, so nothing was taken back",
                  .file = toUtf8(file),
                  .cure = fmt::format(
                      "undo that edit first, or merge by hand with the earlier version in {}",
                      toUtf8(step))});
}

/// All the new files are written before any takes its place, so a full disk changes nothing.
void replaceFiles(std::span<const FileRewrite> rewrites, std::string FileRewrite::* version) {
    std::list<OutputFile> outputs;
    for (const FileRewrite& rewrite : rewrites) {
        outputs.emplace_back(rewrite.file).write(0, std::as_bytes(std::span(rewrite.*version)));
    }
    for (const FileRewrite& rewrite : rewrites) {
        std::error_code ignored;
        const fs::perms permissions = fs::status(rewrite.file, ignored).permissions();
        outputs.front().commit();
        outputs.pop_front();
        fs::permissions(rewrite.file, permissions, ignored);
    }
}

} // namespace

void requireWritable(const fs::path& file) {
    if (isReadOnly(file)) {
        throw Error({.kind = DiagnosticKind::unwritable,
                     .message = "is read-only, so nothing was changed",
                     .file = toUtf8(file),
                     .cure = "check it out first"});
    }
}

Error changedSinceCheck(const fs::path& file) {
    return Error({.kind = DiagnosticKind::changedSince,
                  .message = "has changed since the check, so nothing was touched",
                  .file = toUtf8(file),
                  .cure = "check again"});
}

std::vector<fs::path> Journal::steps() const {
    std::vector<fs::path> found;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
        if (parseNumber(toUtf8(entry.path().filename()))) {
            found.push_back(entry.path());
        }
    }
    std::ranges::sort(found);
    return found;
}

bool Journal::hasUnfinishedStep() const {
    std::error_code ignored;
    return fs::exists(unfinished(), ignored);
}

std::vector<fs::path> Journal::takeBackUnfinished() const {
    std::vector<FileRewrite> rewrites = readStep(unfinished());
    std::vector<fs::path> files;
    std::ranges::transform(rewrites, std::back_inserter(files), &FileRewrite::file);
    // One that is neither version was saved by the user since, and is theirs.
    std::erase_if(rewrites, [](const FileRewrite& rewrite) {
        return !stampOf(rewrite.file) || readFile(rewrite.file) != rewrite.after;
    });
    replaceFiles(rewrites, &FileRewrite::before);
    removeStep(unfinished());
    return files;
}

std::vector<fs::path> Journal::recover() const {
    if (!hasUnfinishedStep()) {
        return {};
    }
    const FileLock lock(folder_ / "steps");
    return takeBackUnfinished();
}

void Journal::apply(std::span<const FileRewrite> rewrites, std::string_view title) const {
    makeFolder(folder_);
    const FileLock lock(folder_ / "steps");
    takeBackUnfinished();
    for (const FileRewrite& rewrite : rewrites) {
        requireWritable(rewrite.file);
        if (readFile(rewrite.file) != rewrite.before) {
            throw changedSinceCheck(rewrite.file);
        }
    }
    const fs::path draft = folder_ / "draft";
    removeStep(draft);
    writeStep(draft, rewrites);
    writeFile(draft / "title", title);
    renameStep(draft, unfinished());
    const std::vector<fs::path> earlier = steps();
    const double last =
        earlier.empty() ? 0 : parseNumber(toUtf8(earlier.back().filename())).value_or(0);
    try {
        replaceFiles(rewrites, &FileRewrite::after);
        renameStep(unfinished(), folder_ / fmt::format("{:08.0f}", last + 1));
    } catch (const Error&) {
        takeBackUnfinished();
        throw;
    }
    std::for_each(earlier.begin(), earlier.end() - std::min(std::ssize(earlier), mostSteps - 1),
                  removeStep);
}

std::optional<std::string> Journal::titleOfUndo() const {
    const std::vector<fs::path> all = steps();
    if (all.empty() || !std::ranges::all_of(readStep(all.back()), [](const FileRewrite& rewrite) {
            return stampOf(rewrite.file) && readFile(rewrite.file) == rewrite.after;
        })) {
        return std::nullopt;
    }
    return stampOf(all.back() / "title") ? readFile(all.back() / "title") : "";
}

std::vector<fs::path> Journal::undo() const {
    if (hasUnfinishedStep()) {
        return recover();
    }
    if (steps().empty()) {
        return {};
    }
    const FileLock lock(folder_ / "steps");
    const std::vector<fs::path> all = steps();
    if (all.empty()) {
        return {};
    }
    for (const FileRewrite& rewrite : readStep(all.back())) {
        if (const std::string now = readFile(rewrite.file); now != rewrite.before) {
            requireWritable(rewrite.file);
            if (now != rewrite.after) {
                throw editedSince(rewrite.file, all.back());
            }
        }
    }
    renameStep(all.back(), unfinished());
    return takeBackUnfinished();
}

} // namespace segue
