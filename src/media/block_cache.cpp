#include "media/block_cache.hpp"

namespace segue {

BlockCache::Samples BlockCache::get(Key key, std::size_t samples,
                                    const std::function<void(std::span<float>)>& fill) {
    const auto block = findOrAdd(key, samples * sizeof(float));
    const std::scoped_lock lock(block->filling);
    if (!block->samples) {
        auto fresh = std::make_unique_for_overwrite<float[]>(samples);
        fill({fresh.get(), samples});
        block->samples = std::move(fresh);
    }
    return block->samples;
}

std::size_t BlockCache::Hash::operator()(const Key& key) const {
    std::size_t hash = std::hash<const void*>{}(key.first);
    for (const std::int64_t number : key.second) {
        hash = hash * 1'000'003 + static_cast<std::size_t>(number);
    }
    return hash;
}

bool BlockCache::holds(Key key) {
    const std::scoped_lock lock(mutex_);
    return byKey_.contains(key);
}

std::shared_ptr<BlockCache::Block> BlockCache::findOrAdd(Key key, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    auto entry = byKey_.find(key);
    if (entry == byKey_.end()) {
        while (!held_.empty() && heldBytes_ + bytes > budgetBytes_) {
            evictOne();
        }
        entry = byKey_.emplace(key, std::make_shared<Block>()).first;
        entry->second->key = key;
        entry->second->bytes = bytes;
        held_.push_back(entry->second.get());
        heldBytes_ += bytes;
    }
    entry->second->lastUse = ++clock_;
    return entry->second;
}

// Evicting the oldest would never hit on a loop just above the budget. The older of two random
// blocks keeps much of such a loop, and seldom takes a block that is playing.
void BlockCache::evictOne() {
    const std::size_t a = random_.below(held_.size());
    const std::size_t b = random_.below(held_.size());
    Block*& victim = held_[held_[a]->lastUse < held_[b]->lastUse ? a : b];
    const Key key = victim->key;
    heldBytes_ -= victim->bytes;
    victim = held_.back();
    held_.pop_back();
    byKey_.erase(key);
}

} // namespace segue
