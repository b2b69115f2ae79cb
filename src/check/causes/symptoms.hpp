#pragma once

#include "findings/finding.hpp"

namespace segue {

/// Adds a fault to those by which a baseline knows the finding.
void addSymptom(const Score& score, const Seam& seam, const Fault& fault, Finding& finding);

/// A level that drops and a length that is short are no better than their opposites.
Amount sizeOf(const Fault& fault);

} // namespace segue
