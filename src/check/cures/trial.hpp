#pragma once

#include "check/check.hpp"
#include "check/cures/remedies.hpp"
#include "check/inspections/inspection.hpp"
#include "check/seam_judge.hpp"

#include <unordered_map>

namespace segue {

/// The seams of an edited Score, judged.
struct Retrial {
    std::vector<JudgedSeam> seams;
    /// Which of the unedited Score's seams they stand for.
    SeamFilter touches;
    /// Why the edits cannot be made, or what harm they do. Empty if none.
    std::string harm;
    /// In `seams`: faults that were not there before, or not as bad.
    std::vector<std::pair<std::size_t, std::size_t>> worse;
    /// Of the judges of the Score, about what the edits touch: errors and warnings, by id.
    std::set<std::string> causes;

    /// Null if the edits have done away with it.
    const JudgedSeam* after(const Seam& before) const;

    std::unordered_map<std::string, std::size_t> byKey;
};

/// Tries edits on a copy of the source's Score, one list at a time.
class CureTrial {
public:
    /// All must outlive it. `search` is that of the check, and the report has its seams.
    CureTrial(const CheckSource& source, const CheckOptions& options, const SeamSearch& search,
              SeamJudge& judge, VerdictCache& cache, const CheckReport& report);

    /// Judges again each seam that the edits touch, also where the check itself left it out.
    Retrial tryEverywhere(std::span<const Edit> edits);
    /// A quick look, at these seams alone.
    Retrial tryAt(std::span<const Edit> edits, std::span<const Seam* const> seams);
    /// For a fault that a seam has once `edits` are made.
    std::vector<Remedy> remediesAfter(std::span<const Edit> edits, const Seam& seam,
                                      const Fault& fault);

private:
    /// Returns false, without calling it, if the source cannot hold these edits.
    bool withEdits(std::span<const Edit> edits, const std::function<void(const Score&)>& use);
    void learnUnedited();
    std::span<const JudgedSeam> unedited() const;
    void judgeUnedited(const SeamFilter& touches);
    void judgeAll(const Score& score, SearchResult found, Retrial& retrial);
    void findWorse(const Score& edited, std::span<const Edit> edits, Retrial& retrial) const;
    void inspectAgain(const Score& edited, std::span<const Edit> edits, Retrial& retrial);

    const CheckSource& source_;
    const CheckOptions& options_;
    const SeamSearch* search_;
    SeamJudge& judge_;
    VerdictCache& cache_;
    const CheckReport& report_;
    std::optional<Score> copy_;
    /// Where the check is of a part only: the search of the whole, and its seams, which have an id
    /// once they are judged.
    std::optional<SeamSearch> wholeSearch_;
    std::vector<JudgedSeam> allSeams_;
    /// In unedited().
    std::unordered_map<std::string_view, std::size_t> byKey_;
    /// Segments and sounds of which no seam can be judged.
    std::set<ShortId> unheard_;
};

} // namespace segue
