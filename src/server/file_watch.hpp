#pragma once

#include "base/file_stamp.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace segue::server {

using FileNames = std::set<std::string>;

/// Notices saves by looking at sizes and times, which works alike on every system and on network
/// drives. The cost of a poll does not grow with the number of files that are only watched loosely.
class FileWatch {
public:
    /// What was read from the files is as of `readAt`.
    explicit FileWatch(FileStamp::Time readAt = FileStamp::Time::max()) : readAt_(readAt) {}

    /// Looked at in every poll. Its letter case need not match.
    void watchClosely(const std::string& name);
    /// Looked at in turn with the others.
    void watchLoosely(const std::string& name);

    /// The files that have changed, once a poll has found them all at rest.
    FileNames poll();

    FileNames closelyWatched() const { return close_; }

private:
    struct File {
        std::filesystem::path path;
        /// Nothing until the first look.
        std::optional<FileStamp> stamp;
    };

    /// Whether it has changed since the last look.
    bool look(File& file) const;

    FileStamp::Time readAt_;
    std::map<std::string, File> files_;
    FileNames close_;
    FileNames changed_;
    /// The file that had the last turn.
    std::string turn_;
};

} // namespace segue::server
