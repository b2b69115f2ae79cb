#pragma once

#include "check/check.hpp"

// What was not judged is no pass, so each reason for it is a finding.

namespace segue {

/// The weight that ranks a finding ahead of any fault, since it hides an unknown number.
inline constexpr double hidesFaults = 1000;

/// For work units and banks that are missing or unreadable, and music that could not be searched.
void reportUnreadParts(const CheckSource& source, std::span<const Diagnostic> searchFailures,
                       CheckReport& report);

/// For each target of the search that has none of `seams`.
void reportTargetsWithoutSeams(const CheckSource& source, const SearchOptions& search,
                               std::span<const Seam> seams, CheckReport& report);

void reportIfNothingWasJudged(const CheckSource& source, const CheckOptions& options,
                              CheckReport& report);

} // namespace segue
