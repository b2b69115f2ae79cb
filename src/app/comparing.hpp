#pragma once

#include "app/exit_status.hpp"
#include "app/source.hpp"
#include "findings/difference.hpp"

namespace segue {

struct DiffResult {
    std::variant<SourceDifference, FileDifference> difference;
    bool isSame = false;
    std::vector<Diagnostic> diagnostics;
};

/// Two audio files sample by sample, which is what `options` are for; or two other sources by
/// their objects and seams. Throws Error, also for one of each.
DiffResult compare(const Source& older, const Source& newer, const FileDiffOptions& options);

} // namespace segue
