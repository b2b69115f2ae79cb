#pragma once

#include <string_view>
#include <vector>

namespace segue {

/// In the order of Wwise's numbers for transitions, actions and banks.
enum class CurveShape {
    log3,
    sine,
    log1,
    invertedS,
    linear,
    s,
    exp1,
    reciprocalSine,
    exp3,
    constant,
};

/// For programs: "log3", "sine", "inverted-s" and so on.
std::string_view nameOf(CurveShape shape);

/// How far a value has moved, from 0 to 1, when a share `t` of the time has passed.
double curveProgress(CurveShape shape, double t);

/// The shape that, on the way down, is this one's way up played backwards.
constexpr CurveShape playedBackwards(CurveShape shape) {
    using enum CurveShape;
    const bool isSymmetric = shape == invertedS || shape == s || shape == constant;
    return isSymmetric ? shape
                       : static_cast<CurveShape>(static_cast<int>(exp3) - static_cast<int>(shape));
}

/// The domain in which a curve's values are interpolated.
enum class CurveScaling { none, decibels, frequency };

struct CurvePoint {
    double x = 0;
    /// In the units of what the curve drives, whatever the scaling: dB for a volume.
    double y = 0;
    /// Of the span that starts here.
    CurveShape shape = CurveShape::linear;
};

struct Curve {
    /// By ascending x.
    std::vector<CurvePoint> points;
    CurveScaling scaling = CurveScaling::none;

    /// Holds the end values outside the points, and is 0 with none.
    double at(double x) const;
};

/// Between dB and the -1..1 domain in which dB-scaled curves are straight. Banks store the latter.
double decibelsToScaled(double decibels);
double scaledToDecibels(double scaled);

} // namespace segue
