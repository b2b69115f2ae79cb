#pragma once

#include "base/random.hpp"
#include "base/time.hpp"

#include <bit>
#include <functional>
#include <string_view>

namespace segue {

/// Folds plain values into 64 bits. The result may differ between builds, so it suits caches only.
class Hasher {
public:
    template <typename... Values>
    Hasher& add(const Values&... values) {
        (addOne(values), ...);
        return *this;
    }
    std::uint64_t value() const { return state_; }

private:
    void addBits(std::uint64_t bits) { state_ = RandomStream(state_, bits).next(); }
    void addOne(double number) { addBits(std::bit_cast<std::uint64_t>(number)); }
    void addOne(std::string_view text) { add(text.size(), std::hash<std::string_view>{}(text)); }
    void addOne(Frames length) { addOne(length.count); }
    void addOne(Milliseconds time) { addOne(time.count); }
    template <typename Whole>
        requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
    void addOne(Whole whole) {
        addBits(static_cast<std::uint64_t>(whole));
    }

    std::uint64_t state_ = 0;
};

} // namespace segue
