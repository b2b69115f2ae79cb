#pragma once

#include "check/cache/ledger.hpp"
#include "check/check.hpp"

namespace segue {

/// Adds one finding for all the media, under what was searched, that cannot play for one reason.
void reportMissingMedia(const CheckSource& source, const SearchOptions& search, Ledger& ledger,
                        CheckReport& report);

} // namespace segue
