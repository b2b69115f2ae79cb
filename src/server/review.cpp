#include "server/review.hpp"

#include "app/checking/baseline.hpp"
#include "app/checking/checking.hpp"
#include "base/files.hpp"
#include "server/requests.hpp"

#include <atomic>
#include <future>

namespace segue::server {
namespace {

void readReasons(Baseline& baseline, Review::Result& result) {
    result.reasons.clear();
    for (const Finding& finding : result.report.findings) {
        if (finding.accepted) {
            result.reasons[finding.id()] = baseline.reasonFor(finding, result.source->place());
        }
    }
}

std::set<std::string> applyAndListChanges(Baseline baseline, Review::Result& result) {
    CheckReport& report = result.report;
    const std::map<std::string, std::string> before = result.reasons;
    baseline.apply(report, result.source->place());
    readReasons(baseline, result);
    std::vector<std::pair<std::string, std::string>> differing;
    std::ranges::set_symmetric_difference(before, result.reasons, std::back_inserter(differing));
    std::set<std::string> ids;
    for (const auto& [id, reason] : differing) {
        ids.insert(id);
        for (const std::size_t seam : findingWithId(report, id).seams) {
            for (const std::size_t sharing : report.seams[seam].findings) {
                ids.insert(report.findings[sharing].id());
            }
        }
    }
    return ids;
}

std::optional<JudgedSeam> seamIn(const Review::Result& result, std::string_view id) {
    if (const JudgedSeam* found = result.report.seam(id)) {
        return *found;
    }
    // A cause in the settings may be best heard at a seam that was not judged.
    for (const Finding& finding : result.report.findings) {
        if (const std::optional<Seam>& seam = finding.example; seam && stableId(seam->key) == id) {
            return JudgedSeam{*seam, std::string(id), describe(*seam, result.source->score())};
        }
    }
    return std::nullopt;
}

} // namespace

Scope scopeOf(std::span<const Target> targets) {
    Scope scope;
    for (const Target& target : targets) {
        scope += (scope.empty() ? "" : ",") + keyOf(target);
    }
    return scope;
}

/// A check that several requests may wait for.
struct Review::Run {
    Scope scope;
    int reading = 0;
    std::atomic<double> done = 0;
    std::atomic<bool> isCancelled = false;
    std::promise<void> ending;
    std::shared_future<void> end = ending.get_future();

    void await(const Progress& progress) {
        while (end.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            if (!progress(done)) {
                isCancelled = true;
                throw cancelled();
            }
        }
        end.get();
    }
};

void Review::checkOnce(const Request& request, const Progress& progress) {
    const Scope scope = scopeOf(request.targets);
    std::unique_lock lock(mutex_);
    const Result* kept = find(scope);
    const bool isDone = kept != nullptr && kept->reading == request.reading && !kept->isPartial;
    lock.unlock();
    if (isDone) {
        applyBaseline(request.baseline, scope);
    } else {
        shareCheck(request, progress);
    }
}

void Review::shareCheck(const Request& request, const Progress& progress) {
    const Scope scope = scopeOf(request.targets);
    std::unique_lock lock(mutex_);
    for (const std::shared_ptr<Run>& other : runs_) {
        if (other->scope == scope && other->reading >= request.reading && !other->isCancelled) {
            const std::shared_ptr<Run> shared = other;
            lock.unlock();
            shared->await(progress);
            return;
        }
        // The tab that started it may be gone, and then nobody else would stop it.
        other->isCancelled = other->isCancelled || other->reading < request.reading;
    }
    const auto run = runs_.emplace_back(std::make_shared<Run>());
    run->scope = scope;
    run->reading = request.reading;
    lock.unlock();
    try {
        check(request, [&](double done) {
            run->done = done;
            return progress(done) && !run->isCancelled;
        });
        run->ending.set_value();
    } catch (...) {
        run->ending.set_exception(std::current_exception());
    }
    lock.lock();
    runs_.remove(run);
    run->end.get();
}

void Review::check(const Request& request, const Progress& progress) {
    // A result keeps its source for as long as it is on show, beside those of later saves.
    CheckRequest asked{.baseline = stampOf(request.baseline) ? request.baseline : "",
                       .keepsMedia = false};
    for (const Target& target : request.targets) {
        asked.only.push_back(spellTarget(request.source->names(), target));
    }
    asked.provisional = [&](CheckReport report) {
        Result partial{request, std::move(report)};
        partial.isPartial = true;
        const std::scoped_lock lock(mutex_);
        // Another source may have been opened meanwhile.
        if (request.reading >= firstReading_) {
            keep(std::move(partial));
        }
    };
    CheckResult checked = checkSource(request.source, asked, progress);
    Result result{request, std::move(checked.reports.front()), std::move(checked.diagnostics)};
    const std::scoped_lock lock(mutex_);
    // One that was cancelled must not replace the check that took its place.
    if (!progress(1) || request.reading < firstReading_) {
        throw cancelled();
    }
    keep(std::move(result));
}

void Review::keep(Result result) {
    constexpr std::size_t mostScopes = 3;
    const Scope scope = scopeOf(result.targets);
    // The user may have accepted something while it ran.
    Baseline baseline(result.baseline);
    baseline.apply(result.report, result.source->place());
    readReasons(baseline, result);
    int oldestReading = result.reading - 1;
    if (const Result* last = find(scope); last != nullptr && !last->isPartial) {
        if (result.isPartial || last->reading > result.reading) {
            return;
        }
        result.changes = changesBetween(last->report, result.report);
        oldestReading = last->reading;
    }
    result.serial = ++lastSerial_;
    // A tab that still shows another scope has checked it again by now.
    results_.remove_if([&](const Result& other) {
        return scopeOf(other.targets) == scope || other.reading < oldestReading;
    });
    results_.push_front(std::move(result));
    if (results_.size() > mostScopes) {
        results_.erase(std::prev(results_.end(), results_.back().targets.empty() ? 2 : 1));
    }
    revisions_.announce();
}

void Review::forgetBefore(int reading) {
    const std::scoped_lock lock(mutex_);
    firstReading_ = reading;
    results_.remove_if([&](const Result& result) { return result.reading < reading; });
    heard_.clear();
    for (const std::shared_ptr<Run>& run : runs_) {
        run->isCancelled = run->isCancelled || run->reading < reading;
    }
}

std::set<std::string> Review::applyBaseline(const std::filesystem::path& baseline,
                                            const std::optional<Scope>& scope) {
    const std::scoped_lock lock(mutex_);
    std::set<std::string> wanted;
    for (Result& result : results_) {
        result.baseline = baseline;
        std::set<std::string> changed = applyAndListChanges(Baseline(baseline), result);
        if (!changed.empty()) {
            result.serial = ++lastSerial_;
            revisions_.announce();
        }
        if (&result == find(scope)) {
            wanted = std::move(changed);
        }
    }
    return wanted;
}

void Review::read(const std::optional<Scope>& scope, const Reader& reader) const {
    const std::scoped_lock lock(mutex_);
    const Result* result = find(scope);
    if (result == nullptr) {
        throw Error({.kind = DiagnosticKind::noCheck, .message = "nothing has been checked yet"});
    }
    reader(*result);
}

void Review::readAll(const Reader& reader) const {
    const std::scoped_lock lock(mutex_);
    std::ranges::for_each(results_, reader);
}

Review::HeardSeam Review::seam(std::string_view id) {
    constexpr std::size_t mostHeard = 64;
    const std::scoped_lock lock(mutex_);
    const auto isMeant = [&](const HeardSeam& heard) { return heard.judged.id == id; };
    for (const Result& result : results_) {
        if (std::optional<JudgedSeam> found = seamIn(result, id)) {
            heard_.remove_if(isMeant);
            heard_.push_front({std::move(*found), result.reading});
            heard_.resize(std::min(heard_.size(), mostHeard));
            break;
        }
    }
    const auto heard = std::ranges::find_if(heard_, isMeant);
    if (heard == heard_.end()) {
        throw Error(
            {.kind = DiagnosticKind::noSeam, .message = "the last check does not have this seam"});
    }
    return *heard;
}

const Review::Result* Review::find(const std::optional<Scope>& scope) const {
    const auto found = std::ranges::find_if(results_, [&](const Result& result) {
        return !scope || scopeOf(result.targets) == *scope;
    });
    return found != results_.end() ? &*found : nullptr;
}

} // namespace segue::server
