#pragma once

#include "score/score.hpp"
#include "timeline/inputs.hpp"

namespace segue {

/// How Wwise's engine rounds: times to its buffers, and speeds to its steps. For a Score that
/// Wwise does not play, it rounds nothing.
class EngineGrid {
public:
    EngineGrid(const Score& score, const SequencerOptions& options);

    Frames buffer() const { return toFrames(buffer_, rate_); }
    /// In whole buffers.
    Frames fadeLength(Milliseconds time) const;
    /// As many as fit, or `length` itself if none does.
    Frames wholeBuffersIn(Frames length) const;
    /// Of the buffer that holds `at`. It is `at` itself where the grid is not kept.
    FramePos bufferStart(FramePos at) const;
    bool isKept() const { return isKept_; }

    bool isLinear() const { return isLinear_; }
    /// The nearest speed at which linear interpolation can read media of that rate.
    double speedNear(double speed, SampleRate media) const;

private:
    Milliseconds buffer_;
    SampleRate rate_;
    bool isKept_;
    bool isLinear_;
};

} // namespace segue
