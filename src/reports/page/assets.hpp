#pragma once

#include <string_view>

// Whole HTML documents, which the build makes from web/.
namespace segue::assets {

std::string_view page();

/// The report's JSON goes between these two.
std::string_view reportBeforeData();
std::string_view reportAfterData();

} // namespace segue::assets
