#pragma once

#include "base/short_id.hpp"

#include <cstdint>
#include <string_view>

namespace segue::project {

/// A GUID, reduced to what a look-up needs. Letter case does not matter.
using GuidKey = std::uint64_t;
GuidKey keyOf(std::string_view guid);

/// The ShortID that Wwise gives an object with that GUID, unless another has it.
ShortId idFromGuid(std::string_view guid);

} // namespace segue::project
