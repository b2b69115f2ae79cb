#pragma once

#include "base/simd.hpp"
#include "base/time.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace segue {

/// A count of frames from a seam, negative before it. A plain number, since it indexes samples.
using FrameOffset = std::int64_t;

/// The stereo audio around one seam. It is rendered only as far as a judge asks, so that a seam
/// that passes the cheap tests costs a short window.
class Excerpt {
public:
    using Render = std::function<void(FramePos from, std::span<float> stereo)>;

    /// `render` is asked only for frames in `known`. The rest read as silence.
    Excerpt(SampleRate rate, FramePos seam, FrameRange known, Render render);

    SampleRate rate() const { return rate_; }
    /// At least 1.
    FrameOffset frames(double milliseconds) const;
    double milliseconds(FrameOffset length) const;
    /// The music that a judge may compare the seam with is from first() up to, but without, last().
    FrameOffset first() const { return (context_.begin - seam_).count; }
    FrameOffset last() const { return (context_.end - seam_).count; }
    void narrowContext(FrameRange to) { context_ = intersection(context_, to); }

    /// Interleaved. It holds until the next call.
    std::span<const float> stereo(FrameOffset from, FrameOffset to);
    std::vector<double> channel(int index, FrameOffset from, FrameOffset to);
    /// The mean square of both channels.
    double power(FrameOffset from, FrameOffset to);
    float peak(FrameOffset from, FrameOffset to);
    /// power() of each whole step.
    std::vector<double> envelope(FrameOffset from, FrameOffset to, FrameOffset step);

private:
    std::span<float> slice(FrameOffset from, FrameOffset to) const;
    void makeRoom(FrameOffset room);
    void fill(FrameOffset from, FrameOffset to);

    SampleRate rate_;
    FramePos seam_;
    FrameRange known_;
    FrameRange context_;
    Render render_;
    /// Has room for the frames from -room_ up to room_. Those from begin_ up to end_ are rendered,
    /// and the rest are never touched, so they cost nothing.
    std::unique_ptr<float[]> held_;
    FrameOffset room_ = 0;
    FrameOffset begin_ = 0;
    FrameOffset end_ = 0;
};

} // namespace segue
