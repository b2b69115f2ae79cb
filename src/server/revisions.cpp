#include "server/revisions.hpp"

namespace segue::server {

Revisions::Revision Revisions::announce() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
    return ++latest_;
}

Revisions::Revision Revisions::await(Revision seen) {
    // A page that was closed holds a thread for this long.
    constexpr std::chrono::seconds longestWait{20};
    std::unique_lock lock(mutex_);
    seen_ = std::max(seen_, std::min(seen, latest_));
    lastReader_ = std::chrono::steady_clock::now();
    changed_.notify_all();
    changed_.wait_for(lock, longestWait, [&] { return closed_ || latest_ != seen; });
    return latest_;
}

bool Revisions::awaitReader(Revision revision, Duration patience) {
    std::unique_lock lock(mutex_);
    if (seen_ > 0) {
        changed_.wait_for(lock, patience, [&] { return closed_ || seen_ >= revision; });
    }
    return seen_ >= revision;
}

Revisions::Duration Revisions::sinceLastReader() const {
    const std::scoped_lock lock(mutex_);
    return std::chrono::steady_clock::now() - lastReader_;
}

void Revisions::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
}

} // namespace segue::server
