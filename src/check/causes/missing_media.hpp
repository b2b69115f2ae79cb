#pragma once

#include "check/check.hpp"

namespace segue {

/// Adds one finding for all the media, under what was searched, that cannot play for one reason.
void reportMissingMedia(const CheckSource& source, const SearchOptions& search,
                        CheckReport& report);

} // namespace segue
