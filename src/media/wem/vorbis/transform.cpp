#include "media/wem/vorbis/transform.hpp"

#include "base/lanes.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <mutex>
#include <numbers>

namespace segue::wem {
namespace {

std::size_t reversedBits(std::size_t value, std::size_t count) {
    std::size_t reversed = 0;
    for (; count > 1; count /= 2, value /= 2) {
        reversed = reversed * 2 + value % 2;
    }
    return reversed;
}

/// A butterfly in each lane, decimating in frequency. Each pairs a number with that `half` later.
void butterflies(float* re, float* im, std::size_t half, const float* turnsRe,
                 const float* turnsIm) {
    Lanes lowRe;
    Lanes lowIm;
    Lanes highRe;
    Lanes highIm;
    Lanes turnRe;
    Lanes turnIm;
    load(lowRe, re);
    load(lowIm, im);
    load(highRe, re + half);
    load(highIm, im + half);
    load(turnRe, turnsRe);
    load(turnIm, turnsIm);
    store(lowRe + highRe, re);
    store(lowIm + highIm, im);
    store((lowRe - highRe) * turnRe - (lowIm - highIm) * turnIm, re + half);
    store((lowRe - highRe) * turnIm + (lowIm - highIm) * turnRe, im + half);
}

/// Writes the runs of `from` that `order` names as the columns of `into`.
void transposeRuns(const float* from, std::span<const std::size_t> order, float* into) {
    for (std::size_t first = 0; first < order.size(); first += laneCount) {
        LaneSquare runs;
        LaneSquare columns;
        for (std::size_t run = 0; run < laneCount; ++run) {
            load(runs[run], from + order[first + run] * laneCount);
        }
        transpose(runs, columns);
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            store(columns[lane], into + lane * order.size() + first);
        }
    }
}

void rotate(const float* __restrict re, const float* __restrict im, const float* __restrict turnRe,
            const float* __restrict turnIm, float* __restrict outRe, float* __restrict outIm,
            std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        outRe[i] = re[i] * turnRe[i] - im[i] * turnIm[i];
        outIm[i] = re[i] * turnIm[i] + im[i] * turnRe[i];
    }
}

/// The even bins rising, and the odd ones falling.
void splitBins(const float* __restrict bins, float* __restrict even, float* __restrict odd,
               std::size_t pairs) {
    for (std::size_t i = 0; i < pairs; ++i) {
        even[i] = bins[2 * i];
        odd[pairs - 1 - i] = bins[2 * i + 1];
    }
}

void joinBins(const float* __restrict even, const float* __restrict odd, float* __restrict bins,
              std::size_t pairs) {
    for (std::size_t i = 0; i < pairs; ++i) {
        bins[2 * i] = even[i];
        bins[2 * i + 1] = -odd[pairs - 1 - i];
    }
}

} // namespace

const BlockTransform& BlockTransform::forBlockSize(std::size_t blockSize) {
    static std::array<std::once_flag, 14> made;
    static std::array<std::unique_ptr<BlockTransform>, 14> transforms;
    const auto index = static_cast<std::size_t>(std::countr_zero(blockSize));
    std::call_once(made.at(index),
                   [&] { transforms.at(index) = std::make_unique<BlockTransform>(blockSize); });
    return *transforms.at(index);
}

BlockTransform::BlockTransform(std::size_t blockSize) : points_(blockSize / 4) {
    using std::numbers::pi;
    // Each is exp(-i pi (offset + index / repeats) / period).
    const auto twiddles = [](std::size_t count, std::size_t repeats, double offset,
                             std::size_t period) {
        Twiddles result;
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t step = i / repeats;
            const double angle =
                -pi * (offset + static_cast<double>(step)) / static_cast<double>(period);
            result.re.push_back(static_cast<float>(std::cos(angle)));
            result.im.push_back(static_cast<float>(std::sin(angle)));
        }
        return result;
    };
    const std::size_t rows = points_ / laneCount;
    before_ = twiddles(points_, 1, 0.25, 2 * points_);
    for (std::size_t half = points_ / 2; half >= 1; half /= 2) {
        stages_.push_back(half >= laneCount ? twiddles(half, 1, 0, half)
                                            : twiddles(half * rows, rows, 0, half));
    }
    after_ = twiddles(points_, 1, 0, 2 * points_);
    for (std::size_t row = 0; row < rows; ++row) {
        reversedRows_.push_back(reversedBits(row, rows));
    }
    for (std::size_t i = 0; i < blockSize / 2; ++i) {
        const double rise =
            std::sin((static_cast<double>(i) + 0.5) * pi / static_cast<double>(blockSize));
        window_.push_back(static_cast<float>(std::sin(pi / 2 * rise * rise)));
    }
}

/// It works on runs of one vector. The last three stages would pair numbers within one run, so the
/// runs are transposed first. That also puts them in order, but for the eight parts of the result,
/// whose order is bit-reversed.
void BlockTransform::fourier(float* re, float* im, float* outRe, float* outIm) const {
    const auto runStages = [pairs = points_ / 2](std::span<const Twiddles> stages, float* atRe,
                                                 float* atIm) {
        for (const Twiddles& turn : stages) {
            const std::size_t half = turn.re.size();
            const float* turnRe = turn.re.data();
            const float* turnIm = turn.im.data();
            for (std::size_t run = 0; run < pairs; run += laneCount) {
                const std::size_t within = run & (half - 1);
                const std::size_t low = 2 * run - within;
                butterflies(atRe + low, atIm + low, half, turnRe + within, turnIm + within);
            }
        }
    };
    runStages(std::span(stages_).first(stages_.size() - 3), re, im);
    transposeRuns(re, reversedRows_, outRe);
    transposeRuns(im, reversedRows_, outIm);
    runStages(std::span(stages_).last(3), outRe, outIm);
}

void BlockTransform::apply(float* bins, float* scratch) const {
    vectorised([&] {
        float* const aRe = scratch;
        float* const aIm = aRe + points_;
        float* const bRe = aIm + points_;
        float* const bIm = bRe + points_;
        splitBins(bins, aRe, aIm, points_);
        rotate(aRe, aIm, before_.re.data(), before_.im.data(), bRe, bIm, points_);
        fourier(bRe, bIm, aRe, aIm);
        const std::size_t rows = reversedRows_.size();
        for (std::size_t part = 0; part < laneCount; ++part) {
            const std::size_t from = reversedBits(part, laneCount) * rows;
            const std::size_t to = part * rows;
            rotate(aRe + from, aIm + from, &after_.re[to], &after_.im[to], bRe + to, bIm + to,
                   rows);
        }
        joinBins(bRe, bIm, bins, points_);
    });
}

void overlapBlocks(std::span<const float> earlier, std::span<const float> later,
                   std::span<const float> window, float* samples) {
    // Both blocks are mirrored about the middle of their overlap, and `d` is the distance from it.
    vectorised([&] {
        const std::ptrdiff_t reach = std::ssize(window) / 2;
        const float* __restrict fading = earlier.data();
        const float* __restrict rising = &later.back();
        const float* __restrict slope = window.data() + reach;
        float* __restrict middle = samples + earlier.size() / 2;
        for (std::ptrdiff_t d = 0; d < reach; ++d) {
            middle[-1 - d] = rising[-d] * slope[-1 - d] - fading[d] * slope[d];
        }
        for (std::ptrdiff_t d = 0; d < reach; ++d) {
            middle[d] = -rising[-d] * slope[d] - fading[d] * slope[-1 - d];
        }
        for (std::ptrdiff_t d = reach; d < std::ssize(earlier) / 2; ++d) {
            middle[-1 - d] = -fading[d];
        }
        for (std::ptrdiff_t d = reach; d < std::ssize(later) / 2; ++d) {
            middle[d] = -rising[-d];
        }
    });
}

} // namespace segue::wem
