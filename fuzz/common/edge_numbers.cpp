#include "common/edge_numbers.hpp"

#include "base/random.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer defines it.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace segue::fuzz {
namespace {

double edgeNumber(RandomStream& random) {
    constexpr std::array sizes{0.0, 1e-300, 1e-30, 1e-9, 0.001,   0.02, 0.5, 1.0, 2.0,  3.0, 4.0,
                               5.0, 7.0,    100.0, 1e3,  32767.0, 3e5,  1e6, 2e9, 1e18, 3e38};
    return sizes.at(random.below(sizes.size())) * (random.below(4) == 0 ? -1 : 1);
}

} // namespace

std::size_t mutateText(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    RandomStream random(seed, 0);
    std::string text(reinterpret_cast<const char*>(data), size);
    const std::size_t begin = text.find_first_of("0123456789", random.below(size));
    if (begin != std::string::npos && random.below(2) == 0) {
        text.replace(begin, text.find_first_not_of("0123456789.e+-", begin) - begin,
                     fmt::to_string(edgeNumber(random)));
        if (text.size() <= room) {
            std::ranges::copy(text, data);
            return text.size();
        }
    }
    return LLVMFuzzerMutate(data, size, room);
}

std::size_t mutateBinary(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    RandomStream random(seed, 0);
    if (size < sizeof(double) || random.below(2) == 0) {
        return LLVMFuzzerMutate(data, size, room);
    }
    const auto overwrite = [&](auto number) {
        std::memcpy(data + random.below(size - sizeof number), &number, sizeof number);
    };
    if (const double number = edgeNumber(random); random.below(3) == 0) {
        overwrite(number);
    } else {
        overwrite(static_cast<float>(number));
    }
    return size;
}

} // namespace segue::fuzz
