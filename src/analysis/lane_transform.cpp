#include "analysis/lane_transform.hpp"

#include "base/simd.hpp"

#include <cmath>
#include <numbers>

namespace segue {

LaneTransform::LaneTransform(std::size_t length) : turns_(length), places_(length) {
    for (std::size_t at = 0; at < length; ++at) {
        const double angle =
            -2 * std::numbers::pi * static_cast<double>(at) / static_cast<double>(length);
        turns_[at] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
        // Its bits, reversed.
        places_[at] = places_[at / 2] / 2 + (at % 2) * (length / 2);
    }
}

/// Two steps of decimation in frequency.
void LaneTransform::splitInFour(std::span<Point> block) const {
    const std::size_t quarter = block.size() / 4;
    const std::size_t stride = turns_.size() / block.size();
    const auto put = [&](Point& into, const Point& value, std::size_t turn) {
        const auto [cosine, sine] = turns_[turn * stride];
        into.real = value.real * cosine - value.imaginary * sine;
        into.imaginary = value.real * sine + value.imaginary * cosine;
    };
    for (std::size_t at = 0; at < quarter; ++at) {
        Point& a = block[at];
        Point& b = block[at + quarter];
        Point& c = block[at + 2 * quarter];
        Point& d = block[at + 3 * quarter];
        const Point evenSum{a.real + c.real, a.imaginary + c.imaginary};
        const Point evenRest{a.real - c.real, a.imaginary - c.imaginary};
        const Point oddSum{b.real + d.real, b.imaginary + d.imaginary};
        // Times -i.
        const Point oddRest{b.imaginary - d.imaginary, d.real - b.real};
        a.real = evenSum.real + oddSum.real;
        a.imaginary = evenSum.imaginary + oddSum.imaginary;
        put(b, {evenSum.real - oddSum.real, evenSum.imaginary - oddSum.imaginary}, 2 * at);
        put(c, {evenRest.real + oddRest.real, evenRest.imaginary + oddRest.imaginary}, at);
        put(d, {evenRest.real - oddRest.real, evenRest.imaginary - oddRest.imaginary}, 3 * at);
    }
}

void LaneTransform::operator()(std::span<Point> points) const {
    vectorised([&] {
        std::size_t size = points.size();
        for (; size >= 4; size /= 4) {
            for (std::size_t first = 0; first < points.size(); first += size) {
                splitInFour(points.subspan(first, size));
            }
        }
        for (std::size_t first = 0; size == 2 && first < points.size(); first += 2) {
            Point& a = points[first];
            Point& b = points[first + 1];
            const Point rest{a.real - b.real, a.imaginary - b.imaginary};
            a.real += b.real;
            a.imaginary += b.imaginary;
            b = rest;
        }
    });
}

} // namespace segue
