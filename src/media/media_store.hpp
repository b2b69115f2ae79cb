#pragma once

#include "base/file_stamp.hpp"
#include "base/media_source.hpp"

#include <memory>
#include <span>

namespace segue {

class BlockCache;

/// Random access to one source's samples, at its own rate and with its edits applied.
/// Any thread may read, and the same frames always give the same samples.
class MediaReader {
public:
    virtual ~MediaReader() = default;

    virtual const MediaInfo& info() const = 0;

    /// Fills `interleaved`, which holds a whole number of frames in WAV channel order, from the
    /// source's frame `from`. Frames outside the media are silence, as are samples that are not
    /// finite. Never throws for bad media: see MediaStore::lateProblems.
    virtual void read(FramePos from, std::span<float> interleaved) = 0;

    /// As read(), for a pass through the loop region that is followed by another: the end of the
    /// region has its crossfade or its mend.
    virtual void readWrapping(FramePos from, std::span<float> interleaved) = 0;

    /// As in a WAVE_FORMAT_EXTENSIBLE header, and never 0.
    virtual std::uint32_t channelMask() const = 0;
};

/// Opens media when they are first asked for, and keeps what it has decoded within a budget.
/// Sources with the same content and edits share all of it. Any thread may use it.
class MediaStore : public MediaCatalog {
public:
    explicit MediaStore(std::size_t budgetBytes = std::size_t{128} << 20);
    ~MediaStore() override;
    MediaStore(const MediaStore&) = delete;
    MediaStore& operator=(const MediaStore&) = delete;

    const MediaInfo& info(const MediaSource& source) override;
    const MidiInfo& midi(const MediaSource& source) override;
    std::optional<Decibels> loudness(const MediaSource& source, LoudnessMeasure measure) override;

    /// As info(), but it keeps nothing that is not open yet. Each open source takes about 2 kB.
    MediaInfo glance(const MediaSource& source);

    /// From its first sample above -80 dBFS to its last, in its own frames. Empty if it has none.
    FrameRange soundingRange(const MediaSource& source);

    /// Lives as long as the store. Media that cannot play give silence.
    MediaReader& reader(const MediaSource& source);

    /// From now on, a thread of its own decodes a little ahead of each read. For live playback,
    /// where many voices may need their next block at the same moment.
    void startReadingAhead();

    /// The Mixers of this store share their resampled audio in it, within the same budget.
    BlockCache& cache();

    /// Of the source's file when it was opened. Nothing if it has none, or cannot play.
    std::optional<FileStamp> stampWhenOpened(const MediaSource& source);
    /// Adds a late problem if the source's file is no longer the one that was opened. For the end
    /// of a render, which may then hold parts of both versions.
    void noteIfChanged(const MediaSource& source);
    /// Damage that showed only while decoding. Those parts were read as silence.
    std::vector<Diagnostic> lateProblems() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace segue
