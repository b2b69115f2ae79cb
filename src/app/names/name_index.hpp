#pragma once

#include "score/score.hpp"

#include <mutex>

namespace segue {

/// Finds the events and nodes of a Score by name, in time that does not grow with the Score. It is
/// filled in when first asked, and any thread may ask. The Score must outlive it, unchanged.
class NameIndex {
public:
    struct Entry {
        const Identity* identity = nullptr;
        /// Null for an event.
        const Node* node = nullptr;
    };

    explicit NameIndex(const Score& score) : score_(score) {}

    const Score& score() const { return score_; }
    std::vector<Entry> all() const;
    /// All that `typed` could be the name, the path, the end of the path, the GUID or the id of,
    /// and perhaps some others.
    std::vector<Entry> candidatesFor(std::string_view typed) const;

private:
    /// Sorted by the hash of a key.
    using Table = std::vector<std::pair<std::size_t, Entry>>;

    const Score& score_;
    mutable std::once_flag filled_;
    mutable Table table_;
};

} // namespace segue
