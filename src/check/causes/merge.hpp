#pragma once

#include "check/causes/cause.hpp"
#include "check/cures/trial.hpp"

namespace segue {

/// Adds a finding for each of `causes`, and for each cause of the faults that are left among the
/// report's seams. A fault goes to the first cause whose cure removes it.
void mergeFaults(const CheckSource& source, CureTrial& trial, std::vector<Cause> causes,
                 CheckReport& report);

/// The same in a moment, since no cure is tried. So faults that one edit removes may be left in
/// several findings. `frequencies` has one for each of the report's seams.
void groupFaults(const CheckSource& source, std::vector<double> frequencies,
                 std::vector<Cause> causes, CheckReport& report);

} // namespace segue
