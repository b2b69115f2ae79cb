#pragma once

#include "check/check.hpp"

#include <optional>

// Reports for other programs and for the ears. docs/checks.md describes each.
namespace segue {

/// `failures` are the sources that could not be checked.
std::string checkJson(std::span<const CheckReport> reports, std::span<const Diagnostic> failures);

/// JUnit XML, with a case for each seam and for each finding in the settings. A case fails for a
/// finding of at least `failOn` that is not accepted; with no `failOn`, none does.
std::string checkJunit(std::span<const CheckReport> reports, std::span<const Diagnostic> failures,
                       std::optional<Severity> failOn);

struct ReelSource {
    CheckSource source;
    const CheckReport& report;
};

/// Writes at most `limit` seams, worst first, with a marker on each. Returns how many, and writes
/// nothing if there are none. An exception from `tick`, which follows each seam, cancels it.
std::size_t writeReel(const std::filesystem::path& path, std::span<const ReelSource> sources,
                      std::size_t limit, const std::function<void()>& tick = {});

} // namespace segue
