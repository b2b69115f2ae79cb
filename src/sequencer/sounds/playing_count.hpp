#pragma once

#include "sequencer/core/stage.hpp"

namespace segue {

/// Counts the sounds and containers of one render. Containers within containers multiply, and
/// where their sounds make no voice, the limits on voices never stop them.
class PlayingCount {
public:
    /// Throws past a limit.
    void enter(const Identity& starting, FramePos now);
    void leave() { --underWay_; }

private:
    FramePos frame_;
    std::size_t onFrame_ = 0;
    std::size_t underWay_ = 0;
    std::size_t started_ = 0;
};

} // namespace segue
