#pragma once

#include "app/exit_status.hpp"
#include "app/progress.hpp"
#include "app/script/script.hpp"
#include "app/source.hpp"
#include "findings/report.hpp"

namespace segue {

struct CheckRequest {
    /// For sources that are opened by path. Its `jobs` is for the whole check.
    SourceOptions source;
    /// Targets as typed. With none, the whole source is checked.
    std::vector<std::string> only;
    /// Starting values, which hold at every seam that needs no other.
    std::vector<Change> set;
    /// If any, only the seams with these ids are judged.
    std::vector<std::string> seams;
    Shard shard;
    /// For seams whose media do not share a rate.
    SampleRate rate;
    bool usesCache = true;
    std::filesystem::path baseline;
    bool updatesBaseline = false;
    /// The least severity that fails the check. With none, no finding does.
    std::optional<Severity> failOn = Severity::error;
    /// Files that the caller is going to write, which no source may own.
    std::vector<std::filesystem::path> outputs;
    /// Whether sources that are opened by path stay open, for a caller that needs their audio.
    bool keepsSources = false;
    /// Whether the media that the check opens stay open in the source, for the caller's next step.
    /// Their decoded audio can take as much memory as a large project's Score.
    bool keepsMedia = true;
    /// If set, it is called a few times during a check with the findings so far, under the baseline
    /// and the team's file. First come those of the settings and of the musical judges. The report
    /// has only the seams that show a finding, and its coverage counts all that were judged so far.
    /// No cure has been tried. A finding keeps its id, unless another one's cure turns out to
    /// remove it too. It is called from one thread at a time for each source.
    std::function<void(CheckReport)> provisional;
};

struct CheckResult {
    std::vector<CheckReport> reports;
    /// One for each report. Null for one that was not kept.
    std::vector<std::shared_ptr<const Source>> sources;
    /// Why other sources could not be checked.
    std::vector<Diagnostic> failures;
    /// From reading the sources and the baseline, where it is no finding.
    std::vector<Diagnostic> diagnostics;
    ExitStatus status = ExitStatus::done;
};

/// Checks all that sourcesAt finds at each path. One that fails does not stop the rest. Throws
/// Error for a request that is wrong as a whole. `progress` may be called from any thread, but from
/// one at a time.
CheckResult checkSources(std::span<const std::filesystem::path> paths, const CheckRequest& request,
                         const Progress& progress);
/// The same for a source that is open, whose failure is thrown.
CheckResult checkSource(std::shared_ptr<const Source> source, const CheckRequest& request,
                        const Progress& progress);

/// What a check would find if the source's Score were `edited`. No baseline is applied.
CheckReport checkEdited(const Source& source, const Score& edited, const CheckRequest& request,
                        const Progress& progress);

/// `id` may be its first four digits or more. Throws Error unless exactly one has it.
const Finding& findingWithId(const CheckReport& report, std::string_view id);

} // namespace segue
