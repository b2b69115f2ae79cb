#pragma once

#include "media/block_cache.hpp"
#include "mixer/source/interpolator.hpp"
#include "mixer/source/rate_converter.hpp"

namespace segue::mixing {

/// A stretch of a voice over which one way of reading its stream holds.
struct SourceRun {
    enum class Way { silence, copy, linear, sinc, polyphase };

    FrameRange range;
    Way way = Way::silence;
    MediaStream stream;
    StreamLine line;
    /// For a copy, and for the polyphase filter.
    RateLock lock;
    RateFilter filter = RateFilter::full;
    /// Whether another voice may well play the very same samples.
    bool mayRecur = false;

    /// All that decides the samples of a part of its stream, wherever in time that lies.
    BlockCache::Key keyOf(FrameRange part) const;

    /// `interleaved` holds the range, in the stream's channels. With a cache, what is slow to
    /// resample is kept there for other voices; the bits are the same.
    void read(std::span<float> interleaved, BlockCache* cache) const;
};

} // namespace segue::mixing
