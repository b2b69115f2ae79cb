#pragma once

#include "check/check.hpp"

#include <set>

namespace segue {

/// A small change that may cure a fault.
struct Remedy {
    /// What the user would do, with its values.
    std::string advice;
    std::vector<Edit> edits;
};

/// The least intrusive first. The seam is not a marker.
std::vector<Remedy> remediesFor(const CheckSource& source, const Seam& seam, const Fault& fault);

/// What usually helps, for when no remedy was seen to.
std::string generalAdvice(const Seam& seam, const Fault& fault);

} // namespace segue
