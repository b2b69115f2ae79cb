#pragma once

#include <span>
#include <vector>

// Linear prediction: what a sound would do next, going by what it has done.
namespace segue {

/// The filter that leaves only what cannot be predicted. Its first tap is 1.
using Whitener = std::vector<double>;

/// By Burg's method, which suits short stretches and predicts as well backwards as forwards.
/// Each of `stretches` is longer than `order`. The noise that is assumed by default is that of
/// 16-bit audio: without it, a pure tone would make any rounding look like a cut.
Whitener fitWhitener(std::vector<std::vector<double>> stretches, std::size_t order,
                     double noisePower = 1e-10);

/// Adds `count` predicted samples to the end of `samples`.
void extrapolate(std::vector<double>& samples, const Whitener& whitener, std::size_t count);

/// For each sample, the energy of the step or kink that would best explain it and those after
/// it, once whitened: the matched filter for a cut. It is 0 within a filter length of an end.
std::vector<float> cutLikeness(std::span<const double> samples, const Whitener& whitener);

} // namespace segue
