#pragma once

#include "app/progress.hpp"
#include "server/revisions.hpp"

#include <deque>
#include <map>

namespace segue::server {

/// The requests that take a while, under names that the page gives them, so that other requests
/// can follow or cancel them. Any thread may use it.
class Tasks {
public:
    /// Listed for as long as it lives.
    class Running {
    public:
        Running(Tasks& tasks, std::string name) : tasks_(tasks), name_(std::move(name)) {}
        ~Running();
        Running(const Running&) = delete;
        Running& operator=(const Running&) = delete;

        /// Any thread may call it. It must not outlive this object.
        Progress progress();

    private:
        Tasks& tasks_;
        std::string name_;
    };

    explicit Tasks(Revisions& revisions) : revisions_(revisions) {}

    /// It may come ahead of the task, on another connection.
    void cancel(std::string name);
    /// Those to come as well.
    void cancelAll();

    /// From 0 to 1, by name.
    std::map<std::string, double> done() const;

private:
    bool advance(const std::string& name, double done);

    Revisions& revisions_;
    mutable std::mutex mutex_;
    std::map<std::string, double> done_;
    /// The latest ones.
    std::deque<std::string> cancelled_;
    bool allCancelled_ = false;
    std::chrono::steady_clock::time_point nextAnnouncement_;
};

} // namespace segue::server
