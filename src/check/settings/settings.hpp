#pragma once

#include "check/cache/ledger.hpp"
#include "check/finding.hpp"
#include "check/search/search.hpp"
#include "media/media_store.hpp"

#include <span>

// Finds the faults that an ideal render of each seam hides.
namespace segue {

using SeamCommand = std::function<std::string(const Seam&)>;

/// `seams` are all that findSeams gave for the same `options`. The order of the findings
/// depends only on the Score. Those that show at a seam get its command.
std::vector<Finding> checkSettings(const Score& score, MediaStore& media, Ledger& ledger,
                                   std::span<const Seam> seams, const SearchOptions& options,
                                   const SeamCommand& commandFor);

} // namespace segue
