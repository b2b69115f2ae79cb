#include "findings/finding.hpp"

#include <fmt/format.h>

namespace segue {

std::string Finding::id() const {
    return stableId(
        fmt::format("{}/{}", idHasKind ? nameOf(kind) : "cause", cause.empty() ? object : cause));
}

std::string stableId(std::string_view text) {
    std::uint64_t hash = 0xCBF29CE484222325U; // FNV-1a
    for (const char c : text) {
        hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
    }
    return fmt::format("{:012x}", (hash ^ (hash >> 48)) & 0xFFFFFFFFFFFFU);
}

} // namespace segue
