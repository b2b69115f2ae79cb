#include "server/take_shelf.hpp"

namespace segue::server {

int TakeShelf::add(std::shared_ptr<Take> take) {
    // The new one, the one on show, and the one from before the last save.
    constexpr std::size_t fewest = 3;
    constexpr std::size_t most = 12;
    // 256 MiB.
    constexpr std::size_t mostBlocks = 1024;

    const std::scoped_lock lock(mutex_);
    entries_.push_front({++lastNumber_, std::move(take)});
    std::size_t count = 0;
    std::size_t blocks = 0;
    // Each save makes a new Source, which a take keeps alive with all its decoded media.
    std::set<const Source*> sources;
    entries_.remove_if([&](const Entry& entry) {
        blocks += entry.take->keptBlocks();
        sources.insert(&entry.take->source());
        ++count;
        return count > fewest && (count > most || blocks > mostBlocks || sources.size() > fewest);
    });
    return lastNumber_;
}

std::shared_ptr<Take> TakeShelf::find(std::int64_t number) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, number, &Entry::number);
    if (found == entries_.end()) {
        throw Error({.kind = DiagnosticKind::noTake,
                     .message = "this render has made room for newer ones",
                     .cure = "select it again"});
    }
    entries_.splice(entries_.begin(), entries_, found);
    return found->take;
}

void TakeShelf::noteSaved(const FileNames& saved) {
    const std::scoped_lock lock(mutex_);
    for (const Entry& entry : entries_) {
        entry.take->noteSaved(saved);
    }
}

} // namespace segue::server
