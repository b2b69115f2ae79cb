#pragma once

#include "base/diagnostics.hpp"
#include "base/level.hpp"
#include "base/time.hpp"

#include <variant>

namespace segue {

/// A voice that plays on through a seam, such as the music under a stinger, is `both`.
enum class SeamSide { outgoing, incoming, both };

/// A time for a gap and for what is off the beat, and a level for the rest.
using Amount = std::variant<Decibels, Milliseconds>;

inline std::string_view unitOf(const Amount& amount) {
    return std::holds_alternative<Decibels>(amount) ? "dB" : "ms";
}

/// In its own unit.
inline double numberOf(const Amount& amount) {
    const auto* level = std::get_if<Decibels>(&amount);
    return level != nullptr ? level->value : std::get<Milliseconds>(amount).count;
}

/// Where a fault is made, which is where its cause is looked for.
struct Culprit {
    enum class Kind {
        /// The rule cuts or fades the audio there.
        rule,
        /// No clip lies where the cue says that the music is.
        cue,
        /// A clip's or a file's own start or end.
        audio,
        /// The two sides do not suit each other.
        pair
    };

    Kind kind = Kind::audio;
    SeamSide side = SeamSide::both;

    bool operator==(const Culprit&) const = default;
};

/// What one judge heard at one seam.
struct Fault {
    DiagnosticKind kind = DiagnosticKind::click;
    Severity severity = Severity::warning;
    /// Roughly, dB above the point where it can be heard.
    double audibility = 0;
    /// From the seam to where it starts, in the seam's frames.
    Frames offset;
    Amount amount;
    /// For people: "a click".
    std::string message;
    /// For people: "14 dB above the music around it, at 4 kHz".
    std::string measurement;
    /// One side, if the fault would be there whatever the other side was.
    SeamSide blame = SeamSide::both;
    Culprit culprit;

    Decibels level() const { return std::get<Decibels>(amount); }
    Milliseconds length() const { return std::get<Milliseconds>(amount); }
    bool operator==(const Fault&) const = default;
};

} // namespace segue
