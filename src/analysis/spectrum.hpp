#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

namespace segue {

/// The Fourier transform of real samples, at one even length. One thread at a time may use it.
class RealTransform {
public:
    explicit RealTransform(std::size_t length);

    std::size_t length() const { return samples_.size(); }
    /// Pads `samples` with zeros. The length / 2 + 1 bins hold until the next call.
    std::span<const std::complex<float>> operator()(std::span<const float> samples);
    /// The same under a Hann window, as the mean square in each bin.
    std::span<const float> powers(std::span<const float> samples);

private:
    std::vector<std::byte> plan_;
    std::vector<float> window_;
    std::vector<float> samples_;
    std::vector<std::complex<float>> bins_;
    std::vector<float> powers_;
};

enum class Whitening {
    none,
    /// Every frequency that both have counts alike, so that a steady tone cannot pass for a copy.
    /// Two copies then give about 1 at their lag.
    full
};

/// For each lag from 0 to the length of `within`, the sum of part[i] * within[i + lag].
std::vector<float> correlate(std::span<const float> part, std::span<const float> within,
                             Whitening whitening = Whitening::none);

} // namespace segue
