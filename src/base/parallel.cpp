#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace segue {

int workerCount(int jobs) {
    return jobs > 0 ? jobs : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void parallelFor(std::size_t count, int jobs, const std::function<void(std::size_t, int)>& work) {
    std::atomic<std::size_t> next = 0;
    std::once_flag firstFailure;
    std::exception_ptr failure;
    const auto run = [&](int worker) {
        try {
            for (auto item = next++; item < count; item = next++) {
                work(item, worker);
            }
        } catch (...) {
            next = count;
            std::call_once(firstFailure, [&] { failure = std::current_exception(); });
        }
    };
    {
        std::vector<std::jthread> others;
        const auto workers = std::min(static_cast<std::size_t>(workerCount(jobs)), count);
        try {
            for (std::size_t worker = 1; worker < workers; ++worker) {
                others.emplace_back(run, static_cast<int>(worker));
            }
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads will do.
        }
        run(0);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace segue
