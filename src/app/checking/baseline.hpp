#pragma once

#include "findings/report.hpp"

#include <filesystem>
#include <map>

namespace segue {

/// The findings that a team has accepted, as a JSON file to keep beside the project.
class Baseline {
public:
    /// Throws Error for a file that is missing, damaged or of a newer version.
    static Baseline load(const std::filesystem::path& path);
    /// Sorted by id, so that it merges well. A failure leaves the earlier file whole.
    void save(const std::filesystem::path& path) const;

    /// At its present severity: if it grows worse, it counts again.
    void accept(const Finding& finding);
    void forget(const std::string& id);

    /// Sets `accepted` on each of the report's findings.
    void apply(CheckReport& report) const;

private:
    struct Entry {
        Severity severity = Severity::error;
        /// As in the file, with any keys that the team has added.
        std::string json = "{}";
    };

    std::map<std::string, Entry> entries_;
    /// The rest of the file, likewise.
    std::string json_ = "{}";
};

} // namespace segue
