#pragma once

#include <array>
#include <atomic>

#if defined(__x86_64__) && defined(__GNUC__)
#define SEGUE_AVX2
#endif

namespace segue {

/// Tests turn this off, to compare the two builds of each loop.
inline std::atomic<bool> avx2Allowed = true;

inline bool useAvx2() {
#ifdef SEGUE_AVX2
    static const bool present = __builtin_cpu_supports("avx2");
    return present && avx2Allowed.load(std::memory_order_relaxed);
#else
    return false;
#endif
}

#ifdef SEGUE_AVX2
template <typename Loop>
[[gnu::target("avx2"), gnu::flatten]] auto compiledForAvx2(const Loop& loop) {
    return loop();
}
#endif

/// Runs a plain loop that is compiled twice: for any processor, and for those with AVX2. The
/// compiler may neither reorder nor fuse arithmetic, so both give the same bits.
template <typename Loop>
auto vectorised(const Loop& loop) {
#ifdef SEGUE_AVX2
    if (useAvx2()) {
        return compiledForAvx2(loop);
    }
#endif
    return loop();
}

/// The sum of products, in an order that lets the compiler use vector instructions.
template <typename Sample>
double dotProduct(const Sample* a, const Sample* b, std::size_t count) {
    constexpr std::size_t lanes = 8;
    std::array<Sample, lanes> sums{};
    std::size_t at = 0;
    for (; at + lanes <= count; at += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            sums[lane] += a[at + lane] * b[at + lane];
        }
    }
    double total = 0;
    for (; at < count; ++at) {
        total += a[at] * b[at];
    }
    for (const Sample sum : sums) {
        total += sum;
    }
    return total;
}

} // namespace segue
