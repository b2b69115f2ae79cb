#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace segue::mixing {

/// Lets threads that work on numbered items do one part of that work in the items' order.
class Turns {
public:
    /// Runs `work` once all earlier items have had their turn, unless abandon() comes first.
    /// Returns whether it ran.
    template <typename Work>
    bool take(std::size_t item, const Work& work) {
        spinFor(item);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return next_ == item || abandoned_; });
        if (abandoned_) {
            return false;
        }
        lock.unlock();
        work();
        lock.lock();
        ++next_;
        changed_.notify_all();
        return true;
    }

    /// For a thread that failed, and so will never take its turn.
    void abandon() {
        const std::scoped_lock lock(mutex_);
        abandoned_ = true;
        changed_.notify_all();
    }

private:
    /// Most turns are over sooner than a sleeping thread wakes, and all later ones wait for it.
    void spinFor(std::size_t item) const {
        using Clock = std::chrono::steady_clock;
        const auto limit = Clock::now() + std::chrono::microseconds(200);
        while (next_ + 1 == item && Clock::now() < limit) {
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<std::size_t> next_ = 0;
    bool abandoned_ = false;
};

} // namespace segue::mixing
