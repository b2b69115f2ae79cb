#pragma once

#include "check/check.hpp"

namespace segue {

/// Adds a finding for each cause among the faults of the report's seams. They lack their commands
/// and cures.
void mergeFaults(const CheckSource& source, CheckReport& report);

/// Puts the worst first, and points each seam at its findings.
void rankFindings(CheckReport& report);

} // namespace segue
