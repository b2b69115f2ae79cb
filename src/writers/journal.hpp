#pragma once

#include "base/diagnostics.hpp"

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace segue {

struct FileRewrite {
    std::filesystem::path file;
    std::string before;
    std::string after;
};

/// Throws Error for a file that version control has not let go of.
void requireWritable(const std::filesystem::path& file);
Error changedSinceCheck(const std::filesystem::path& file);

/// Rewrites several files as one step, and takes such steps back, the latest first. It keeps both
/// versions of each file on disk before it touches any, so a run that is killed loses nothing: the
/// next one puts back what that had changed. Every failure throws Error.
class Journal {
public:
    /// One folder for each source. It need not exist.
    explicit Journal(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Refuses if a file is read-only, or is no longer as `before` has it.
    void apply(std::span<const FileRewrite> rewrites, std::string_view title = {}) const;
    /// Of the step that undo() would take back. Nothing if it has none, or would refuse.
    std::optional<std::string> titleOfUndo() const;
    /// Refuses if a file has been edited since. Returns the files, which are none if no step is
    /// left.
    std::vector<std::filesystem::path> undo() const;

    bool hasUnfinishedStep() const;
    /// Takes that step back. Returns its files.
    std::vector<std::filesystem::path> recover() const;

private:
    std::filesystem::path unfinished() const { return folder_ / "unfinished"; }
    std::vector<std::filesystem::path> takeBackUnfinished() const;
    /// The oldest first.
    std::vector<std::filesystem::path> steps() const;

    std::filesystem::path folder_;
};

} // namespace segue
