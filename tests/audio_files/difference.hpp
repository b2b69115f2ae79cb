#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace segue::test {

/// The larger of two errors, of which NaN is the largest.
inline double worseOf(double worst, double error) {
    return std::isnan(error) ? HUGE_VAL : std::max(worst, std::abs(error));
}

/// Infinite if their lengths differ.
inline double largestDifference(std::span<const float> a, std::span<const float> b) {
    double largest = a.size() == b.size() ? 0 : HUGE_VAL;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        largest = worseOf(largest, a[i] - b[i]);
    }
    return largest;
}

} // namespace segue::test
