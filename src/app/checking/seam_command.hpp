#pragma once

#include "app/checking/checking.hpp"
#include "app/source.hpp"
#include "findings/finding.hpp"

namespace segue {

/// The command line that renders a few seconds on each side of one seam.
std::string commandFor(const Source& source, const Seam& seam);

/// The command line that renders a finding before and after its cure.
std::string commandFor(const Source& source, const CheckRequest& request, const Finding& finding);

} // namespace segue
