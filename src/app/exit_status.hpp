#pragma once

#include "base/diagnostics.hpp"

#include <algorithm>
#include <span>

namespace segue {

/// How a request went, which the command line and the C API both return.
enum class ExitStatus {
    done = 0,
    /// Done, but media were missing or a check found an error.
    somethingWrong = 1,
    failed = 2,
};

inline ExitStatus statusOf(std::span<const Diagnostic> diagnostics) {
    return std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) > 0
               ? ExitStatus::somethingWrong
               : ExitStatus::done;
}

} // namespace segue
