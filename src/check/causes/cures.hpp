#pragma once

#include "check/seam_judge.hpp"

namespace segue {

/// Gives each finding of a fault its cure: the first remedy that, once rendered, rids its worst
/// seams of the fault and brings no other; else general advice. `tick` is called for each finding.
void findCures(const CheckSource& source, SeamJudge& judge, CheckReport& report, int jobs,
               const std::function<void()>& tick);

} // namespace segue
