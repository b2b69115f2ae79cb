#pragma once

#include "check/voices/window.hpp"

#include <atomic>
#include <filesystem>
#include <future>

namespace segue {

/// Of a file's place, size and time of change.
std::uint64_t fingerprintOf(const std::filesystem::path& file);

/// Of where a seam is and how it is played, which says all only within one Score.
std::uint64_t fingerprintOf(const Seam& seam);

/// Nothing if it is not one of this Score's own.
std::optional<MediaIndex> indexOf(const MediaSource& source, const Score& score);

/// Hashes what sound depends on. It looks at each of the Score's media once, so that all of a check
/// agrees on which version of a file it heard. Any thread may use it.
class Fingerprinter {
public:
    /// `ahead` has another thread look at all the media meanwhile, as far as it gets.
    explicit Fingerprinter(const Score& score, bool ahead = false);
    ~Fingerprinter() { isWanted_ = false; }

    /// Of all that a window's sound depends on, and nothing else: no name, no id, and no place in
    /// time but from the seam. So seams that sound alike share a verdict too.
    std::uint64_t of(const SeamWindow& window);
    /// Of their files and their edits.
    std::uint64_t of(std::span<const MediaIndex> media);

private:
    std::uint64_t of(const MediaSource& source);

    const Score& score_;
    /// 0 until it is first asked for.
    std::vector<std::atomic<std::uint64_t>> media_;
    std::atomic<bool> isWanted_{true};
    /// Last, because its end waits for the thread that uses the rest.
    std::future<void> lookingAhead_;
};

} // namespace segue
