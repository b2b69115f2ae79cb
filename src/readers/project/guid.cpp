#include "readers/project/guid.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace segue::project {

GuidKey keyOf(std::string_view guid) {
    GuidKey key = guid.size();
    const auto mix = [&](std::size_t at, std::size_t size) {
        GuidKey letters = 0;
        std::memcpy(&letters, &guid[at], size);
        key = (key ^ (letters | 0x2020202020202020U)) * 0x9E3779B97F4A7C15U;
        key ^= key >> 29;
    };
    // The last word overlaps the one before, so that each copy has a fixed size.
    for (std::size_t at = 0; at < guid.size(); at += sizeof key) {
        if (guid.size() < sizeof key) {
            mix(0, guid.size());
        } else {
            mix(std::min(at, guid.size() - sizeof key), sizeof key);
        }
    }
    return key;
}

/// FNV-1 over the GUID's bytes as Windows lays them out, in 30 bits.
ShortId idFromGuid(std::string_view guid) {
    constexpr std::array<std::size_t, 16> digitsAt{7,  5,  3,  1,  12, 10, 17, 15,
                                                   20, 22, 25, 27, 29, 31, 33, 35};
    if (guid.size() != 38) {
        return hashName(guid);
    }
    ShortId hash = 2166136261U;
    for (const auto at : digitsAt) {
        unsigned byte = 0;
        std::from_chars(&guid[at], &guid[at + 2], byte, 16);
        hash = (hash * 16777619U) ^ byte;
    }
    return (hash >> 30) ^ (hash & 0x3FFFFFFFU);
}

} // namespace segue::project
