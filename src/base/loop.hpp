#pragma once

#include "base/tempo.hpp"

namespace segue {

/// A way to make a recording loop, in its own frames.
struct Loop {
    enum class Method {
        /// Where the file's loop points say.
        tagged,
        /// The music comes round again.
        repeat,
        /// All that sounds is one pass.
        whole,
        /// One pass, and a tail that rings past its last bar.
        tail,
        crossfade,
        /// Where the user says.
        given,
    };
    /// How the end is made to meet the start.
    enum class Join {
        cut,
        /// The frames around the wrap are replaced by a prediction from both sides.
        bridge,
        /// What follows the end fades out while the start fades in.
        blend,
        /// What follows the end is added to the start.
        fold,
    };

    Method method = Method::whole;
    FrameRange range;
    /// What lies from here to the loop is its intro.
    FramePos first = range.begin;
    Join join = Join::cut;
    /// What a bridge replaces on each side of the wrap. A blend has only the second.
    Frames before;
    Frames after;
    /// From 0 to 1.
    double confidence = 0;
    std::optional<Tempo> tempo;
};

inline constexpr Milliseconds shortestLoop{100};
inline constexpr double slowestLoopBpm = 20;
inline constexpr double fastestLoopBpm = 400;

/// What the user knows of the music.
struct LoopHints {
    std::optional<double> bpm;
    std::optional<int> bars;
    int beatsPerBar = 4;
};

} // namespace segue
