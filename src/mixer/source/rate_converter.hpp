#pragma once

#include "base/time.hpp"

#include <functional>
#include <span>

namespace segue::mixing {

/// A stream played at a steady rate whose frames meet the output's again and again.
struct RateLock {
    /// `sourceFrames` of the stream take as long as `outputFrames`. They share no factor.
    std::int64_t sourceFrames = 1;
    std::int64_t outputFrames = 1;
    /// One meeting: an output frame, and the stream's frame that it plays.
    FramePos outputAnchor;
    FramePos sourceAnchor;
};

/// Whether the frames meet often enough, and the ratio is modest enough, for convertRate.
bool canConvertRate(const RateLock& lock);

/// Both are flat to 91% of the lower Nyquist frequency, which is 20 kHz at 44.1 kHz.
enum class RateFilter {
    /// Nothing is mirrored or aliased, and errors are near -125 dB.
    full,
    /// A third as long, with errors near -85 dB. It mirrors the top 9% around that frequency.
    quick,
};

/// Whether both rates leave room above 20 kHz for what the quick filter mirrors.
bool canConvertRateQuickly(const RateLock& lock, SampleRate output);

struct RateConversion {
    RateLock lock;
    RateFilter filter = RateFilter::full;
    /// One or two.
    int channels = 2;
};

/// Fills `interleaved` from the stream's frame `from` on.
using ReadStream = std::function<void(FramePos from, std::span<float> interleaved)>;
/// Takes the output's frames from `at` on.
using TakeOutput = std::function<void(FramePos at, std::span<const float> interleaved)>;

/// Resamples with a polyphase filter. Nothing drifts, and a frame has the same bits in any window
/// and from whichever meeting the lock counts.
void convertRate(const RateConversion& conversion, FrameRange range, const ReadStream& read,
                 const TakeOutput& take);

} // namespace segue::mixing
