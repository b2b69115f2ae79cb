#pragma once

#include "base/time.hpp"

#include <functional>
#include <map>
#include <utility>

namespace segue {

/// What is to happen, by time and then in the order in which it was asked for.
class Agenda {
public:
    using Key = std::pair<FramePos, std::uint64_t>;

    Key add(FramePos at, std::function<void()> task) {
        const Key key{at, added_++};
        if (spare_) {
            spare_.key() = key;
            spare_.mapped() = std::move(task);
            tasks_.insert(std::exchange(spare_, {}));
        } else {
            tasks_.emplace(key, std::move(task));
        }
        return key;
    }

    void remove(const Key& key) {
        if (auto removed = tasks_.extract(key)) {
            removed.mapped() = nullptr;
            spare_ = std::move(removed);
        }
    }
    std::size_t size() const { return tasks_.size(); }
    FramePos nextTime() const { return tasks_.empty() ? never : tasks_.begin()->first.first; }

    /// The task is out of the agenda while it runs, so it may destroy its own Alarm.
    void runNext() { tasks_.extract(tasks_.begin()).mapped()(); }

private:
    using Tasks = std::map<Key, std::function<void()>>;

    Tasks tasks_;
    /// A pitch that moves sets its voice's alarm again at every step, which then needs no memory.
    Tasks::node_type spare_;
    std::uint64_t added_ = 0;
};

/// One task that its owner can move or call off, and that never outlives it.
class Alarm {
public:
    explicit Alarm(Agenda& agenda) : agenda_(agenda) {}
    ~Alarm() { cancel(); }
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;

    void set(FramePos at, std::function<void()> task) {
        cancel();
        if (at < never) {
            key_ = agenda_.add(at, std::move(task));
        }
    }

    void cancel() {
        if (key_) {
            agenda_.remove(*key_);
            key_.reset();
        }
    }

private:
    Agenda& agenda_;
    std::optional<Agenda::Key> key_;
};

} // namespace segue
