#pragma once

#include "app/checking/finding_changes.hpp"
#include "app/names/target.hpp"
#include "app/progress.hpp"
#include "app/source.hpp"
#include "server/revisions.hpp"

#include <functional>
#include <list>

namespace segue::server {

/// Names what a check is of: the keys of its targets, with commas between. Empty is everything.
using Scope = std::string;
Scope scopeOf(std::span<const Target> targets);

/// The last check of each of a few scopes, so that tabs can look at different ones, and what the
/// user accepts of them. Any thread may use it.
class Review {
public:
    struct Request {
        std::shared_ptr<const Source> source;
        /// As the Workspace counts them.
        int reading = 0;
        /// With none, the whole source is checked.
        std::vector<Target> targets;
        /// One that does not exist is empty.
        std::filesystem::path baseline;
    };

    struct Result : Request {
        CheckReport report;
        std::vector<Diagnostic> diagnostics;
        /// Why findings were accepted, by id.
        std::map<std::string, std::string> reasons;
        /// From the check that it took the place of.
        std::optional<FindingChanges> changes;
        /// What is known so far, of a check that is under way or was stopped.
        bool isPartial = false;
        /// Grows with each change.
        int serial = 0;
    };
    using Reader = std::function<void(const Result&)>;

    struct HeardSeam {
        JudgedSeam judged;
        /// Of the check that had it.
        int reading = 0;
    };

    explicit Review(Revisions& revisions) : revisions_(revisions) {}

    /// Throws Error, and then keeps the check before.
    void check(const Request& request, const Progress& progress);
    /// The same, but it waits for a check of this reading that is under way, in place of starting
    /// another. Any of those who wait can cancel it for all.
    void shareCheck(const Request& request, const Progress& progress);
    /// The same, but one that has ended will do too.
    void checkOnce(const Request& request, const Progress& progress);
    /// For when that reading is of another source.
    void forgetBefore(int reading);

    /// After a change to the file. Returns the ids of the findings of `scope` that now stand
    /// otherwise, or have a seam that does. Throws Error.
    std::set<std::string> applyBaseline(const std::filesystem::path& baseline,
                                        const std::optional<Scope>& scope);

    /// The result does not change during the call. With no scope it is the latest. Throws Error if
    /// there is none.
    void read(const std::optional<Scope>& scope, const Reader& reader) const;
    void readAll(const Reader& reader) const;

    /// From any of the checks. One that was asked for lately is still known after a cure has taken
    /// it out of them. Throws Error.
    HeardSeam seam(std::string_view id);

private:
    struct Run;

    void keep(Result result);
    const Result* find(const std::optional<Scope>& scope) const;

    Revisions& revisions_;
    mutable std::mutex mutex_;
    /// In these two, the latest is first.
    std::list<Result> results_;
    std::list<HeardSeam> heard_;
    std::list<std::shared_ptr<Run>> runs_;
    int lastSerial_ = 0;
    int firstReading_ = 0;
};

} // namespace segue::server
