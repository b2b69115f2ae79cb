#include "analysis/beat.hpp"

#include "analysis/key.hpp"
#include "analysis/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

namespace segue {
namespace {

/// Fewer could keep to some tempo by chance.
constexpr double fewestOnsets = 8;

struct Tally {
    double strength = 0;
    /// As many onsets of one strength would be as likely to agree by chance.
    double count = 0;
};

Tally tallyOf(std::span<const Onset> onsets) {
    double sum = 0;
    double squares = 1e-20;
    for (const Onset& onset : onsets) {
        sum += onset.strength;
        squares += onset.strength * onset.strength;
    }
    return {sum, sum * sum / squares};
}

/// Each onset as an arrow that points to its place within the period.
std::complex<double> resultantOf(std::span<const Onset> onsets, Milliseconds period) {
    std::complex<double> sum;
    for (const Onset& onset : onsets) {
        sum += std::polar<double>(onset.strength,
                                  2 * std::numbers::pi * onset.at.count / period.count);
    }
    return sum;
}

/// From a slow quarter note to a fast sixteenth, to within about a quarter of a turn over all the
/// onsets.
Milliseconds roughStepOf(std::span<const Onset> onsets) {
    constexpr Milliseconds longest{1000};
    constexpr Milliseconds shortest{70};
    constexpr Milliseconds sample{5};
    const auto indexOf = [&](const Onset& onset) {
        return static_cast<std::size_t>(
            std::lround((onset.at - onsets.front().at).count / sample.count));
    };
    std::vector<float> train(indexOf(onsets.back()) + 1);
    for (const Onset& onset : onsets) {
        train[indexOf(onset)] += onset.strength;
    }
    RealTransform transform(std::bit_ceil(4 * std::max<std::size_t>(train.size(), 512)));
    const double whole = sample.count * static_cast<double>(transform.length());
    const auto bins = transform(train);
    const auto size = [](std::complex<float> bin) { return std::norm(bin); };
    const auto first = bins.begin() + std::lround(whole / longest.count);
    const auto last = bins.begin() + std::lround(whole / shortest.count);
    // Onsets that keep to a step keep to its halves as well.
    const float enough = 0.75F * size(*std::ranges::max_element(first, last, {}, size));
    auto best = std::ranges::find_if(first, last, [&](auto bin) { return size(bin) >= enough; });
    while (size(*(best + 1)) > size(*best)) {
        ++best;
    }
    return {whole / static_cast<double>(best - bins.begin())};
}

Milliseconds refinedStep(std::span<const Onset> onsets, Milliseconds step) {
    const double length = std::max((onsets.back().at - onsets.front().at).count, step.count);
    for (int parts = 8; parts < 1000; parts *= 2) {
        const double nudge = step.count / length / parts;
        step = std::ranges::max(
            {step, step * (1 - nudge), step * (1 + nudge)}, {},
            [&](Milliseconds tried) { return std::abs(resultantOf(onsets, tried)); });
    }
    return step;
}

/// 1 on a beat, less on its parts, and falling off over the 10 ms that good players keep within.
double weightOnGrid(double at, double beat) {
    constexpr double spread = 10;
    double weight = 0;
    for (const auto& [parts, share] : {std::pair{1, 1.0}, {2, 0.95}, {4, 0.8}, {3, 0.7}}) {
        const double step = beat / parts;
        const double off = (at - step * std::floor(at / step + 0.5)) / (2 * spread);
        weight = std::max(weight, share * (1 - off * off));
    }
    return weight;
}

} // namespace

double Pulse::tempo() const {
    const double perMinute = 60'000 / beat.count;
    return perMinute * std::exp2(-std::floor(std::log2(perMinute / 83)));
}

bool Pulse::suits(Milliseconds otherBeat, Milliseconds length) const {
    // A dotted or a triplet step is as much at home in a tempo as a plain one.
    return std::ranges::any_of(std::array{1, 2, 3, 4, 6, 8}, [&](int parts) {
        const double steps = step.count / (otherBeat.count / parts);
        const double drift = std::abs(steps / std::max(std::round(steps), 1.0) - 1) * length.count;
        return drift < 80;
    });
}

std::optional<Pulse> pulseOf(std::span<const Onset> onsets) {
    const Tally tally = tallyOf(onsets);
    if (tally.count < fewestOnsets) {
        return std::nullopt;
    }
    const auto clarityAt = [&](Milliseconds period) {
        return std::abs(resultantOf(onsets, period)) / tally.strength;
    };
    // Onsets at random reach a clarity of c at one tempo with a chance of exp(-count * c * c), and
    // hundreds of tempos were tried.
    const auto isClear = [&](double clarity, double least, double rarity) {
        return clarity >= least && tally.count * clarity * clarity >= rarity;
    };
    Pulse pulse{refinedStep(onsets, roughStepOf(onsets))};
    pulse.clarity = clarityAt(pulse.step);
    if (!isClear(pulse.clarity, 0.5, 11)) {
        return std::nullopt;
    }
    pulse.beat = pulse.step;
    for (bool grows = true; grows && pulse.beat.count < 375;) {
        const Milliseconds longer =
            std::ranges::max({pulse.beat * 2, pulse.beat * 3}, {}, clarityAt);
        grows = isClear(clarityAt(longer), 0.15, 3);
        pulse.beat = grows ? longer : pulse.beat;
    }
    const auto phaseAt = [&](Milliseconds period) {
        return period * (std::arg(resultantOf(onsets, period)) / (2 * std::numbers::pi));
    };
    const Milliseconds rough = phaseAt(pulse.beat);
    pulse.phase =
        rough + Milliseconds{std::remainder((phaseAt(pulse.step) - rough).count, pulse.step.count)};
    return pulse;
}

std::optional<GridFit> fitToGrid(std::span<const Onset> onsets, Milliseconds beat) {
    const Tally tally = tallyOf(onsets);
    if (tally.count < fewestOnsets) {
        return std::nullopt;
    }
    const auto shareAt = [&](double lateness) {
        double sum = 0;
        for (const Onset& onset : onsets) {
            sum += onset.strength * weightOnGrid(onset.at.count - lateness, beat.count);
        }
        return sum / tally.strength;
    };
    GridFit fit{{}, shareAt(0), shareAt(0)};
    // Further off, it is another rhythm.
    const int reach = static_cast<int>(std::min(beat.count / 4 - 10, 120.0));
    for (int lateness = -reach; lateness <= reach; ++lateness) {
        if (const double share = shareAt(lateness); share > fit.share) {
            fit = {{static_cast<double>(lateness)}, share, fit.shareAsItIs};
        }
    }
    return fit;
}

std::optional<int> downbeatOf(const AudioFeatures& features, Milliseconds from, Milliseconds to,
                              Milliseconds beat, int beatsPerBar) {
    const auto beats = static_cast<int>(std::min((to - from).count / beat.count + 0.01, 1e4));
    if (beatsPerBar < 2 || beats < 3 * beatsPerBar) {
        return std::nullopt;
    }
    std::vector<double> changes(beatsPerBar);
    for (int count = 1; count < beats; ++count) {
        const Milliseconds at = from + beat * count;
        changes[count % beatsPerBar] += 1 - likenessOf(chromaBetween(features, at - beat, at),
                                                       chromaBetween(features, at, at + beat));
    }
    const auto most = std::ranges::max_element(changes);
    const double change = std::exchange(*most, 0);
    // A new chord in every other bar, and twice as much change as on any other beat.
    const bool isClear =
        change >= 0.1 * beats / beatsPerBar && change >= 2 * std::ranges::max(changes);
    return isClear ? std::optional(static_cast<int>(most - changes.begin())) : std::nullopt;
}

} // namespace segue
