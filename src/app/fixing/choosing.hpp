#pragma once

#include "app/fixing/fixing.hpp"

namespace segue {

/// Puts each of `wanted` among the plan's cures, or among those that it skips, unless another cure
/// takes it along.
void chooseCures(std::vector<Finding> wanted, FixPlan& plan, const FixRequest& request,
                 const Progress& progress);

/// The errors and warnings of `these` that `those` lack, or have less badly.
std::vector<Finding> findingsBeyond(const CheckReport& these, const CheckReport& those);

} // namespace segue
