#pragma once

#include "app/names/target.hpp"
#include "app/progress.hpp"
#include "app/source.hpp"
#include "findings/report.hpp"

#include <set>

namespace segue::server {

/// The last check, and what the user accepts of it. Any thread may use it.
class Review {
public:
    struct Result {
        std::shared_ptr<const Source> source;
        std::vector<Target> targets;
        CheckReport report;
        std::vector<Diagnostic> staleEntries;
    };
    using Reader = std::function<void(const Result&)>;

    /// With no targets it checks the whole source. A baseline that does not exist is empty.
    /// Throws Error, and then keeps the check before.
    void check(std::shared_ptr<const Source> source, std::vector<Target> targets,
               const std::filesystem::path& baseline, const Progress& progress);

    /// Changes that one entry of the file, whatever others have written to it. Returns the ids of
    /// the findings that now stand otherwise, or have a seam that does. Throws Error.
    std::set<std::string> setAccepted(std::string_view findingId, bool accepted,
                                      const std::filesystem::path& baseline);

    /// The result does not change during the call. Throws Error if there is none.
    void read(const Reader& reader) const;

private:
    void requireResult() const;

    mutable std::mutex mutex_;
    std::optional<Result> result_;
};

} // namespace segue::server
