#pragma once

#include "base/lanes.hpp"

#include <span>
#include <vector>

namespace segue {

/// The Fourier transforms of eight signals at once, one in each lane of a vector. The judges want
/// the spectra of hundreds of short stretches at a seam, and this is four times as fast as taking
/// them in turn. The bits are the same on any processor. Any thread may use it.
class LaneTransform {
public:
    struct alignas(sizeof(Lanes)) Point {
        Lanes real;
        Lanes imaginary;
    };

    /// `length` is a power of two.
    explicit LaneTransform(std::size_t length);

    /// In place. Each bin then lies at placeOf(bin).
    void operator()(std::span<Point> points) const;
    std::size_t placeOf(std::size_t bin) const { return places_[bin]; }

private:
    struct Turn {
        float real = 0;
        float imaginary = 0;
    };

    void splitInFour(std::span<Point> block) const;

    /// Once round the circle, clockwise.
    std::vector<Turn> turns_;
    std::vector<std::size_t> places_;
};

} // namespace segue
