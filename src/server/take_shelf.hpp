#pragma once

#include "server/take.hpp"

#include <list>

namespace segue::server {

/// The takes that were used last, by number. Any thread may use it.
class TakeShelf {
public:
    int add(std::shared_ptr<Take> take);
    /// Throws Error for one that has had to make room.
    std::shared_ptr<Take> find(std::int64_t number);

    /// These stay, whatever else is added, until the same tab holds others. Those that it held
    /// before then go, with the readings that only they kept alive.
    void hold(const std::string& tab, std::set<int> numbers);

    void noteSaved(const FileNames& saved);

private:
    struct Entry {
        int number = 0;
        std::shared_ptr<Take> take;
    };

    struct Holding {
        std::string tab;
        std::set<int> numbers;
    };

    bool isHeld(int number) const;

    std::mutex mutex_;
    /// The latest first.
    std::list<Holding> holdings_;
    /// The one used last comes first.
    std::list<Entry> entries_;
    int lastNumber_ = 0;
};

} // namespace segue::server
