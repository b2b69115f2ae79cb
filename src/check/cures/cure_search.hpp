#pragma once

#include "check/cures/trial.hpp"

namespace segue {

struct SeamFault {
    Seam seam;
    Fault fault;
};

/// Gives the finding the least intrusive edits that remove its faults, and says why if they do not
/// hold. It starts from any edits that the finding has. Returns their retrial, if there are any.
std::optional<Retrial> findCure(const Score& score, CureTrial& trial, std::vector<SeamFault> faults,
                                Finding& finding);

} // namespace segue
