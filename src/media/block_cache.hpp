#pragma once

#include "base/random.hpp"

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

namespace segue {

/// Decoded audio within a budget. Threads fill different blocks at once; those that want the same
/// block wait for the first.
class BlockCache {
public:
    using Samples = std::shared_ptr<const float[]>;
    /// Any address that stands for one source, and the numbers that tell its blocks apart.
    using Key = std::pair<const void*, std::array<std::int64_t, 9>>;

    explicit BlockCache(std::size_t budgetBytes) : budgetBytes_(budgetBytes) {}

    /// Calls `fill` with room for `samples` unless the block is held. The result stays valid when
    /// the cache lets go of it.
    Samples get(Key key, std::size_t samples, const std::function<void(std::span<float>)>& fill);
    bool holds(Key key);

private:
    struct Block {
        Key key;
        std::size_t bytes = 0;
        std::uint64_t lastUse = 0;
        /// Guards `samples`.
        std::mutex filling;
        Samples samples;
    };

    struct Hash {
        std::size_t operator()(const Key& key) const;
    };

    std::shared_ptr<Block> findOrAdd(Key key, std::size_t bytes);
    void evictOne();

    std::size_t budgetBytes_;
    std::mutex mutex_;
    std::size_t heldBytes_ = 0;
    std::uint64_t clock_ = 0;
    std::unordered_map<Key, std::shared_ptr<Block>, Hash> byKey_;
    std::vector<Block*> held_;
    RandomStream random_{0, 0};
};

} // namespace segue
