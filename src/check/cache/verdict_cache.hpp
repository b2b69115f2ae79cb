#pragma once

#include "analysis/features.hpp"
#include "check/cache/cache_file.hpp"
#include "check/window/window.hpp"

namespace segue {

/// What the mix judges heard and what the analysis found, by the content of a window's audio and
/// not by its files' names or dates. So it survives a fresh checkout, and never takes new audio for
/// old. Any thread may use it.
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
    /// Likewise for the loudness of a window, in LUFS.
    std::optional<double> recallLoudness(const SeamWindow& window,
                                         const std::function<std::optional<double>()>& measure);
    /// Each file is analysed once. The result lives as long as the cache.
    const AudioFeatures& features(const MediaSource& source);
    /// Keeps nothing if a file has changed since it was opened, since either version may have been
    /// heard.
    void save();

private:
    struct Content {
        std::once_flag known;
        std::uint64_t digest = 0;
        std::optional<FileStamp> stamp;
    };

    struct Analysed {
        std::once_flag known;
        AudioFeatures features;
    };

    /// With whether an earlier check made it.
    template <typename Value>
    std::pair<Value, bool> remember(std::uint64_t key, const std::function<Value()>& make);
    std::uint64_t fingerprintOfWindow(const SeamWindow& window);
    std::uint64_t fingerprintOfMedia(const MediaSource& source);
    std::uint64_t digestOf(const MediaFile& file, const FileStamp& stamp);

    CacheFile file_;
    MediaStore& media_;
    std::mutex mutex_;
    /// By path and offset.
    std::map<std::pair<std::string, std::uint64_t>, Content> contents_;
    std::map<std::uint64_t, Analysed> analysed_;
};

} // namespace segue
