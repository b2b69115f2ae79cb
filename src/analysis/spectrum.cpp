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

/// Returns what two copies then sum to.
float whiten(std::span<std::complex<float>> product) {
    std::vector<float> sizes(product.size());
    std::ranges::transform(product, sizes.begin(), [](auto bin) {
        return std::sqrt(bin.real() * bin.real() + bin.imag() * bin.imag());
    });
    // What lies 50 dB down is leakage from the ends of the two stretches.
    const float floor = std::ranges::max(sizes) * 1e-5F + 1e-20F;
    float sum = 1e-20F;
    for (std::size_t bin = 0; bin < product.size(); ++bin) {
        product[bin] /= sizes[bin] + floor;
        sum += 2 * sizes[bin] / (sizes[bin] + floor);
    }
    return sum;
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
    // A long stretch goes in blocks, whose transform stays in the processor's cache.
    const std::size_t whole = part.size() + within.size() + 2;
    RealTransform transform(
        std::bit_ceil(whitening == Whitening::none ? std::min(whole, 4 * part.size() + 2) : whole));
    std::vector<std::byte> inverse = realPlan(transform.length(), true);
    const auto bins = transform(part);
    const std::vector<std::complex<float>> ofPart(bins.begin(), bins.end());
    std::vector<std::complex<float>> product(ofPart.size());
    std::vector<float> block(transform.length());
    std::vector<float> sums;
    while (!within.empty()) {
        std::ranges::transform(ofPart,
                               transform(within.first(std::min(within.size(), block.size()))),
                               product.begin(), [](auto a, auto b) {
                                   return std::complex(a.real() * b.real() + a.imag() * b.imag(),
                                                       a.real() * b.imag() - a.imag() * b.real());
                               });
        const float scale =
            whitening == Whitening::full ? whiten(product) : static_cast<float>(block.size());
        kiss_fftri(reinterpret_cast<kiss_fftr_cfg>(inverse.data()),
                   reinterpret_cast<const kiss_fft_cpx*>(product.data()), block.data());
        const std::size_t valid = std::min(within.size(), block.size() - part.size());
        std::ranges::transform(std::span(block).first(valid), std::back_inserter(sums),
                               [scale](float sum) { return sum / scale; });
        within = within.subspan(valid);
    }
    return sums;
}

} // namespace segue
