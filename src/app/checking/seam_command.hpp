#pragma once

#include "app/source.hpp"
#include "findings/finding.hpp"

namespace segue {

/// The command line that renders a few seconds on each side of one seam.
std::string commandFor(const Source& source, const Seam& seam);

} // namespace segue
