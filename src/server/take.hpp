#pragma once

#include "app/listening/passage.hpp"
#include "server/file_watch.hpp"

#include <atomic>
#include <deque>

namespace segue::server {

/// Audio goes to the page in blocks of this length, counted from the start of a take.
inline constexpr Frames blockLength{32768};

/// A Passage as the page hears it: any block on demand. It keeps what it has mixed, within a
/// budget, because that is all there is of "before" once a WAV has been saved over.
/// Any thread may use it.
class Take {
public:
    /// Interleaved stereo. The last one of a take is shorter.
    using Block = std::shared_ptr<const std::vector<float>>;

    Take(std::shared_ptr<const Source> source, Passage passage);

    const Source& source() const { return *source_; }
    const Passage& passage() const { return passage_; }
    const FileNames& mediaFiles() const { return mediaFiles_; }

    /// Throws Error for one outside the take, and for one that can no longer be mixed.
    Block block(std::int64_t index, const Solo& solo);

    /// How many frames each peak covers. It divides blockLength or is a multiple of it.
    Frames peakLength() const;
    /// Mixes the whole take. For each peak: the lowest and highest left sample, then the right.
    std::vector<float> scan(const Progress& progress, const TrackChoice& tracks = {});

    /// If it plays any of these files, it mixes no more.
    void noteSaved(const FileNames& saved);
    std::size_t keptBlocks() const;

private:
    /// What is kept of one choice of tracks.
    struct Kept {
        TrackChoice tracks;
        std::map<std::int64_t, Block> scanned;
        std::deque<std::pair<std::int64_t, Block>> recent;
    };

    FrameRange rangeOf(std::int64_t block) const;
    std::set<std::int64_t> blocksWorthKeeping() const;
    void refuseIfOutdated() const;
    Block kept(std::int64_t index, const TrackChoice& tracks) const;
    /// With keptMutex_ held. It lets go of any other choice but the whole mix.
    Kept& keptOf(const TrackChoice& tracks);
    void keepRecent(std::int64_t index, const TrackChoice& tracks, Block block);

    std::shared_ptr<const Source> source_;
    Passage passage_;
    FileNames mediaFiles_;
    std::atomic<bool> outdated_ = false;

    /// It stays from block to block, so that its effects need no warming up.
    std::mutex mixerMutex_;
    std::optional<PassageMixer> mixer_;

    mutable std::mutex keptMutex_;
    Kept whole_;
    /// Of the choice that was mixed last.
    Kept chosen_;
};

} // namespace segue::server
