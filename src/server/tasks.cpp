#include "server/tasks.hpp"

#include <algorithm>

namespace segue::server {

Tasks::Running::~Running() {
    const std::scoped_lock lock(tasks_.mutex_);
    tasks_.done_.erase(name_);
}

Progress Tasks::Running::progress() {
    return [this](double done) { return tasks_.advance(name_, done); };
}

void Tasks::cancel(std::string name) {
    constexpr std::size_t remembered = 64;
    const std::scoped_lock lock(mutex_);
    cancelled_.push_back(std::move(name));
    if (cancelled_.size() > remembered) {
        cancelled_.pop_front();
    }
}

void Tasks::cancelAll() {
    const std::scoped_lock lock(mutex_);
    allCancelled_ = true;
}

std::map<std::string, double> Tasks::done() const {
    const std::scoped_lock lock(mutex_);
    return done_;
}

bool Tasks::advance(const std::string& name, double done) {
    constexpr std::chrono::milliseconds betweenAnnouncements{100};
    const auto now = std::chrono::steady_clock::now();
    const std::scoped_lock lock(mutex_);
    // Most tasks are over before there is any news of them.
    if (done_.insert_or_assign(name, done).second) {
        nextAnnouncement_ = now + betweenAnnouncements;
    } else if (now >= nextAnnouncement_) {
        nextAnnouncement_ = now + betweenAnnouncements;
        revisions_.announce();
    }
    return !allCancelled_ && std::ranges::find(cancelled_, name) == cancelled_.end();
}

} // namespace segue::server
