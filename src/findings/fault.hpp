#pragma once

#include "base/diagnostics.hpp"
#include "base/time.hpp"

namespace segue {

/// A voice that plays on through a seam, such as the music under a stinger, is `both`.
enum class SeamSide { outgoing, incoming, both };

/// What one judge heard at one seam.
struct Fault {
    DiagnosticKind kind = DiagnosticKind::click;
    Severity severity = Severity::warning;
    /// Roughly, dB above the point where it can be heard.
    double audibility = 0;
    /// From the seam to where it starts, in the seam's frames.
    Frames offset;
    /// In dB; for a gap and for a length off the grid, in milliseconds.
    double amount = 0;
    /// For people: "a click".
    std::string message;
    /// For people: "14 dB above the music around it, at 4 kHz".
    std::string measurement;
    /// One side, if the fault would be there whatever the other side was.
    SeamSide blame = SeamSide::both;

    bool operator==(const Fault&) const = default;
};

} // namespace segue
