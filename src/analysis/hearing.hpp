#pragma once

#include "base/time.hpp"

#include <array>
#include <span>
#include <string>
#include <vector>

// A rough model of hearing: octave bands, a threshold in quiet, and masking between bands.
namespace segue {

/// The upper edge of each band. Little is heard above the last.
inline constexpr std::array bandTopsHertz{172.0,  345.0,  690.0,   1380.0,
                                          2760.0, 5510.0, 11025.0, 16000.0};
inline constexpr std::size_t bandCount = bandTopsHertz.size();

/// The mean square in each band.
using Bands = std::array<double, bandCount>;

/// In dBFS: what is weaker goes unheard at an ordinary listening level.
inline constexpr double quietDecibels = -70;

/// For a mean square, with silence at -140.
double powerToDecibels(double power);
double decibelsToPower(double decibels);

/// The power of two nearest to that many milliseconds, in frames: a length for bandPowers.
std::int64_t spectrumLength(double milliseconds, SampleRate rate);

/// Of one Hann-windowed stretch of interleaved stereo, as the mean of its channels. Its length is a
/// spectrumLength.
Bands bandPowers(std::span<const float> stereo, SampleRate rate);
/// bandPowers of each whole stretch of `length` frames, `hop` frames apart.
std::vector<Bands> bandPowersOverTime(std::span<const float> stereo, SampleRate rate,
                                      std::int64_t length, std::int64_t hop);
Bands highestOf(std::span<const Bands> stretches);
Bands meanOf(std::span<const Bands> stretches);

/// The power that a sound must pass, in each band, to be heard beside `masker`.
Bands maskedThreshold(const Bands& masker);

/// "4 kHz": the middle of a band, for people.
std::string bandName(std::size_t band);

/// The value that `share` of the others lie below; 0 if there are none.
double quantile(std::vector<double> values, double share);

} // namespace segue
