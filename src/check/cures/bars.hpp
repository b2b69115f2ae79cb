#pragma once

#include "check/cache/verdict_cache.hpp"
#include "check/check.hpp"

namespace segue {

/// Says so if the edits leave a segment or a loop less whole in its bars or its beats than it was.
/// Else it is empty.
std::string brokenBars(const CheckSource& source, const Score& edited, std::span<const Edit> edits,
                       VerdictCache& cache);

} // namespace segue
