#pragma once

#include "check/check.hpp"

namespace segue {

/// The command line that renders a few seconds on each side of one seam.
std::string commandFor(const CheckSource& source, const Seam& seam);

} // namespace segue
