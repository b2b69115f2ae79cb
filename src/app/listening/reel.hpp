#pragma once

#include "app/checking/checking.hpp"

namespace segue {

/// Writes at most `limit` seams of a check that kept its sources, worst first, with a marker on
/// each. Returns how many, and writes nothing if there are none.
std::size_t writeReel(const std::filesystem::path& path, const CheckResult& result,
                      std::size_t limit, const Progress& progress = {});

} // namespace segue
