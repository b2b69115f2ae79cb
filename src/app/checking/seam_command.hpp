#pragma once

#include "app/source.hpp"
#include "check/check.hpp"

namespace segue {

/// `source` must outlive the result.
CheckSource checkSourceOf(const Source& source, std::string name);

/// The command line that renders a few seconds on each side of one seam.
std::string commandFor(const Source& source, const Seam& seam);

CheckReport checkWithCommands(const Source& source, const CheckOptions& options);

} // namespace segue
