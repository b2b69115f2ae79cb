#pragma once

#include "check/window/window.hpp"
#include "findings/fault.hpp"

namespace segue {

/// For a click, a gap or a tail. Other faults keep the culprit that their judge gave them.
Culprit culpritOf(const Fault& fault, const SeamWindow& window);

} // namespace segue
