#pragma once

#include "app/source.hpp"
#include "findings/report.hpp"

#include <set>

namespace segue {

/// What a team has said about checking the sources in one folder, in `segue-check.toml` there.
struct TeamFile {
    /// Whether or not it exists.
    std::filesystem::path file;
    std::set<std::pair<GroupRef, ShortId>> neverSet;
    std::vector<std::string> ignoredKinds;
    /// Their paths.
    std::vector<std::string> ignoredObjects;
    /// The share of the seams that must be judged, from 0 to 1.
    std::optional<double> leastCoverage;
    /// Empty if it names none.
    std::filesystem::path baseline;

    /// Marks what is ignored, and holds the report to the least coverage.
    void apply(CheckReport& report) const;
    /// For a check that is under way, whose coverage is not known yet and is taken to be enough.
    void markIgnored(CheckReport& report) const { markIgnored(report, leastCoverage.has_value()); }
    void markIgnored(CheckReport& report, bool isCovered) const;
};

/// Empty if there is no such file. Throws Error for one that cannot be understood. A name that the
/// source lacks is a warning, since another source in the folder may have it.
TeamFile readTeamFile(const Source& source, Diagnostics& diagnostics);

/// The one that the team's file names; else the usual one, beside the source.
std::filesystem::path usualBaselineOf(const Source& source);

/// Has the team's file name the usual baseline, if it names none. Returns whether it wrote that
/// file.
bool nameUsualBaseline(const Source& source);

} // namespace segue
