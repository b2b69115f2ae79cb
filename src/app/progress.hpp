#pragma once

#include "base/diagnostics.hpp"

#include <functional>

namespace segue {

/// Told the share of the work that is done, from 0 to 1, on the thread that asked for the work.
/// Returning false cancels it: the work then throws cancelled(), and leaves no partial file.
/// May be empty.
using Progress = std::function<bool(double done)>;

inline Error cancelled() {
    return Error({.kind = DiagnosticKind::cancelled, .message = "cancelled"});
}

inline bool isCancellation(const Error& error) {
    return error.diagnostic.kind == DiagnosticKind::cancelled;
}

} // namespace segue
