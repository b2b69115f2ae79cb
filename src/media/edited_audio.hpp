#pragma once

#include "media/decoded_audio.hpp"
#include "media/media_store.hpp"

namespace segue {

/// Applies SourceEdits while it reads.
class EditedAudio final : public MediaReader {
public:
    /// `audio` must outlive it. Nothing is decoded until the first read.
    EditedAudio(DecodedAudio& audio, const SourceEdits& edits);

    const MediaInfo& info() const override { return info_; }

    void read(FramePos from, std::span<float> interleaved) override;
    void readWrapping(FramePos from, std::span<float> interleaved) override;
    std::uint32_t channelMask() const override { return audio_.channelMask(); }

private:
    /// Samples that take the place of the audio's own.
    struct Patch {
        FramePos at;
        std::vector<float> samples;
    };

    void placeLoop();
    FrameRange loopRegion() const;
    FrameRange rangeOf(FramePos from, std::span<const float> interleaved) const;
    void readUnpatched(FramePos from, std::span<float> interleaved);
    std::vector<float> copyOf(FrameRange range);
    void apply(const Patch& patch, FramePos from, std::span<float> interleaved) const;
    void makePatches();
    void crossfadeWrap();
    void mendWrap();

    DecodedAudio& audio_;
    SourceEdits edits_;
    MediaInfo info_;
    /// Where frame 0 lies in the untrimmed audio.
    Frames trimmed_;
    Frames crossfade_;
    bool mends_ = false;

    std::once_flag patched_;
    /// The head is part of every pass; the tail, of one that wraps or has nothing after it.
    Patch head_;
    Patch tail_;
};

} // namespace segue
