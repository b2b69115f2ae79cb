#include "loops/bar_line.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// Pieces are mostly whole phrases long, of 4 or 8 bars, in 4/4 or else in 3/4.
double roundnessOf(std::int64_t beats) {
    for (const auto& [phrase, roundness] : {std::pair{32, 4.5},
                                            {16, 4.0},
                                            {24, 3.5},
                                            {8, 3.0},
                                            {12, 3.0},
                                            {4, 2.2},
                                            {6, 1.5},
                                            {3, 0.8},
                                            {2, 0.8}}) {
        if (beats % phrase == 0) {
            return roundness;
        }
    }
    return 0;
}

} // namespace

std::optional<Milliseconds> decayStartOf(const LoadedAudio& recording, FramePos start) {
    constexpr Milliseconds step{20};
    constexpr Milliseconds window{100};
    const FramePos end = recording.sounding().end;
    const FramePos from = std::max(start, end - recording.frames({15'000}));
    const Milliseconds length = recording.time(end - from);
    std::vector<double> levels;
    for (Milliseconds at; at + window <= length; at = at + step) {
        levels.push_back(powerToDecibels(meanSquareOf(
            recording.mono({from + recording.frames(at), from + recording.frames(at + window)}))));
    }
    if (levels.size() < 50) {
        return std::nullopt;
    }
    const auto recent = std::span(levels).last(std::min<std::size_t>(levels.size(), 600));
    const double usual = quantile({recent.begin(), recent.end()}, 0.6);
    const auto lastAbove = [&](double level) {
        return step * static_cast<double>(levels.rend() -
                                          std::find_if(levels.rbegin(), levels.rend(),
                                                       [=](double each) { return each > level; }));
    };
    // A note that is cut off falls faster than any room lets it.
    const bool diesAway =
        levels.back() < usual - 22 && (length - lastAbove(usual - 12)).count > 300;
    return diesAway ? std::optional(recording.time(from - start) + lastAbove(usual - 10))
                    : std::nullopt;
}

Tempo exactTempo(const Pulse& pulse, Milliseconds length, std::span<const Milliseconds> periods) {
    const double rough = pulse.tempo();
    // Soft attacks leave the beat uncertain by this much over the whole piece.
    const auto isNear = [&](double bpm) { return std::abs(bpm / rough - 1) * length.count < 30; };
    if (isNear(std::round(rough))) {
        return {std::round(rough)};
    }
    for (const Milliseconds period : periods) {
        const double bpm = std::round(period.count * rough / 60'000) * 60'000 / period.count;
        if (isNear(bpm) && period > length * 0.1) {
            return {std::abs(std::remainder(bpm, 0.5)) < 0.002 ? bpm - std::remainder(bpm, 0.5)
                                                               : bpm};
        }
    }
    // A tempo may have been counted in halves, or in threes against twos.
    for (const double unit : {0.5, 2.0 / 3}) {
        if (const double bpm = std::round(rough / unit) * unit; isNear(bpm)) {
            return {bpm};
        }
    }
    return {rough};
}

std::optional<Milliseconds> lastBarLine(Tempo tempo, bool isSure, Milliseconds decayStart,
                                        Milliseconds longest) {
    const Milliseconds unit = isSure ? tempo.bar() : tempo.bar() * 0.25;
    std::optional<Milliseconds> best;
    double bestScore = -99;
    for (std::int64_t count = 1; unit * static_cast<double>(count) <= longest; ++count) {
        const Milliseconds line = unit * static_cast<double>(count);
        const double late = (line - decayStart).seconds();
        // The last note may stop well short of the bar line, but a reverb does not stay loud for
        // long.
        const double score = roundnessOf(isSure ? 4 * count : count) -
                             (late > 0 ? 1.5 * late : 6 * std::max(-late - 0.25, 0.0));
        if (score > bestScore) {
            std::tie(best, bestScore) = std::pair(line, score);
        }
    }
    return best;
}

} // namespace segue
