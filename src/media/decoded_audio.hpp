#pragma once

#include "base/file_stamp.hpp"
#include "media/block_cache.hpp"
#include "media/decoder.hpp"
#include "media/read_ahead.hpp"

namespace segue {

/// A Decoder made safe to play: its samples are finite, its damage is silence that is reported,
/// and what it takes long to decode is cached. Any thread may read.
class DecodedAudio {
public:
    /// A source that cannot play has a problem in its info, and no frames.
    DecodedAudio(const MediaSource& source, BlockCache& cache, ReadAhead& readAhead,
                 Diagnostics& lateProblems);

    const MediaInfo& info() const { return info_; }
    /// Never 0.
    std::uint32_t channelMask() const;
    const std::optional<FileStamp>& stampWhenOpened() const { return opened_; }
    bool isLossy() const { return decoder_ && decoder_->isLossy(); }
    /// Its file, or else its name: for messages.
    const std::string& file() const { return file_; }

    /// The frames must all lie inside the audio.
    void read(FramePos from, std::span<float> interleaved);
    void noteIfChanged() const;

private:
    BlockCache::Samples block(std::int64_t index);
    void decode(FramePos from, std::span<float> interleaved);
    void decodeWithoutOffset(FramePos from, std::span<float> interleaved);

    BlockCache& cache_;
    ReadAhead& readAhead_;
    Diagnostics& lateProblems_;
    bool removesDcOffset_;
    std::string file_;
    /// Nothing for a generator, or a file that cannot play.
    std::optional<FileStamp> opened_;
    std::unique_ptr<Decoder> decoder_;
    MediaInfo info_;
};

} // namespace segue
