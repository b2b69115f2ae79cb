#pragma once

#include "app/checking/checking.hpp"

namespace segue {

/// A finding's seam with its cure made in memory.
struct CuredSeam {
    std::shared_ptr<const Source> source;
    Seam seam;
};

/// A seam of another version of the source, as it lies in this one. A cue that has moved needs its
/// change asked for at another time, so the seam is searched for. Where an edit has done away with
/// it, the same recipe shows what happens instead.
Seam findAgain(const Source& edited, const Seam& seam);

inline bool hasCureToHear(const Finding& finding) {
    return finding.loop || (finding.example && !finding.edits.empty());
}

/// Nothing unless hasCureToHear.
std::optional<CuredSeam> withCure(const Source& source, const Finding& finding);

struct HeardFinding {
    std::filesystem::path file;
    bool hasAfter = false;
    std::vector<Diagnostic> diagnostics;
};

/// Writes the finding's worst seam as it is, and then as its cure leaves it. An empty `output` is
/// named after the finding. Throws Error.
HeardFinding hearFinding(const Source& source, const Finding& finding,
                         const std::filesystem::path& output, const Progress& progress);

} // namespace segue
