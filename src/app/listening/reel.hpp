#pragma once

#include "app/checking/checking.hpp"

namespace segue {

struct ReelSeam {
    const Source* source = nullptr;
    Seam seam;
    std::string label;
};

/// Writes a few seconds around each, with a pause between them and a marker on each. There is at
/// least one.
void writeSeams(const std::filesystem::path& path, std::span<const ReelSeam> items,
                const Progress& progress);

/// Writes at most `limit` seams of a check that kept its sources, worst first, with a marker on
/// each. Returns how many, and writes nothing if there are none.
std::size_t writeReel(const std::filesystem::path& path, const CheckResult& result,
                      std::size_t limit, const Progress& progress = {});

} // namespace segue
