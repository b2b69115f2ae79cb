#pragma once

#include "sequencer/music/music_run.hpp"

namespace segue {

/// What one Play remembers of where it has been.
struct MusicHistory {
    /// By playlist.
    std::map<ShortId, ShortId> lastItem;
    /// By playlist or lone segment: how far past its entry cue its last segment was left.
    std::map<ShortId, Frames> lastExit;
};

/// When and how the music goes from one run to the next.
struct Transition {
    /// In the container's rules.
    std::size_t rule = noIndex;
    Departure departure;
    /// After the rule's jump.
    SegmentQueue destination;
    /// How far past its entry cue the destination starts.
    Frames skipped;
};

struct TransitionRequest {
    const Node& container;
    MusicRun& source;
    SegmentQueue destination;
    FramePos now;
    /// For the first music of a Play, whose look-ahead is not rendered.
    bool isStart = false;
    /// For a Seek: how far past the rule's entry point the destination starts.
    Frames sought;
};

/// Finds the first sync point that the matching rule allows and that leaves it enough time.
Transition planTransition(Stage& stage, const MusicHistory& history,
                          const TransitionRequest& request);

} // namespace segue
