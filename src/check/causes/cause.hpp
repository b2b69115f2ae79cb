#pragma once

#include "findings/finding.hpp"

#include <functional>

namespace segue {

/// A finding that was made without hearing a seam, and that has yet to gather the faults that it
/// explains. Its `edits` restore what was most likely meant, and have yet to be tried.
struct Cause {
    Finding finding;
    /// The seams at which it is itself a fault. May be empty.
    std::function<bool(const Seam&)> spoils;
    /// The faults that follow from it even if no edit is seen to remove them. May be empty.
    std::function<bool(const Seam&, const Fault&)> explains;
    /// The node or the bus that the finding names.
    ShortId object = 0;
};

} // namespace segue
