#pragma once

#include "check/cache/cache_file.hpp"
#include "check/window/window.hpp"

namespace segue {

/// What the mix judges heard, by the content of a window's audio and not by its files' names or
/// dates. So it survives a fresh checkout, and never takes new audio for old. Any thread may use
/// it.
class VerdictCache {
public:
    struct Verdict {
        std::vector<Fault> faults;
        bool fromEarlierCheck = false;
    };

    /// With an empty `file`, it lasts for one check only.
    VerdictCache(std::filesystem::path file, MediaStore& media)
        : file_(std::move(file)), media_(media) {}

    /// The verdict that is kept for this sound, or else that of `judge`.
    Verdict recall(const SeamWindow& window, const std::function<std::vector<Fault>()>& judge);
    /// Keeps nothing if a file has changed since it was opened, since either version may have been
    /// heard.
    void save();

private:
    struct Content {
        std::once_flag known;
        std::uint64_t digest = 0;
        std::optional<FileStamp> stamp;
    };

    std::uint64_t fingerprintOfMedia(const MediaSource& source);
    std::uint64_t digestOf(const MediaFile& file, const FileStamp& stamp);

    CacheFile file_;
    MediaStore& media_;
    std::mutex mutex_;
    /// By path and offset.
    std::map<std::pair<std::string, std::uint64_t>, Content> contents_;
};

} // namespace segue
