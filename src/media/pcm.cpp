#include "media/pcm.hpp"

#include "base/simd.hpp"

#include <array>
#include <bit>
#include <cstring>

#ifdef SEGUE_AVX2
#include <immintrin.h>
#endif

namespace segue {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename Stored>
void scaleSamples(const std::byte* bytes, std::span<float> samples, float offset, float scale) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
        Stored value;
        std::memcpy(&value, bytes + i * sizeof value, sizeof value);
        samples[i] = (static_cast<float>(value) - offset) * scale;
    }
}

void convert24(const std::byte* bytes, std::span<float> samples) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::byte* sample = bytes + i * 3;
        const auto high = std::to_integer<std::uint32_t>(sample[0]) << 8U |
                          std::to_integer<std::uint32_t>(sample[1]) << 16U |
                          std::to_integer<std::uint32_t>(sample[2]) << 24U;
        samples[i] = static_cast<float>(static_cast<std::int32_t>(high)) * 0x1p-31F;
    }
}

#ifdef SEGUE_AVX2

/// These two return how many samples they converted, and leave the last few to the plain loop.
[[gnu::target("avx2")]] std::size_t convert16Avx2(const std::byte* bytes,
                                                  std::span<float> samples) {
    const __m256 scale = _mm256_set1_ps(0x1p-15F);
    std::size_t i = 0;
    for (; i + 8 <= samples.size(); i += 8) {
        const __m128i packed = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + i * 2));
        const __m256 wide = _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(packed));
        _mm256_storeu_ps(&samples[i], _mm256_mul_ps(wide, scale));
    }
    return i;
}

[[gnu::target("avx2")]] std::size_t convert24Avx2(const std::byte* bytes,
                                                  std::span<float> samples) {
    // A load starts 4 bytes early, so that each 16-byte lane holds four whole samples.
    const __m256i spread =
        _mm256_setr_epi8(-1, 4, 5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1, 0, 1, 2, -1,
                         3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11);
    const __m256 scale = _mm256_set1_ps(0x1p-31F);
    std::size_t i = std::min<std::size_t>(8, samples.size());
    convert24(bytes, samples.first(i));
    for (; i + 10 <= samples.size(); i += 8) {
        const __m256i packed =
            _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + i * 3 - 4));
        const __m256 wide = _mm256_cvtepi32_ps(_mm256_shuffle_epi8(packed, spread));
        _mm256_storeu_ps(&samples[i], _mm256_mul_ps(wide, scale));
    }
    return i;
}

#endif

std::size_t convertVectorised([[maybe_unused]] PcmEncoding encoding,
                              [[maybe_unused]] const std::byte* bytes,
                              [[maybe_unused]] std::span<float> samples) {
#ifdef SEGUE_AVX2
    if (useAvx2() && encoding == PcmEncoding::s24) {
        return convert24Avx2(bytes, samples);
    }
    if (useAvx2() && encoding == PcmEncoding::s16) {
        return convert16Avx2(bytes, samples);
    }
#endif
    return 0;
}

class PcmDecoder final : public Decoder {
public:
    PcmDecoder(FileRegion data, PcmEncoding encoding, MediaInfo info, std::uint32_t mask)
        : Decoder(std::move(info)), data_(std::move(data)), encoding_(encoding), mask_(mask) {}

    std::uint32_t channelMask() const override { return mask_; }
    bool isCompressed() const override { return false; }
    bool isIntegerPcm() const override {
        return encoding_ != PcmEncoding::f32 && encoding_ != PcmEncoding::f64;
    }

    void decode(FramePos from, std::span<float> interleaved) override {
        const std::size_t width = bytesPerSample(encoding_);
        std::uint64_t offset = static_cast<std::uint64_t>(from.index) * info_.channels * width;
        if (encoding_ == PcmEncoding::f32) {
            readAll(offset, std::as_writable_bytes(interleaved));
            return;
        }
        // Large enough to spread the cost of a system call, small enough to stay in the cache.
        alignas(64) std::array<std::byte, 96 * 1024> piece;
        while (!interleaved.empty()) {
            const std::size_t count = std::min(interleaved.size(), piece.size() / width);
            readAll(offset, std::span(piece).first(count * width));
            convertPcm(encoding_, piece.data(), interleaved.first(count));
            interleaved = interleaved.subspan(count);
            offset += count * width;
        }
    }

private:
    void readAll(std::uint64_t offset, std::span<std::byte> into) const {
        if (data_.read(offset, into) != into.size()) {
            throw data_.damaged("it became shorter while it was being read");
        }
    }

    FileRegion data_;
    PcmEncoding encoding_;
    std::uint32_t mask_;
};

} // namespace

std::size_t bytesPerSample(PcmEncoding encoding) {
    constexpr std::array<std::size_t, 6> widths{1, 2, 3, 4, 4, 8};
    return widths[static_cast<std::size_t>(encoding)];
}

void convertPcm(PcmEncoding encoding, const std::byte* bytes, std::span<float> samples) {
    const std::size_t done = convertVectorised(encoding, bytes, samples);
    bytes += done * bytesPerSample(encoding);
    samples = samples.subspan(done);
    switch (encoding) {
    case PcmEncoding::u8:
        return scaleSamples<std::uint8_t>(bytes, samples, 128, 0x1p-7F);
    case PcmEncoding::s16:
        return scaleSamples<std::int16_t>(bytes, samples, 0, 0x1p-15F);
    case PcmEncoding::s24:
        return convert24(bytes, samples);
    case PcmEncoding::s32:
        return scaleSamples<std::int32_t>(bytes, samples, 0, 0x1p-31F);
    case PcmEncoding::f32:
        return scaleSamples<float>(bytes, samples, 0, 1);
    case PcmEncoding::f64:
        return scaleSamples<double>(bytes, samples, 0, 1);
    }
}

std::unique_ptr<Decoder> makePcmDecoder(FileRegion data, PcmEncoding encoding, MediaInfo info,
                                        std::uint32_t channelMask) {
    return std::make_unique<PcmDecoder>(std::move(data), encoding, std::move(info), channelMask);
}

} // namespace segue
