#include "sequencer/core/engine_grid.hpp"

#include <algorithm>
#include <cmath>

namespace segue {

EngineGrid::EngineGrid(const Score& score, const SequencerOptions& options)
    : buffer_(score.engineBuffer), rate_(options.rate),
      isKept_(buffer_.count > 0 && options.keepsEngineGrid),
      isLinear_(buffer_.count > 0 && options.resampling == Resampling::engine) {}

Frames EngineGrid::fadeLength(Milliseconds time) const {
    if (buffer_.count == 0 || !(time.count > 0)) {
        return std::max(toFrames(time, rate_), Frames{});
    }
    // The engine was measured to count 1,024 frames as 21 ms. A guess: 512 count as what they last.
    const double counted = buffer_ == olderEngineBuffer ? 21 : buffer_.count;
    return toFrames(buffer_ * std::ceil(time.count / counted - 1e-9), rate_);
}

Frames EngineGrid::wholeBuffersIn(Frames length) const {
    const bool fits = buffer_.count > 0 && length >= buffer();
    return fits ? length - Frames{length.count % buffer().count} : length;
}

FramePos EngineGrid::bufferStart(FramePos at) const {
    return isKept_ && at < never ? at - Frames{at.index % buffer().count} : at;
}

double EngineGrid::speedNear(double speed, SampleRate media) const {
    if (!isLinear_ || speed == 0) {
        return speed;
    }
    // The step through the media is a 16.16 fixed-point number.
    const double stepsAtOwnSpeed = 65536.0 * media.hertz / rate_.hertz;
    return std::max(1.0, std::round(speed * stepsAtOwnSpeed)) / stepsAtOwnSpeed;
}

} // namespace segue
