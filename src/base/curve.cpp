#include "base/curve.hpp"

#include "base/level.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace segue {

std::string_view nameOf(CurveShape shape) {
    constexpr std::array names{"log3",   "sine",    "log1", "inverted-s",
                               "linear", "s",       "exp1", "reciprocal-sine",
                               "exp3",   "constant"};
    return names.at(static_cast<std::size_t>(shape));
}

double curveProgress(CurveShape shape, double t) {
    using std::numbers::pi;
    if (t <= 0 || t >= 1) {
        return t >= 1 ? 1 : 0;
    }
    switch (shape) {
    case CurveShape::log3:
        return 1 - (1 - t) * (1 - t) * (1 - t);
    case CurveShape::sine:
        return std::sin(pi * t / 2);
    case CurveShape::log1:
        return t * (3 - t) / 2;
    case CurveShape::invertedS:
        return t <= 0.5 ? std::sin(pi * t) / 2 : 1 - std::sin(pi * t) / 2;
    case CurveShape::linear:
        return t;
    case CurveShape::s:
        return (1 - std::cos(pi * t)) / 2;
    case CurveShape::exp1:
        return t * (1 + t) / 2;
    case CurveShape::reciprocalSine:
        return 1 - std::cos(pi * t / 2);
    case CurveShape::exp3:
        return t * t * t;
    case CurveShape::constant:
        break;
    }
    return 0;
}

double decibelsToScaled(double decibels) {
    return decibels <= 0 ? toGain({decibels}) - 1 : 1 - toGain({-decibels});
}

double scaledToDecibels(double scaled) {
    return scaled <= 0 ? toDecibels(scaled + 1).value : -toDecibels(1 - scaled).value;
}

double Curve::at(double x) const {
    if (points.empty()) {
        return 0;
    }
    const auto next = std::ranges::upper_bound(points, x, {}, &CurvePoint::x);
    if (next == points.begin() || next == points.end()) {
        return next == points.end() ? points.back().y : points.front().y;
    }
    const CurvePoint& from = *std::prev(next);
    const double progress = curveProgress(from.shape, (x - from.x) / (next->x - from.x));
    if (progress == 0 || from.y == next->y) {
        return from.y;
    }
    if (scaling == CurveScaling::decibels) {
        return scaledToDecibels(
            std::lerp(decibelsToScaled(from.y), decibelsToScaled(next->y), progress));
    }
    if (scaling == CurveScaling::frequency && from.y > 0 && next->y > 0) {
        return from.y * std::pow(next->y / from.y, progress);
    }
    return std::lerp(from.y, next->y, progress);
}

} // namespace segue
