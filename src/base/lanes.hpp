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
static_assert(alignof(LanesInMemory) == alignof(float));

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

/// Eight rows of eight.
using LaneSquare = Lanes[laneCount];

inline void transpose(const LaneSquare& rows, LaneSquare& columns) {
    LaneSquare pairs;
    LaneSquare quads;
    for (std::size_t row = 0; row < laneCount; row += 2) {
        pairs[row] = __builtin_shufflevector(rows[row], rows[row + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[row + 1] =
            __builtin_shufflevector(rows[row], rows[row + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    for (std::size_t row = 0; row < laneCount; row += 2) {
        const Lanes& upper = pairs[row / 4 * 4 + row / 2 % 2];
        const Lanes& lower = pairs[row / 4 * 4 + row / 2 % 2 + 2];
        quads[row] = __builtin_shufflevector(upper, lower, 0, 1, 8, 9, 4, 5, 12, 13);
        quads[row + 1] = __builtin_shufflevector(upper, lower, 2, 3, 10, 11, 6, 7, 14, 15);
    }
    for (std::size_t row = 0; row < laneCount / 2; ++row) {
        columns[row] =
            __builtin_shufflevector(quads[row], quads[row + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        columns[row + 4] =
            __builtin_shufflevector(quads[row], quads[row + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

} // namespace segue
