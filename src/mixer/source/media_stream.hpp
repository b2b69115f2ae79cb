#pragma once

#include "media/media_store.hpp"
#include "timeline/timeline.hpp"

namespace segue::mixing {

/// A voice's media as one run of frames at their own rate: the loop unrolled, mono left as it is,
/// and anything wider than stereo folded down. Positions are in its own frames.
struct MediaStream {
    MediaReader* reader = nullptr;
    int mediaChannels = 1;
    /// Its region is not empty.
    std::optional<VoiceLoop> loop;
    /// Outside it, the stream is silent.
    FrameRange cut;

    int channels() const { return std::min(mediaChannels, 2); }
    void read(FramePos from, std::span<float> interleaved) const;

    /// Where the last pass through the loop begins: `never` for an endless loop, 0 for none.
    FramePos lastPassBegin() const;
};

/// What a centre or surround channel, or a mono sound, gives to a side.
inline constexpr double minusThreeDecibels = 0.70710678118654752;

} // namespace segue::mixing
