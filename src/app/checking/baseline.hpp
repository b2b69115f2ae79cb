#pragma once

#include "findings/report.hpp"

#include <filesystem>
#include <functional>

namespace segue {

/// That too little was heard is no fault that a team can live with.
bool canBeAccepted(const Finding& finding);

/// The findings that a team has accepted, as a JSON file to keep beside the project. An entry
/// belongs to one source, which is given here as its Source::place().
class Baseline {
public:
    /// Empty if there is no such file. Throws Error for one that is damaged or of a newer version.
    explicit Baseline(std::filesystem::path file);

    /// Reads, changes and writes the file while other processes wait, so that none loses an entry.
    static void update(const std::filesystem::path& file,
                       const std::function<void(Baseline&)>& change);

    /// As bad as it is now: if it grows clearly worse, it counts again.
    void accept(const Finding& finding, const std::filesystem::path& source,
                std::string_view reason = {});
    void forget(const Finding& finding, const std::filesystem::path& source);
    /// What the team wrote down on accepting it. May be empty.
    std::string reasonFor(const Finding& finding, const std::filesystem::path& source);
    /// Sets `accepted` on each of the report's findings.
    void apply(CheckReport& report, const std::filesystem::path& source);
    /// For the entries of these sources, and of sources that are gone, that apply() has not met.
    std::vector<Diagnostic> staleEntries(std::span<const std::filesystem::path> sources) const;

private:
    struct Entry {
        /// From the baseline's folder. Version 1 has none, and its entries hold for any source.
        std::string source;
        Severity severity = Severity::error;
        std::optional<double> size;
        /// As in the file, with any keys that the team has added.
        std::string json = "{}";
        bool isMet = false;
        /// The ids of the finding's Symptoms.
        std::set<std::string> faults;

        bool covers(DiagnosticKind kind, Severity now, const std::optional<Amount>& amount) const;
        bool covers(const Finding& finding) const {
            return covers(finding.kind, finding.severity, finding.size);
        }
    };

    std::string keyOf(const std::filesystem::path& source) const;
    bool isGone(const std::string& key) const;
    bool belongs(const Entry& entry, const std::string& key) const;
    /// Those with the finding's id that hold for the source.
    std::vector<Entry*> entriesFor(const Finding& finding, const std::string& key);
    /// Those that have the symptom's id, or that list it.
    std::vector<Entry*> entriesFor(const Symptom& symptom, const std::string& key);
    /// Whether it has all of the finding's faults, as parts of other findings.
    bool coversSymptoms(const Finding& finding, const std::string& key);

    std::filesystem::path file_;
    std::filesystem::path folder_;
    /// By id, so that the file merges well.
    std::multimap<std::string, Entry> entries_;
    /// The rest of the file, with any keys that the team has added.
    std::string json_ = "{}";
};

} // namespace segue
