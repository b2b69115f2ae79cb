#pragma once

#include "findings/report.hpp"

namespace segue {

/// For each seam, how often a player meets it. The wrap of a loop, which comes round with every
/// pass, has 1.
std::vector<double> frequenciesOf(std::span<const JudgedSeam> seams);

/// The places of the seams, those first that are most likely to matter: one of each rule and pair
/// of sides before a second of any, and then those that a player meets most often.
std::vector<std::size_t> likeliestFirst(std::span<const JudgedSeam> seams);

/// Puts the worst first, and keeps each seam pointing at its findings.
void rankFindings(CheckReport& report);

} // namespace segue
