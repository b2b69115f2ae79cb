#pragma once

#include "analysis/beat.hpp"

namespace segue {

/// A whole file in memory.
class LoadedAudio {
public:
    /// `jobs` is the threads that decode it.
    LoadedAudio(MediaReader& reader, int jobs);

    SampleRate rate() const { return reader_.info().rate; }
    Frames frames(Milliseconds time) const { return toFrames(time, rate()); }
    Milliseconds time(Frames length) const { return toMilliseconds(length, rate()); }
    FramePos end() const { return FramePos{} + reader_.info().length; }
    /// The file's own loop points.
    const std::optional<FrameRange>& tagged() const { return reader_.info().loop; }
    /// Without the silence at its edges. Empty if it is all silence.
    FrameRange sounding() const { return sounding_; }

    /// The part of `range` that lies inside it, as one channel.
    std::span<const float> mono(FrameRange range) const;
    /// Interleaved, with a mono file in both channels, and silence outside the file.
    std::vector<float> stereo(FrameRange range) const;
    /// Their time 0 is the start of the range.
    AudioFeatures features(FrameRange range) const;

private:
    MediaReader& reader_;
    std::vector<float> mono_;
    FrameRange sounding_;
};

/// From -1 to 1, whatever their levels, over the length of the shorter. 0 for silence.
double correlationOf(std::span<const float> a, std::span<const float> b);
double meanSquareOf(std::span<const float> samples);

} // namespace segue
