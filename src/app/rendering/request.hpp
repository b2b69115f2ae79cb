#pragma once

#include "app/exit_status.hpp"
#include "app/rendering/batch.hpp"

// From what a user asks to render, to a Batch; and from its results, to what they are told.

namespace segue {

struct RenderRequest {
    /// As typed. With none, the source's obvious one is meant.
    std::vector<std::string> targets;
    /// Every playlist and every event as well.
    bool all = false;
    /// For each of them.
    Job job;
    /// A file for one target, and else a folder. Empty is the current folder.
    std::filesystem::path output;
};

/// Throws Error if several outputs would go to one file.
Batch batchOf(const Source& source, const RenderRequest& request);

/// RenderRequest::output, for a folder and a name that are given apart. The name may be empty or
/// lack its extension, is a folder's for stems, and is not used for several targets. Throws Error.
std::filesystem::path outputIn(const std::filesystem::path& folder, std::string_view typedName,
                               const Source& source, std::span<const Target> targets,
                               const RenderOptions& options);
/// A file that the batch names, and so may replace, although Segue did not write it.
std::optional<std::filesystem::path> foreignFileIn(const Batch& batch);

/// Each once, since jobs that share a missing file or an effect would each name it.
std::vector<Diagnostic> diagnosticsOf(std::span<const JobResult> results);
ExitStatus statusOf(std::span<const JobResult> results);

/// For Batch::editor. An empty `asked` is the one that is remembered, and "default" the system's.
std::string chooseEditor(const std::string& asked);
/// Opens the files in the batch's editor, or their folder if they are many, and remembers the
/// editor. Returns what went wrong.
std::vector<Diagnostic> openResults(const Batch& batch, std::span<const JobResult> results);

} // namespace segue
