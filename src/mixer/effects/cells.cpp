#include "mixer/effects/cells.hpp"

#include "base/lanes.hpp"

namespace segue::mixing {
namespace {

/// Folds each side of each cell into one number. Both functions change Lanes in place.
template <typename Prepare, typename Fold>
CellValues measureCells(const float* stereo, const Prepare& prepare, const Fold& fold) {
    CellValues cells;
    vectorised([&] {
        for (std::size_t cell = 0; cell < cellsPerStep; ++cell) {
            Lanes total{};
            for (std::size_t i = 0; i < 2 * cellFrames; i += laneCount) {
                Lanes samples;
                load(samples, stereo + cell * 2 * cellFrames + i);
                prepare(samples);
                fold(total, samples);
            }
            fold(total, __builtin_shufflevector(total, total, 4, 5, 6, 7, 0, 1, 2, 3));
            fold(total, __builtin_shufflevector(total, total, 2, 3, 0, 1, 6, 7, 4, 5));
            cells[cell] = {total[0], total[1]};
        }
    });
    return cells;
}

} // namespace

CellValues peaksOf(const float* stereo) {
    return measureCells(
        stereo, [](Lanes& x) { x = x > -x ? x : -x; },
        [](Lanes& total, const Lanes& x) { total = x > total ? x : total; });
}

CellValues energiesOf(const float* stereo) {
    return measureCells(
        stereo, [](Lanes& x) { x *= x; }, [](Lanes& total, const Lanes& x) { total += x; });
}

} // namespace segue::mixing
