#pragma once

#include "app/source.hpp"
#include "reports/json.hpp"

// What the page keeps for each source from one run to the next, with the user's settings.
// Each function throws Error for a file that a newer Segue wrote.
namespace segue::server {

/// By name. What they mean is the page's own business.
Json loadPageValues(const Source& source);
/// Leaves those that are not among `values` as they are. Throws Error.
void savePageValues(const Source& source, const Json& values);

/// The one that the source was last opened with, if that is still there. May be empty.
std::filesystem::path loadBaselineChoice(const Source& source);
void saveBaselineChoice(const Source& source, const std::filesystem::path& baseline);

} // namespace segue::server
