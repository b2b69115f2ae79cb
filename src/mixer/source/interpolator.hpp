#pragma once

#include "mixer/source/media_stream.hpp"

namespace segue::mixing {

/// Output frame t plays the stream's position `position + (t - at) * ratio`.
struct StreamLine {
    FramePos at;
    double position = 0;
    double ratio = 1;

    double positionAt(FramePos frame) const {
        return position + static_cast<double>((frame - at).count) * ratio;
    }
};

/// Band-limited and stateless: each frame is a windowed sinc over the stream around its position.
/// It serves where the frames seldom meet: moving pitch, and ratios such as a
/// semitone's. Flat to 85% of the lower Nyquist frequency (78% when reading faster than the
/// output), with errors near -95 dB.
void interpolate(const MediaStream& stream, const StreamLine& line, FramePos from,
                 std::span<float> interleaved);

} // namespace segue::mixing
