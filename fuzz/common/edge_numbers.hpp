#pragma once

#include <cstddef>
#include <cstdint>

// libFuzzer's own mutations mostly break a file's structure, and seldom make an extreme number.
// Each of these leaves the input to libFuzzer half of the time, and returns its new size.
namespace segue::fuzz {

/// Replaces a number that is written out.
std::size_t mutateText(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed);
/// Overwrites some bytes with a float or a double.
std::size_t mutateBinary(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed);

} // namespace segue::fuzz
