#pragma once

#include "findings/report.hpp"

namespace segue {

/// For each seam, how often a player meets it. The wrap of a loop, which comes round with every
/// pass, has 1.
std::vector<double> frequenciesOf(std::span<const JudgedSeam> seams);

/// Puts the worst first, and keeps each seam pointing at its findings.
void rankFindings(CheckReport& report);

} // namespace segue
