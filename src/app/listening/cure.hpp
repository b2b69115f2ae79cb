#pragma once

#include "app/checking/checking.hpp"

namespace segue {

/// A finding's seam with its cure made in memory.
struct CuredSeam {
    std::shared_ptr<const Source> source;
    Seam seam;
};

/// Nothing for a finding that has no seam or no edits.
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
