#include "server/render_queue.hpp"

namespace segue::server {

RenderQueue::RenderQueue(Revisions& revisions, Tasks& tasks)
    : revisions_(revisions), tasks_(tasks),
      worker_([this](const std::stop_token& stop) { work(stop); }) {}

int RenderQueue::add(RenderOrder order) {
    constexpr std::ptrdiff_t mostKept = 50;
    int id = 0;
    change([&] {
        const auto same = std::ranges::find_if(slots_, [&](const Slot& slot) {
            return slot.order && slot.order->source == order.source &&
                   slot.entry.command == order.command;
        });
        if (same != slots_.end()) {
            id = same->entry.id;
            return;
        }
        const auto isOver = [](const Slot& slot) { return slot.entry.isOver(); };
        if (std::ranges::count_if(slots_, isOver) >= mostKept) {
            slots_.erase(std::ranges::find_if(slots_, isOver));
        }
        id = ++lastId_;
        slots_.push_back({{id, order.title, order.command}, std::move(order)});
    });
    return id;
}

void RenderQueue::cancel(int id) {
    change([&] {
        for (auto& [entry, order] : slots_) {
            if (entry.id == id) {
                order.reset();
                entry.state = entry.state == State::waiting ? State::cancelled : entry.state;
            }
        }
    });
}

void RenderQueue::clear() {
    change([&] { std::erase_if(slots_, [](const Slot& slot) { return slot.entry.isOver(); }); });
}

std::vector<RenderQueue::Entry> RenderQueue::entries() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Entry> entries;
    std::ranges::transform(slots_, std::back_inserter(entries), &Slot::entry);
    return entries;
}

int RenderQueue::revision() const {
    const std::scoped_lock lock(mutex_);
    return revision_;
}

bool RenderQueue::isBusy() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(slots_, [](const Slot& slot) { return !slot.entry.isOver(); });
}

void RenderQueue::work(const std::stop_token& stop) {
    const auto firstWaiting = [&] {
        return std::ranges::find(slots_, State::waiting,
                                 [](const Slot& slot) { return slot.entry.state; });
    };
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return firstWaiting() != slots_.end(); }) &&
           !stop.stop_requested()) {
        Slot& slot = *firstWaiting();
        slot.entry.state = State::rendering;
        ++revision_;
        RenderOrder order = *slot.order;
        lock.unlock();
        revisions_.announce();
        render(slot, std::move(order), stop);
        lock.lock();
    }
}

void RenderQueue::render(Slot& slot, RenderOrder order, const std::stop_token& stop) {
    for (Job& job : order.batch.jobs) {
        job.renderOptions.onWritten = [&](const RenderedFile& file) {
            change([&] { slot.entry.files.push_back(file); });
        };
    }
    Tasks::Running task(tasks_, slot.entry.task());
    const Progress progress = [&, report = task.progress()](double done) {
        const bool goesOn = report(done) && !stop.stop_requested();
        const std::scoped_lock lock(mutex_);
        return goesOn && slot.order;
    };
    State state = State::failed;
    std::vector<Diagnostic> diagnostics;
    try {
        Delivery delivery = deliver(std::move(order), progress);
        state = statusOf(delivery.results) == ExitStatus::failed ? State::failed : State::done;
        diagnostics = std::move(delivery.diagnostics);
    } catch (const Error& error) {
        if (isCancellation(error)) {
            state = State::cancelled;
        } else {
            diagnostics = {error.diagnostic};
        }
    } catch (const std::exception& error) {
        diagnostics = {{.kind = DiagnosticKind::internal, .message = error.what()}};
    }
    change([&] {
        slot.entry.state = state;
        slot.entry.diagnostics = std::move(diagnostics);
        slot.order.reset();
    });
}

void RenderQueue::change(const std::function<void()>& edit) {
    {
        const std::scoped_lock lock(mutex_);
        edit();
        ++revision_;
    }
    changed_.notify_all();
    revisions_.announce();
}

} // namespace segue::server
