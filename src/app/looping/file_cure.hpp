#pragma once

#include "app/source.hpp"
#include "findings/report.hpp"

namespace segue {

/// Gives the findings at an audio file's wrap the loop finder's answer as their cure.
void addLoopCures(const Source& file, CheckReport& report);

} // namespace segue
