#pragma once

#include "analysis/features.hpp"

#include <optional>

namespace segue {

Chroma chromaBetween(const AudioFeatures& features, Milliseconds from, Milliseconds to);

/// From 0, for no pitch in common, to 1. Two silences are alike.
double likenessOf(const Chroma& a, const Chroma& b);

/// By how many semitones, from -5 to 6, the key of `b` lies above that of `a`, if both have a
/// clear key and the two share at most three of their seven notes.
std::optional<int> clashBetween(const Chroma& a, const Chroma& b);

} // namespace segue
