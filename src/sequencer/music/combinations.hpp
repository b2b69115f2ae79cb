#pragma once

#include "base/short_id.hpp"

#include <optional>
#include <vector>

namespace segue {

/// Every way to take one value from each list, with the last list changing fastest. Nothing if
/// there are too many to try: real switch containers have a few hundred at most.
std::optional<std::vector<std::vector<ShortId>>>
allCombinations(const std::vector<std::vector<ShortId>>& choices);

} // namespace segue
