#pragma once

#include "check/search/search.hpp"
#include "findings/fault.hpp"

namespace segue {

/// For a voice in the timeline of the seam's recipe.
SeamSide sideOf(const Seam& seam, const Timeline& timeline, std::size_t voice);

} // namespace segue
