#pragma once

#include "base/simd.hpp"

#include <cstddef>
#include <cstring>

namespace segue {

/// Eight floats side by side, in one register with AVX2 and in two without. Arithmetic that is
/// written in lanes is done in the same order on any processor, so the bits agree.
inline constexpr std::size_t laneCount = 8;
using Lanes [[gnu::vector_size(laneCount * sizeof(float))]] = float;

/// The same, at the address of any float. GCC may split a memcpy of Lanes into halves, and then
/// stalls on reading them back as one.
using LanesInMemory [[gnu::vector_size(sizeof(Lanes)), gnu::aligned(4), gnu::may_alias]] = float;

/// Lanes travel by reference, because the two builds of a loop pass them differently by value.
inline void load(Lanes& into, const float* from) {
    into = *reinterpret_cast<const LanesInMemory*>(from);
}

/// Half as many lanes.
using Quad [[gnu::vector_size(sizeof(Lanes) / 2)]] = float;

/// Loads a value for each of four frames, into the lanes of both its sides.
inline void loadForBothSides(Lanes& into, const float* from) {
    Quad four;
    std::memcpy(&four, from, sizeof four);
    into = __builtin_shufflevector(four, four, 0, 0, 1, 1, 2, 2, 3, 3);
}

inline void store(const Lanes& from, float* into) {
    *reinterpret_cast<LanesInMemory*>(into) = from;
}

} // namespace segue
