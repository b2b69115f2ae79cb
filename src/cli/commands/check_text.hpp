#pragma once

#include "findings/report.hpp"

namespace segue::cli {

struct CheckDetail {
    /// If not, notes and accepted findings are only counted, and long lists are cut short.
    bool everything = false;
    bool loudness = false;
};

/// What `segue check` prints for people: the coverage, and then the findings, worst first.
std::string checkText(std::span<const CheckReport> reports, CheckDetail detail);

/// Its first line.
std::string headlineOf(const Finding& finding);

/// "1 error, 2 warnings."
std::string tallyText(std::span<const CheckReport> reports);

} // namespace segue::cli
