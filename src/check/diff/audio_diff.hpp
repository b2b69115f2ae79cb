#pragma once

#include "findings/difference.hpp"
#include "media/media_store.hpp"

#include <functional>

// Subtracts one recording from another, and says where they part.
namespace segue {

/// Stereo audio that can be read at any place. Outside its length it is silent.
struct Recording {
    Frames length;
    std::function<void(FramePos from, std::span<float> stereo)> read;
};

/// One source as the mixer plays it at `rate`. Both must outlive the result, which only one
/// thread at a time may read.
Recording recordingOf(const MediaSource& source, MediaStore& media, SampleRate rate);

/// With the mean of its two channels in each.
Recording inMono(Recording recording);

/// How many frames later the same music comes in `later`; negative if it comes earlier. Nothing
/// if the first seconds of `first` are not found near the start of `later`.
std::optional<Frames> findOffset(const Recording& first, const Recording& later);

/// For audio that went through a lossy codec on one side only: it tells other music, but not
/// detail.
inline constexpr Tolerance lossyTolerance{{-6}, {-50}, {500}};

/// `offset` is as findOffset gives it.
AudioDifference subtract(const Recording& first, const Recording& second, Frames offset,
                         SampleRate rate, Tolerance tolerance);

/// `second` less `first`, with `range` as its own frames from 0. Both must outlive it.
Recording differenceOf(const Recording& first, const Recording& second, Frames offset,
                       FrameRange range);

} // namespace segue
