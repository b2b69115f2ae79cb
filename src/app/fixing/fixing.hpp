#pragma once

// The only place where Segue writes to a source.

#include "app/checking/checking.hpp"

namespace segue {

struct FixRequest {
    /// Of the whole source.
    CheckRequest check;
    std::vector<std::string> ids;
    /// Every verified cure of an error or a warning that is not accepted, as far as they hold
    /// together.
    bool takesAll = false;
    /// For `ids`: edits that did not pass their trial too.
    bool takesAdvice = false;
};

struct SkippedCure {
    Finding finding;
    std::string reason;
};

struct FixPlan {
    std::shared_ptr<const Source> source;
    CheckReport before;
    std::vector<Finding> cures;
    std::vector<SkippedCure> skipped;

    std::vector<Edit> edits() const;
};

/// First takes back a fix that was cut short, unless `isDryRun`. Throws Error.
std::shared_ptr<const Source> openForFix(const std::filesystem::path& path,
                                         const SourceOptions& options, bool isDryRun,
                                         Diagnostics& notes);

/// Checks the source and chooses the cures. It writes nothing. Throws Error if one of `ids` cannot
/// be applied.
FixPlan planFix(const std::shared_ptr<const Source>& source, const FixRequest& request,
                const Progress& progress);

/// The same after a check of the whole source, of which `before` needs only the findings.
FixPlan planFix(const std::shared_ptr<const Source>& source, CheckReport before,
                const FixRequest& request, const Progress& progress);

/// Why Segue cannot write the finding's cure. Empty if it can.
std::string whyOnlyAdvice(const Source& source, const Finding& finding, bool takesAdvice = false);

/// A line for each value that changes, in the source's own words.
std::vector<std::string> describeEdits(const Source& source, std::span<const Edit> edits);

/// Throws Error if a file that the edits are for is read-only, or has changed since it was read.
void requireEditable(const Source& source, std::span<const Edit> edits);

/// Makes all of the plan's edits or none, and returns the files. Throws Error.
std::vector<std::filesystem::path> applyFix(const FixPlan& plan);
/// The same for some of its edits, on the files as they are now.
std::vector<std::filesystem::path> writeEdits(const FixPlan& plan, std::span<const Edit> edits);

struct FixOutcome {
    /// Of the source, read again.
    CheckResult check;
    /// Errors and warnings.
    std::vector<Finding> gone;
    std::vector<Finding> appeared;
    /// Each cure's finding has gone, and none has appeared.
    bool isAsPlanned = false;
};

FixOutcome checkAfterFix(const FixPlan& plan, const FixRequest& request, const Progress& progress);

/// Takes back the last fix of the source at `path`. Returns the files. Throws Error.
std::vector<std::filesystem::path> undoFix(const std::filesystem::path& path);
/// What undoFix would take back, for people. Nothing if it has nothing to, or would refuse.
std::optional<std::string> lastFixOf(const Source& source);

} // namespace segue
