#pragma once

#include "base/time.hpp"

namespace segue {

/// A time as logs and editors write it, which may still need a frame rate.
struct Timecode {
    /// All of it but the frames.
    Milliseconds clock;
    std::optional<double> frames;
    /// Written with a semicolon: numbers are skipped, so that 29.97 frames a second keep to the
    /// clock.
    bool dropsFrames = false;

    /// Throws Error if it has frames, and the rate is missing or too low for them.
    Milliseconds time(std::optional<double> framesPerSecond) const;
};

/// What parseTime reads, with a sign or a decimal comma too; "01:00:05:12" and "01:00:05;12"; and a
/// date and time such as "2026-03-01T14:03:22.120Z", which counts from 1970.
std::optional<Timecode> parseTimecode(std::string_view text);

} // namespace segue
