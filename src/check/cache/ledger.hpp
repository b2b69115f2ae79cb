#pragma once

#include "check/cache/cache_file.hpp"
#include "check/cache/fingerprint.hpp"
#include "check/cache/packing.hpp"

namespace segue {

/// Answers as the store does, and notes which media one piece of work asked about.
class MediaLog final : public MediaCatalog {
public:
    MediaLog(const Score& score, MediaStore& store, Fingerprinter& fingerprinter)
        : scores_{&score}, store_(store), fingerprinter_(fingerprinter) {}

    /// The media of this edited copy of the Score count as the Score's own.
    void follow(const Score& copy) { scores_.push_back(&copy); }

    const MediaInfo& info(const MediaSource& source) override;
    const MidiInfo& midi(const MediaSource& source) override;
    std::optional<Decibels> loudness(const MediaSource& source, LoudnessMeasure measure) override;

    /// Ascending.
    const std::vector<MediaIndex>& asked() const { return asked_; }
    /// Whether a file could not be played. That may pass with no change to it, as a lock does.
    bool metTrouble() const { return metTrouble_; }

private:
    void note(const MediaSource& source);

    std::vector<const Score*> scores_;
    MediaStore& store_;
    Fingerprinter& fingerprinter_;
    std::vector<MediaIndex> asked_;
    bool metTrouble_ = false;
};

template <typename Result>
struct LedgerEntry {
    std::vector<MediaIndex> media;
    /// Of those media, when the work was done.
    std::uint64_t fingerprint = 0;
    Result result;
};

/// What earlier checks worked out from the very same Score, each result with the media that it
/// rests on. So a new recording redoes only the work that used the old one. Any thread may use it.
class Ledger {
public:
    /// With an empty `path`, or a Score that has no digest, it keeps nothing.
    Ledger(const std::filesystem::path& path, const Score& score, MediaStore& store,
           Fingerprinter& fingerprinter)
        : score_(score), store_(store), fingerprinter_(fingerprinter),
          isKept_(!path.empty() && score.digest != 0),
          file_(isKept_ ? path : std::filesystem::path(), score.digest) {}

    /// What `work(MediaLog&)` returns, or returned in an earlier check. That may depend only on the
    /// Score, on what `key` was made of, and on the media that it asks the log about.
    template <typename Work>
    auto recall(std::uint64_t key, const Work& work) {
        using Entry = LedgerEntry<std::invoke_result_t<Work, MediaLog&>>;
        if (const std::optional<CacheFile::Hit> hit = file_.find(key)) {
            auto entry = unpack<Entry>(hit->bytes);
            if (entry.fingerprint == fingerprinter_.of(entry.media)) {
                return std::move(entry.result);
            }
        }
        MediaLog log(score_, store_, fingerprinter_);
        Entry entry{.result = work(log)};
        // Damage that shows only while decoding must show again in the next check.
        if (isKept_ && !log.metTrouble() && store_.lateProblems().empty()) {
            entry.media = log.asked();
            entry.fingerprint = fingerprinter_.of(entry.media);
            file_.add(key, pack(entry));
        }
        return std::move(entry.result);
    }

    void save() const { file_.save(); }

private:
    const Score& score_;
    MediaStore& store_;
    Fingerprinter& fingerprinter_;
    bool isKept_;
    CacheFile file_;
};

} // namespace segue
