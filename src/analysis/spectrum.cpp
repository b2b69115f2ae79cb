#include "analysis/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <kiss_fftr.h>
#include <numbers>

namespace segue {
namespace {

std::vector<std::byte> realPlan(std::size_t length, bool isInverse) {
    std::size_t bytes = 0;
    kiss_fftr_alloc(static_cast<int>(length), isInverse ? 1 : 0, nullptr, &bytes);
    std::vector<std::byte> plan(bytes);
    kiss_fftr_alloc(static_cast<int>(length), isInverse ? 1 : 0, plan.data(), &bytes);
    return plan;
}

} // namespace

RealTransform::RealTransform(std::size_t length)
    : plan_(realPlan(length, false)), samples_(length), bins_(length / 2 + 1) {}

std::span<const std::complex<float>> RealTransform::operator()(std::span<const float> samples) {
    if (samples.size() < length()) {
        std::fill(std::ranges::copy(samples, samples_.begin()).out, samples_.end(), 0.0F);
        samples = samples_;
    }
    kiss_fftr(reinterpret_cast<kiss_fftr_cfg>(plan_.data()), samples.data(),
              reinterpret_cast<kiss_fft_cpx*>(bins_.data()));
    return bins_;
}

std::span<const float> RealTransform::powers(std::span<const float> samples) {
    const auto size = static_cast<double>(length());
    for (std::size_t at = window_.size(); at < length(); ++at) {
        constexpr double hannPower = 3.0 / 8;
        const double rise = std::sin(std::numbers::pi * (static_cast<double>(at) + 0.5) / size);
        window_.push_back(static_cast<float>(rise * rise * std::sqrt(2 / hannPower) / size));
    }
    std::ranges::transform(samples, window_, samples_.begin(), std::multiplies{});
    powers_.resize(bins_.size());
    std::ranges::transform((*this)(samples_), powers_.begin(), [](std::complex<float> bin) {
        return bin.real() * bin.real() + bin.imag() * bin.imag();
    });
    return powers_;
}

std::vector<float> correlate(std::span<const float> part, std::span<const float> within,
                             Whitening whitening) {
    RealTransform transform(std::bit_ceil(part.size() + within.size() + 2));
    const auto first = transform(part);
    std::vector<std::complex<float>> product(first.begin(), first.end());
    std::ranges::transform(product, transform(within), product.begin(), [](auto a, auto b) {
        return std::complex(a.real() * b.real() + a.imag() * b.imag(),
                            a.real() * b.imag() - a.imag() * b.real());
    });
    auto scale = static_cast<float>(transform.length());
    if (whitening == Whitening::full) {
        std::vector<float> sizes(product.size());
        std::ranges::transform(product, sizes.begin(), [](auto bin) {
            return std::sqrt(bin.real() * bin.real() + bin.imag() * bin.imag());
        });
        // What lies 50 dB down is leakage from the ends of the two stretches.
        const float floor = std::ranges::max(sizes) * 1e-5F + 1e-20F;
        scale = 1e-20F;
        for (std::size_t bin = 0; bin < product.size(); ++bin) {
            product[bin] /= sizes[bin] + floor;
            scale += 2 * sizes[bin] / (sizes[bin] + floor);
        }
    }
    std::vector<float> sums(transform.length());
    std::vector<std::byte> inverse = realPlan(sums.size(), true);
    kiss_fftri(reinterpret_cast<kiss_fftr_cfg>(inverse.data()),
               reinterpret_cast<const kiss_fft_cpx*>(product.data()), sums.data());
    sums.resize(within.size());
    std::ranges::for_each(sums, [scale](float& sum) { sum /= scale; });
    return sums;
}

} // namespace segue
