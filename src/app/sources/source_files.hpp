#pragma once

#include "score/score.hpp"

#include <filesystem>
#include <mutex>

namespace segue {

/// By any spelling or link, and whether or not the file exists yet.
bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Tells whether a path leads to one of the files or the media of a Score, by any spelling or link,
/// without asking the disk about each of a studio's files for each output. Any thread may ask.
/// The Score must outlive it, unchanged.
class SourceFiles {
public:
    explicit SourceFiles(const Score& score) : score_(score) {}

    bool contains(const std::filesystem::path& path) const;

private:
    void indexNames() const;
    void findLinks() const;

    const Score& score_;
    mutable std::once_flag namesIndexed_;
    /// Sorted by the hash of the file's name in lower case.
    mutable std::vector<std::pair<std::size_t, std::string_view>> byName_;
    mutable std::once_flag linksFound_;
    /// Where those of them that are symbolic links lead.
    mutable std::vector<std::filesystem::path> linkTargets_;
};

} // namespace segue
