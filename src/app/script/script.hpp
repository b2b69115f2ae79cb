#pragma once

#include "base/diagnostics.hpp"
#include "base/time.hpp"

#include <filesystem>
#include <vector>

namespace segue {

/// What the game does, in the user's words. With a value, `name` is a switch group, a state group
/// or a game parameter. Without, it is an event, a trigger or an object to play. A prefix such as
/// "state:" or "trigger:" settles a name that they share. "volume:LAYER" (dB) and "mute:LAYER" (on
/// or off) are the faders of a scene.
struct Change {
    std::string name;
    std::optional<std::string> value;

    bool operator==(const Change&) const = default;
};

/// Reads "NAME=VALUE" or "NAME". Throws Error.
Change parseChange(std::string_view text);
std::string formatChange(const Change& change);

struct TimedChange {
    Milliseconds at;
    Change change;
    /// How long a game parameter takes to get to the value.
    Milliseconds ramp;

    bool operator==(const TimedChange&) const = default;
};

/// Starts on the first value, and steps through them for ever.
struct Cycle {
    std::string name;
    std::vector<std::string> values;
    Milliseconds every;

    bool operator==(const Cycle&) const = default;
};

/// Choices made in place of chance. For a playlist they are the items that it plays first: the
/// name of a segment, "#3" for the third segment in the list, or "end". For a track, a container
/// or a segment they are its sub-tracks, items or entry points, counted from 1.
struct Pick {
    std::string object;
    std::vector<std::string> choices;

    bool operator==(const Pick&) const = default;
};

/// One performance of a target. It holds names and not ids, so it survives edits to the source.
struct Script {
    /// At the start. Each has a value.
    std::vector<Change> set;
    /// Those at the same time keep their order.
    std::vector<TimedChange> at;
    std::vector<Cycle> cycles;
    std::vector<Pick> picks;
    std::uint64_t seed = 0;

    /// What comes before it is played but not heard.
    Milliseconds from;
    /// Counted from `from`. Without it: until the music ends, or 10 s past both its first return
    /// and the last timed change; 10 minutes at most.
    std::optional<Milliseconds> length;
    /// In place of a length: this many passes of what repeats, then the fade or the natural tail.
    std::optional<int> loops;
    /// After the loops, or else over the end of the length.
    Milliseconds fadeOut;

    bool operator==(const Script&) const = default;
};

/// Adds the starting values, timed changes, cycles and picks of `more`. But for the timed changes,
/// each replaces what `script` had for the same name.
void addChanges(Script& script, const Script& more);

/// They would undo each other's steps.
Error twoCyclesOf(const std::string& name);

inline constexpr int mostLoops = 100'000;

/// Throws Error for a time beyond limits::duration. `what` names it in the message.
void refusePastDurationLimit(Milliseconds time, std::string_view what);

/// These two read TOML, and throw Error with the line. `file` is for messages.
Script parseScript(std::string_view text, const std::filesystem::path& file);
Script readScript(const std::filesystem::path& file);
/// As TOML.
std::string formatScript(const Script& script);

/// As users would type it: "15s", "1.25s". Unlike formatTime, it is exact to the frame.
std::string formatExactTime(Milliseconds time);
/// The time with the fewest digits that falls on this frame.
Milliseconds shortestTime(FramePos at, SampleRate rate);

} // namespace segue
