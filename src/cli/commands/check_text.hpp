#pragma once

#include "findings/report.hpp"

namespace segue::cli {

/// What `segue check` prints for people: the findings, worst first, then the coverage.
/// Without `everything`, notes and accepted findings are only counted.
std::string checkText(std::span<const CheckReport> reports, bool everything);

} // namespace segue::cli
