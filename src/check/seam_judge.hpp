#pragma once

#include "check/cache/check_cache.hpp"

#include <optional>

namespace segue {

/// All that came of playing one seam.
struct Hearing {
    std::vector<Fault> faults;
    std::vector<std::string> missingMedia;
    std::vector<Diagnostic> notRendered;
};

/// Judges the seams of one source, each sound only once. Any thread may use it.
class SeamJudge {
public:
    SeamJudge(const CheckSource& source, CheckCache& cache) : source_(source), cache_(cache) {}

    /// Fills in `faults`, `missingMedia` and `cached`.
    void judge(JudgedSeam& judged);

    /// The faults that a seam has in the source's Score or in an edited copy of it. Nothing if the
    /// edit has done away with the seam.
    std::optional<std::vector<Fault>> judgeEdited(const Score& edited, MediaCatalog& media,
                                                  Seam seam);

    /// For the seams judged so far, in an order that does not depend on the threads.
    std::vector<Diagnostic> notRendered() const;

private:
    struct Faults {
        std::vector<Fault> list;
        bool fromEarlierCheck = false;
    };

    Faults faultsIn(const Score& score, const Seam& seam, const SeamWindow& window);

    const CheckSource& source_;
    CheckCache& cache_;
    Diagnostics notRendered_;
};

} // namespace segue
