#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace segue {

/// A value as bytes that only this build of Segue reads back.
template <typename Value>
std::string pack(const Value& value) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(value);
    return std::move(stream).str();
}

template <typename Value>
Value unpack(std::string_view bytes) {
    std::istringstream stream{std::string(bytes)};
    cereal::BinaryInputArchive archive(stream);
    Value value{};
    archive(value);
    return value;
}

} // namespace segue
