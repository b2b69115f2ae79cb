#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Fields of binary headers. Bytes past the end read as 0, so a short header needs no special case.
namespace segue::bytes {

inline std::uint8_t at(std::string_view data, std::size_t offset) {
    return offset < data.size() ? static_cast<std::uint8_t>(data[offset]) : 0;
}

template <typename T>
T little(std::string_view data, std::size_t offset) {
    std::uint64_t value = 0;
    for (std::size_t i = sizeof(T); i-- > 0;) {
        value = value << 8U | at(data, offset + i);
    }
    return static_cast<T>(value);
}

template <typename T>
T big(std::string_view data, std::size_t offset) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i) {
        value = value << 8U | at(data, offset + i);
    }
    return static_cast<T>(value);
}

/// As much of that range as there is.
inline std::string_view slice(std::string_view data, std::size_t offset,
                              std::size_t size = std::string_view::npos) {
    return offset < data.size() ? data.substr(offset, size) : std::string_view{};
}

/// For writing: each number as a field of that many bytes.
template <int Bytes, typename... Numbers>
std::string littleEndian(Numbers... numbers) {
    std::string bytes;
    for (const std::uint64_t number : {static_cast<std::uint64_t>(numbers)...}) {
        for (int i = 0; i < Bytes; ++i) {
            bytes += static_cast<char>(number >> (8 * i));
        }
    }
    return bytes;
}

} // namespace segue::bytes
