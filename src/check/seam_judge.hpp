#pragma once

#include "check/cache/verdict_cache.hpp"
#include "check/check.hpp"

namespace segue {

/// Judges the seams of one source, each sound only once. Any thread may use it.
class SeamJudge {
public:
    SeamJudge(const CheckSource& source, VerdictCache& cache) : source_(source), cache_(cache) {}

    /// Fills in `faults`, `missingMedia` and `cached`, unless the search has found media missing.
    void judge(JudgedSeam& judged);

    /// The same for a seam that was found in an edited copy of the source's Score.
    void judgeEdited(const Score& edited, JudgedSeam& judged);
    /// For the seams judged so far, in an order that does not depend on the threads.
    std::vector<Diagnostic> notRendered() const;

private:
    void hear(const Score& score, JudgedSeam& judged, Diagnostics& diagnostics);

    const CheckSource& source_;
    VerdictCache& cache_;
    Diagnostics notRendered_;
};

} // namespace segue
