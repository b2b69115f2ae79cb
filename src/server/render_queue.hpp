#pragma once

#include "server/render_order.hpp"
#include "server/tasks.hpp"

#include <condition_variable>
#include <list>
#include <thread>

namespace segue::server {

/// Renders one order after another, whether or not a page is open, and keeps what came of the
/// latest. Any thread may use it.
class RenderQueue {
public:
    enum class State { waiting, rendering, done, failed, cancelled };

    struct Entry {
        int id = 0;
        std::string title;
        std::string command;
        State state = State::waiting;
        /// Those that are whole so far.
        std::vector<RenderedFile> files;
        std::vector<Diagnostic> diagnostics;

        bool isOver() const { return state != State::waiting && state != State::rendering; }
        /// Its name among the Tasks while it is rendering.
        std::string task() const { return "render " + std::to_string(id); }
    };

    RenderQueue(Revisions& revisions, Tasks& tasks);

    /// Returns its id. An order that is in the queue already, as after a double click, is not
    /// added.
    int add(RenderOrder order);
    /// Nothing happens to one that is over.
    void cancel(int id);
    /// Forgets those that are over.
    void clear();

    /// The oldest first.
    std::vector<Entry> entries() const;
    /// Counts the changes of the entries.
    int revision() const;
    bool isBusy() const;

private:
    struct Slot {
        Entry entry;
        /// Until it is over, or cancelled.
        std::optional<RenderOrder> order;
    };

    void work(const std::stop_token& stop);
    void render(Slot& slot, RenderOrder order, const std::stop_token& stop);
    /// Makes a change under the lock, and tells the pages.
    void change(const std::function<void()>& edit);

    Revisions& revisions_;
    Tasks& tasks_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    /// Only those that are over are erased, so the worker can keep hold of its own.
    std::list<Slot> slots_;
    int lastId_ = 0;
    int revision_ = 0;
    std::jthread worker_;
};

} // namespace segue::server
