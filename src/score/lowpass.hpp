#pragma once

#include <algorithm>
#include <cmath>

namespace segue {

/// Wwise's table from a low-pass value of 0 to 100 to its cutoff: straight to 30, then by octaves.
inline double lowpassCutoffHertz(double value) {
    value = std::clamp(value, 0.0, 100.0);
    return value <= 30 ? 20000 - value * 13000 / 30 : 7000 * std::exp2((30 - value) / 8.045);
}

inline double lowpassValueOf(double hertz) {
    return hertz >= 7000 ? (20000 - hertz) * 30 / 13000 : 30 - 8.045 * std::log2(hertz / 7000);
}

} // namespace segue
