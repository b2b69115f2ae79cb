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
        if (isHeld(entry.number)) {
            return false;
        }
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

void TakeShelf::hold(const std::string& tab, std::set<int> numbers) {
    // A tab that was killed never lets go.
    constexpr std::size_t mostTabs = 6;
    const std::scoped_lock lock(mutex_);
    std::set<int> released;
    if (const auto last = std::ranges::find(holdings_, tab, &Holding::tab);
        last != holdings_.end()) {
        released = std::move(last->numbers);
        holdings_.erase(last);
    }
    if (!numbers.empty()) {
        holdings_.push_front({tab, std::move(numbers)});
        holdings_.resize(std::min(holdings_.size(), mostTabs));
    }
    entries_.remove_if([&](const Entry& entry) {
        return released.contains(entry.number) && !isHeld(entry.number);
    });
}

bool TakeShelf::isHeld(int number) const {
    return std::ranges::any_of(
        holdings_, [&](const Holding& holding) { return holding.numbers.contains(number); });
}

void TakeShelf::noteSaved(const FileNames& saved) {
    const std::scoped_lock lock(mutex_);
    for (const Entry& entry : entries_) {
        entry.take->noteSaved(saved);
    }
}

} // namespace segue::server
