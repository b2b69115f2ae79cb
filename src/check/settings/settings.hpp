#pragma once

#include "check/cache/ledger.hpp"
#include "check/search/search.hpp"
#include "findings/finding.hpp"
#include "media/media_store.hpp"

#include <span>

// Finds the faults that an ideal render of each seam hides.
namespace segue {

/// `seams` are all that findSeams gave for the same `options`. The order of the findings
/// depends only on the Score. Those that show at a seam have it as their example.
std::vector<Finding> checkSettings(const Score& score, MediaStore& media, Ledger& ledger,
                                   std::span<const Seam> seams, const SearchOptions& options);

} // namespace segue
