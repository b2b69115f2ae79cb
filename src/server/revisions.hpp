#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace segue::server {

/// Counts the changes of all that a page shows, so that the page can wait for the next.
/// Any thread may use it.
class Revisions {
public:
    using Revision = std::uint64_t;
    using Duration = std::chrono::steady_clock::duration;

    Revision announce();

    /// For a page that has dealt with `seen`. Returns the latest revision, as soon as that is
    /// another one, or else after a while.
    Revision await(Revision seen);

    /// Whether a page deals with `revision` within `patience`.
    bool awaitReader(Revision revision, Duration patience);
    Duration sinceLastReader() const;

    /// Ends all waiting, now and from now on.
    void close();

private:
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Revision latest_ = 1;
    Revision seen_ = 0;
    std::chrono::steady_clock::time_point lastReader_ = std::chrono::steady_clock::now();
    bool closed_ = false;
};

} // namespace segue::server
