#pragma once

#include <fmt/format.h>

#include <cstdlib>

namespace segue::fuzz {

/// Ends the run as a crash does, so that libFuzzer keeps the input.
inline void require(bool holds, std::string_view property) {
    if (!holds) {
        fmt::print(stderr, "This does not hold: {}\n", property);
        std::abort();
    }
}

} // namespace segue::fuzz
