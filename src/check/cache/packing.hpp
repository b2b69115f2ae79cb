#pragma once

#include <string>

namespace segue {

/// A value as bytes that only this build of Segue reads back. packing.cpp lists the types.
template <typename Value>
std::string pack(const Value& value);

template <typename Value>
Value unpack(std::string_view bytes);

} // namespace segue
