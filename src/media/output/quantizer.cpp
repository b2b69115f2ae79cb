#include "media/output/quantizer.hpp"

#include "base/simd.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#ifdef SEGUE_AVX2
#include <immintrin.h>
#endif

namespace segue {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Both return whether any sample passed full scale. NaN does, and becomes the lowest value.
template <int Bytes>
bool quantizePlain(std::span<const float> samples, std::byte* bytes) {
    constexpr float scale = 1 << (8 * Bytes - 1);
    bool passed = false;
    for (const float sample : samples) {
        passed |= !(std::abs(sample) <= 1);
        const float bounded = std::min(scale - 1, std::max(-scale, sample * scale));
        const auto whole = static_cast<std::int32_t>(std::rint(bounded));
        std::memcpy(bytes, &whole, Bytes);
        bytes += Bytes;
    }
    return passed;
}

#ifdef SEGUE_AVX2
/// Rounds eight samples, and raises `peak` to the bits of their magnitudes.
template <int Bytes>
[[gnu::target("avx2")]] inline __m256i roundAvx2(const float* samples, __m256i& peak) {
    constexpr float scale = 1 << (8 * Bytes - 1);
    const __m256 value = _mm256_loadu_ps(samples);
    peak = _mm256_max_epi32(
        peak, _mm256_and_si256(_mm256_castps_si256(value), _mm256_set1_epi32(0x7FFFFFFF)));
    const __m256 scaled = _mm256_mul_ps(value, _mm256_set1_ps(scale));
    return _mm256_cvtps_epi32(
        _mm256_min_ps(_mm256_max_ps(scaled, _mm256_set1_ps(-scale)), _mm256_set1_ps(scale - 1)));
}

template <int Bytes>
[[gnu::target("avx2")]] bool quantizeAvx2(std::span<const float> samples, std::byte* bytes) {
    const __m256i packLanes = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
    const __m256i joinLanes = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0);
    __m256i peak = _mm256_setzero_si256();
    std::size_t i = 0;
    // A store of 24-bit samples spills over into the place of the next 8.
    for (; i + 16 <= samples.size(); i += Bytes == 2 ? 16 : 8) {
        __m256i whole = roundAvx2<Bytes>(&samples[i], peak);
        if constexpr (Bytes == 2) {
            whole = _mm256_packs_epi32(whole, roundAvx2<Bytes>(&samples[i + 8], peak));
            whole = _mm256_permute4x64_epi64(whole, 0b11'01'10'00);
        } else {
            whole = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(whole, packLanes), joinLanes);
        }
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(bytes + i * Bytes), whole);
    }
    const __m256i over =
        _mm256_cmpgt_epi32(peak, _mm256_set1_epi32(std::bit_cast<std::int32_t>(1.0F)));
    const bool passed = _mm256_movemask_epi8(over) != 0;
    return quantizePlain<Bytes>(samples.subspan(i), bytes + i * Bytes) || passed;
}
#endif

template <int Bytes>
bool quantize(std::span<const float> samples, std::byte* bytes) {
#ifdef SEGUE_AVX2
    if (useAvx2()) {
        return quantizeAvx2<Bytes>(samples, bytes);
    }
#endif
    return quantizePlain<Bytes>(samples, bytes);
}

} // namespace

std::size_t bytesPerSample(SampleFormat format) {
    return format == SampleFormat::s16 ? 2 : (format == SampleFormat::s24 ? 3 : 4);
}

Quantizer::Quantizer(SampleFormat format, SampleRate rate)
    : format_(format), neighbourhood_{std::max(1, rate.hertz / 4)} {}

void Quantizer::convert(FramePos at, std::span<const float> stereo, std::byte* bytes) {
    if (format_ == SampleFormat::f32) {
        std::ranges::copy(std::as_bytes(stereo), bytes);
    } else if (format_ == SampleFormat::s16 ? quantize<2>(stereo, bytes)
                                            : quantize<3>(stereo, bytes)) {
        inspect(at, stereo);
    }
}

void Quantizer::inspect(FramePos at, std::span<const float> stereo) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t i = 0; i < stereo.size(); ++i) {
        if (std::abs(stereo[i]) <= 1) {
            continue;
        }
        ++totals_.samples;
        totals_.peak = std::max(totals_.peak, std::abs(stereo[i]));
        const FramePos frame = at + Frames{static_cast<std::int64_t>(i / 2)};
        const FrameRange here{frame, frame + Frames{1}};
        FrameRange& place =
            clipped_.try_emplace(clipped_.end(), frame.index / neighbourhood_.count, here)->second;
        place = {std::min(place.begin, here.begin), std::max(place.end, here.end)};
    }
}

Clipping Quantizer::clipping() const {
    const std::scoped_lock lock(mutex_);
    Clipping result = totals_;
    for (const auto& [neighbourhood, place] : clipped_) {
        if (!result.places.empty() && place.begin - result.places.back().end < neighbourhood_) {
            result.places.back().end = place.end;
        } else {
            result.places.push_back(place);
        }
    }
    return result;
}

} // namespace segue
