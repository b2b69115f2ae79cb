#pragma once

#include "check/causes/cause.hpp"
#include "check/cures/trial.hpp"

namespace segue {

/// Adds a finding for each of `causes`, and for each cause of the faults that are left among the
/// report's seams. A fault goes to the first cause whose cure removes it.
void mergeFaults(const CheckSource& source, CureTrial& trial, std::vector<Cause> causes,
                 CheckReport& report);

} // namespace segue
