#include "analysis/hearing.hpp"
#include "check/audio/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// A band further below the loudest adds nothing to the loudness.
constexpr double heardRangeDecibels = 45;

double broadbandStep(Excerpt& mix, FrameOffset length) {
    mix.stereo(-length, length);
    return powerToDecibels(mix.power(0, length)) - powerToDecibels(mix.power(-length, 0));
}

std::vector<double> levelsIn(std::span<const Bands> stretches, std::size_t band) {
    std::vector<double> powers;
    for (const Bands& stretch : stretches) {
        powers.push_back(stretch[band]);
    }
    return powers;
}

/// How the level of one side differs from the other's.
struct LevelChange {
    /// The median over the bands, so that one instrument coming in does not count.
    double decibels = 0;
    /// How much the bands, and the soft and loud moments in them, disagree. A fader moves them
    /// all alike, and players do not.
    double spread = 0;
};

LevelChange changeBetween(std::span<const Bands> softer, std::span<const Bands> louder) {
    const Bands low = meanOf(softer);
    const Bands high = meanOf(louder);
    const double floor = std::ranges::max(high) * decibelsToPower(-heardRangeDecibels);
    const auto ratio = [](double over, double under) {
        return powerToDecibels(over + 1e-10) - powerToDecibels(under + 1e-10);
    };
    std::vector<double> byBand;
    std::vector<double> byMoment;
    for (std::size_t band = 0; band < bandCount; ++band) {
        if (high[band] <= floor) {
            continue;
        }
        byBand.push_back(ratio(high[band], low[band]));
        for (const double share : {0.1, 0.5, 0.9}) {
            byMoment.push_back(ratio(quantile(levelsIn(louder, band), share),
                                     quantile(levelsIn(softer, band), share)));
        }
    }
    LevelChange change{quantile(byBand, 0.5)};
    for (const double decibels : byMoment) {
        change.spread +=
            std::abs(decibels - change.decibels) / static_cast<double>(byMoment.size());
    }
    return change;
}

} // namespace

std::optional<Fault> judgeLevel(Excerpt& mix) {
    const FrameOffset reach = std::min({mix.frames(judgedReach.count), -mix.first(), mix.last()});
    const FrameOffset second = std::min(mix.frames(1000), reach);
    const FrameOffset moment = mix.frames(400);
    if (reach < moment || std::abs(broadbandStep(mix, moment)) < 1.5) {
        return std::nullopt;
    }
    const double step = broadbandStep(mix, second);
    const double softest = std::min(mix.power(-second, 0), mix.power(0, second));
    if (std::abs(step) < 3.5 || powerToDecibels(softest) < -60) {
        return std::nullopt;
    }
    const double lastingStep = broadbandStep(mix, reach);
    if (lastingStep * std::copysign(1, step) < 2) {
        return std::nullopt;
    }

    // Both lists lead away from the seam.
    const FrameOffset length = spectrumLength(23, mix.rate());
    const FrameOffset whole = reach / length * length;
    std::vector<Bands> softer =
        bandPowersOverTime(mix.stereo(-whole, 0), mix.rate(), length, length);
    std::vector<Bands> louder =
        bandPowersOverTime(mix.stereo(0, whole), mix.rate(), length, length);
    std::ranges::reverse(softer);
    if (step < 0) {
        std::swap(softer, louder);
    }
    const auto nearby = std::min(softer.size(), static_cast<std::size_t>(moment / length));
    const LevelChange sudden =
        changeBetween(std::span(softer).first(nearby), std::span(louder).first(nearby));
    const LevelChange lasting = changeBetween(softer, louder);
    if (sudden.decibels < 2 || lasting.decibels < 4) {
        return std::nullopt;
    }
    // Two different sounds may have no band in common, which says nothing about their levels.
    const double size = std::min(lasting.decibels, std::abs(lastingStep) + 3.5);
    const double evidence = size - 0.7 * std::min(lasting.spread, 6.0);
    // Whether a change was meant is the author's call, so it is never an error.
    return Fault{.kind = DiagnosticKind::level,
                 .severity = evidence >= 4.5 ? Severity::warning : Severity::note,
                 .audibility = std::min(evidence, 12.0) - 3,
                 .amount = Decibels{lastingStep},
                 .message = step > 0 ? "the level jumps" : "the level drops",
                 .measurement = fmt::format("{:+.1f} dB between the {:.1f} s on each side",
                                            lastingStep, mix.milliseconds(reach) / 1000)};
}

} // namespace segue
