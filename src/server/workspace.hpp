#pragma once

#include "app/source.hpp"
#include "server/file_watch.hpp"
#include "server/revisions.hpp"

#include <functional>
#include <thread>

namespace segue::server {

/// The source that the page has open. It is read again whenever one of its files is saved.
/// Any thread may use it.
class Workspace {
public:
    struct Status {
        /// Null until one is opened.
        std::shared_ptr<const Source> source;
        /// These count the sources that were opened, and all readings of them.
        int opening = 0;
        int reading = 0;
        /// The files whose saving caused the last reading, or the problem.
        FileNames saved;
        /// Why `source` is older than its files.
        std::optional<Diagnostic> problem;
    };

    /// `onSaved` hears of saved files on the watching thread, before they are read.
    Workspace(Revisions& revisions, std::function<void(const FileNames&)> onSaved);

    /// Throws Error, as may `prepare`, and then keeps what was open. The same source again only
    /// counts as a reading.
    std::shared_ptr<const Source> open(const std::filesystem::path& path,
                                       const SourceOptions& options,
                                       const std::function<void(const Source&)>& prepare = {});
    /// Takes the files as they are, even if one looks half saved. Throws Error.
    void readAgain();

    Status status() const;
    /// Throws Error if none is open.
    std::shared_ptr<const Source> source() const;

    /// For the media that are being listened to, whose saving should show at once.
    void watchClosely(const FileNames& files);

private:
    void keepWatch(const std::stop_token& stop);
    void takeSave(const FileNames& saved);
    void adopt(std::shared_ptr<const Source> source, FileStamp::Time readAt, FileNames saved);

    Revisions& revisions_;
    std::function<void(const FileNames&)> onSaved_;
    /// Held through each reading, so that an old source cannot replace a newer one.
    std::mutex readingMutex_;
    mutable std::mutex statusMutex_;
    Status status_;
    std::mutex watchMutex_;
    FileWatch watch_;
    std::jthread watcher_;
};

/// Null for media that are not in a file.
const std::string* fileOf(const MediaSource& media);

} // namespace segue::server
