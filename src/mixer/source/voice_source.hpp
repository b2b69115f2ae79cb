#pragma once

#include "mixer/source/source_run.hpp"
#include "mixer/stereo.hpp"

namespace segue::mixing {

/// How far beyond both edges of its span a resampled voice is heard. The resampler's ring is kept,
/// so that clips that meet sum to the uncut signal.
Frames resamplerRing(SampleRate output);

/// A voice's audio at the output rate, ahead of any gain. Mono is at full level on both sides.
/// It holds no state, and a frame depends on the voice only up to resamplerRing() later.
/// It points into the timeline, so it must not be kept while that grows.
class VoiceSource {
public:
    /// What is slow to resample is kept in `cache`, unless that is null.
    VoiceSource(const Voice& voice, const Timeline& timeline, MediaStore& media, BlockCache* cache);

    /// Outside it, the voice is silent.
    FrameRange audible() const { return audible_; }
    bool isMono() const { return stream_.channels() == 1; }

    void read(StereoView into) const;
    /// The first run of `range`. Only for a voice that is audible somewhere.
    SourceRun firstRunOf(FrameRange range) const;

    /// All that decides the samples of a range, wherever in time it lies.
    using Excerpt = std::vector<BlockCache::Key>;
    /// Nothing for a voice that loops or changes its speed.
    std::optional<Excerpt> excerptOf(FrameRange range) const;

private:
    double positionAt(FramePos at) const;
    std::optional<RateLock> lockOf(const Pace::Step& step) const;
    FramePos loopEndShowsAt() const;

    const Voice* voice_;
    BlockCache* cache_;
    SampleRate output_;
    bool isLinear_;
    SampleRate sourceRate_;
    /// With the cut at the voice's start, and none at its end.
    MediaStream stream_;
    FramePos mediaEnd_;
    FrameRange audible_;
};

} // namespace segue::mixing
