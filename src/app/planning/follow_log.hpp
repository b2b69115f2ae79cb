#pragma once

#include "app/planning/performance.hpp"
#include "app/planning/plan.hpp"

namespace segue {

/// Adds the rows of PlanOptions::log to the programme's script, and gives that a length if it has
/// none. Names that the source lacks are listed in one warning, and skipped. Throws Error.
void followLog(Programme& programme, const PlanOptions& options, Diagnostics& diagnostics);

} // namespace segue
