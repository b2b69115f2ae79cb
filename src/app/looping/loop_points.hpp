#pragma once

#include "base/loop.hpp"

#include <initializer_list>

namespace segue {

/// In the order of Loop::Join.
inline const std::initializer_list<std::string_view> loopJoinWords{"cut", "mend", "crossfade",
                                                                   "fold"};

/// A loop as a user gives it, in the frames of its recording.
struct LoopPoints {
    FramePos begin;
    /// Without it, the end of the recording.
    std::optional<FramePos> end;
    /// Where the new file starts. Without it, at `begin`.
    std::optional<FramePos> introFrom = FramePos{};
    Loop::Join join = Loop::Join::cut;
    /// Of a mend or a crossfade. Without it, a short one.
    std::optional<Milliseconds> joinLength;
    std::optional<Tempo> tempo;

    bool operator==(const LoopPoints&) const = default;
};

/// Throws Error if a recording of that length cannot loop so.
Loop loopAt(const LoopPoints& points, Frames recording, SampleRate rate);

/// The points that give the same file as a loop that was found.
LoopPoints pointsOf(const Loop& loop, SampleRate rate);

} // namespace segue
