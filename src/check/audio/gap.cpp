#include "analysis/hearing.hpp"
#include "check/audio/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace segue {
namespace {

constexpr double stepMilliseconds = 0.5;
/// A hole must come this near the seam.
constexpr FrameOffset nearSteps = 8;
constexpr FrameOffset shortestSteps = 3;
/// The sound on each side of a hole is measured over this long.
constexpr FrameOffset flankSteps = 80;

/// The power of an excerpt in short steps, of which `seam` starts on the seam.
struct Contour {
    std::vector<double> powers;
    FrameOffset seam = 0;

    FrameOffset size() const { return std::ssize(powers); }
    double at(FrameOffset step) const { return powers[static_cast<std::size_t>(step)]; }
    double mean(FrameOffset from, FrameOffset to) const {
        from = std::max<FrameOffset>(from, 0);
        to = std::min(to, size());
        return from >= to ? 0
                          : std::accumulate(powers.begin() + from, powers.begin() + to, 0.0) /
                                static_cast<double>(to - from);
    }
};

Contour contourOf(Excerpt& mix, double reachMilliseconds) {
    const FrameOffset step = mix.frames(stepMilliseconds);
    const FrameOffset before = std::min(mix.frames(reachMilliseconds), -mix.first()) / step;
    const FrameOffset after = std::min(mix.frames(reachMilliseconds), mix.last()) / step;
    return {mix.envelope(-before * step, after * step, step), before};
}

/// Steps that all lie under `ceiling`.
struct Hole {
    FrameOffset begin = 0;
    FrameOffset end = 0;
    double ceiling = 0;

    FrameOffset length() const { return end - begin; }
};

Hole holeAround(const Contour& contour, FrameOffset step, double ceiling) {
    Hole hole{step, step, ceiling};
    while (hole.end < contour.size() && contour.at(hole.end) < ceiling) {
        ++hole.end;
    }
    while (hole.length() > 0 && hole.begin > 0 && contour.at(hole.begin - 1) < ceiling) {
        --hole.begin;
    }
    return hole;
}

/// holeAround for many ceilings, in one pass over the contour.
class HolesAround {
public:
    HolesAround(const Contour& contour, FrameOffset step, double highestCeiling) : step_(step) {
        const Hole widest = holeAround(contour, step, highestCeiling);
        const auto first = contour.powers.begin();
        const auto higher = [](double a, double b) { return std::max(a, b); };
        std::partial_sum(first + step, first + widest.end, std::back_inserter(later_), higher);
        std::partial_sum(std::reverse_iterator(first + step),
                         std::reverse_iterator(first + widest.begin), std::back_inserter(earlier_),
                         higher);
    }

    Hole under(double ceiling) const {
        const FrameOffset after = std::ranges::lower_bound(later_, ceiling) - later_.begin();
        const FrameOffset before = std::ranges::lower_bound(earlier_, ceiling) - earlier_.begin();
        return {after > 0 ? step_ - before : step_, step_ + after, ceiling};
    }

private:
    FrameOffset step_;
    /// The highest power so far, going away from the step.
    std::vector<double> later_;
    std::vector<double> earlier_;
};

double weakerFlank(const Contour& contour, const Hole& hole) {
    return std::min(contour.mean(hole.begin - flankSteps, hole.begin),
                    contour.mean(hole.end, hole.end + flankSteps));
}

/// The middle of the quietest stretch near the seam.
FrameOffset quietestStep(const Contour& contour) {
    FrameOffset best = contour.seam;
    for (FrameOffset step = contour.seam - nearSteps; step <= contour.seam + nearSteps; ++step) {
        best = contour.mean(step - 1, step + 2) < contour.mean(best - 1, best + 2) ? step : best;
    }
    return best;
}

/// dB by which the sound falls as it enters the hole, from one 2 ms to the next.
double wallOf(const Contour& contour, const Hole& hole) {
    const double outside = contour.mean(hole.begin - 4, hole.begin);
    const double inside = contour.mean(hole.begin + 1, std::min(hole.begin + 5, hole.end));
    return std::min(powerToDecibels(outside) - powerToDecibels(inside), 60.0);
}

/// Whether the hole lies 26 dB down for 8 ms, or 20 dB down for twice that. Two short fades back to
/// back, which are the usual cure for a click, only touch silence.
bool staysSilent(const Contour& contour, const Hole& hole, double around) {
    const auto stepsUnder = [&](double ceiling) {
        return std::count_if(contour.powers.begin() + hole.begin, contour.powers.begin() + hole.end,
                             [&](double power) { return power < ceiling; });
    };
    return stepsUnder(around / 400) >= 16 || stepsUnder(around / 100) >= 32;
}

/// The sound is cut off, and not released.
bool isSheer(const Contour& contour, const Hole& hole) {
    const std::vector<double> inside(contour.powers.begin() + hole.begin,
                                     contour.powers.begin() + hole.end);
    const double upper = quantile(inside, 0.75);
    const bool isLevel =
        upper < 1e-10 || (hole.length() >= 6 && upper <= 6 * quantile(inside, 0.25));
    return wallOf(contour, hole) >= 17 && (isLevel || hole.length() >= 40 ||
                                           staysSilent(contour, hole, weakerFlank(contour, hole)));
}

/// A hole that the sound enters and leaves within a few dozen milliseconds.
std::optional<Hole> steepHole(const Contour& contour, FrameOffset step) {
    std::optional<Hole> released;
    const HolesAround holes(contour, step, decibelsToPower(-20));
    for (int ceiling = -20; ceiling >= -80; ceiling -= 2) {
        const Hole hole = holes.under(decibelsToPower(ceiling));
        if (hole.length() < shortestSteps) {
            break;
        }
        const double flank = powerToDecibels(weakerFlank(contour, hole));
        if (flank < -60 || flank - ceiling < 11) {
            continue;
        }
        const double depth = flank - powerToDecibels(contour.mean(hole.begin, hole.end));
        if (depth < 20) {
            continue;
        }
        if (isSheer(contour, hole)) {
            return hole;
        }
        if (!released && flank - ceiling >= 14 && depth >= 21) {
            released = hole;
        }
    }
    return released;
}

/// The median level of the softer side, outside the hole.
double usualPower(const Contour& contour, const Hole& hole) {
    const auto median = [&](FrameOffset from, FrameOffset to) {
        std::vector<double> powers;
        for (; from + flankSteps <= to; from += flankSteps) {
            powers.push_back(contour.mean(from, from + flankSteps));
        }
        return quantile(powers, 0.5);
    };
    return std::min(median(0, hole.begin), median(hole.end, contour.size()));
}

/// A hole that the sound fades into or out of, but that ends in near silence.
std::optional<Hole> fadedHole(const Contour& contour, FrameOffset step) {
    const double usual = usualPower(contour, holeAround(contour, step, decibelsToPower(-80)));
    const Hole hole = holeAround(contour, step, usual * decibelsToPower(-20));
    const bool deep = contour.mean(step - 1, step + 2) < usual * decibelsToPower(-35);
    if (powerToDecibels(usual) < -60 || !deep || hole.length() < 4 * shortestSteps) {
        return std::nullopt;
    }
    return hole;
}

/// Other holes about as long, as deep and as sudden, which make this one a rest like them.
int restsLike(const Contour& contour, const Hole& hole) {
    const bool sheer = isSheer(contour, hole);
    const double floor = contour.mean(hole.begin, hole.end);
    const double depth = std::max(floor, sheer ? 1e-10 : hole.ceiling / 10) * 4;
    int rests = 0;
    for (FrameOffset step = 0; step < contour.size(); ++step) {
        const Hole other = holeAround(contour, step, hole.ceiling * (sheer ? 1 : 2));
        step = std::max(step, other.end);
        if ((other.end > hole.begin && other.begin < hole.end) ||
            other.length() < std::max(shortestSteps, hole.length() / 2) ||
            contour.mean(other.begin, other.end) > depth) {
            continue;
        }
        const bool asSudden = wallOf(contour, other) >= std::min(wallOf(contour, hole), 40.0) - 5;
        rests += !sheer || (asSudden && other.length() <= 2 * hole.length()) ? 1 : 0;
    }
    return rests;
}

Fault gapFault(Excerpt& mix, const Contour& contour, const Hole& hole, double around) {
    const FrameOffset frames = mix.frames(stepMilliseconds);
    const double length = mix.milliseconds(hole.length() * frames);
    const double level = powerToDecibels(around);
    const double depth = level - powerToDecibels(contour.mean(hole.begin, hole.end));
    return {.kind = DiagnosticKind::gap,
            .severity = Severity::warning,
            .audibility = std::min(depth, level - quietDecibels) / 2,
            .offset = Frames{(hole.begin - contour.seam) * frames},
            .amount = Milliseconds{length},
            .message = "a gap",
            .measurement = fmt::format("{:.{}f} ms of silence in sound at {:.0f} dBFS", length,
                                       length < 10 ? 1 : 0, level)};
}

/// A dropout of a few milliseconds, which a lossy codec has half filled with noise. What gives it
/// away is that it starts on the seam itself.
std::optional<Fault> judgeNotch(Excerpt& mix, const Contour& contour) {
    const double floor = contour.mean(contour.seam, contour.seam + shortestSteps);
    const double before = contour.at(contour.seam - 1);
    Hole hole{contour.seam, contour.seam + shortestSteps, std::sqrt((floor + 1e-12) * before)};
    hole.end = holeAround(contour, hole.end - 1, hole.ceiling).end;
    const double walls = std::min(before, contour.mean(hole.end, hole.end + 3));
    if (hole.length() < shortestSteps || hole.length() > flankSteps / 2 ||
        powerToDecibels(walls) < -50 || walls < 16 * contour.mean(hole.begin, hole.end)) {
        return std::nullopt;
    }
    // A pulse wave has such a notch in every cycle.
    int alike = 0;
    for (FrameOffset step = 1; step + hole.length() < contour.size(); ++step) {
        const double inside = contour.mean(step, step + hole.length() - 1);
        if (std::abs(step - contour.seam) > hole.length() && contour.at(step - 1) > walls / 4 &&
            inside < 2 * contour.mean(hole.begin, hole.end) + 1e-10) {
            ++alike;
            step += hole.length();
        }
    }
    return alike < 2 ? std::optional(gapFault(mix, contour, hole, walls)) : std::nullopt;
}

/// From the audio close to the seam, so that a mere dip costs no long window.
bool mayHoldAHole(const Contour& close, FrameOffset lowest) {
    const double quiet = std::max(close.mean(0, close.size()) / 100, decibelsToPower(-60));
    if (holeAround(close, lowest, quiet).length() >= 16) {
        return true;
    }
    const std::optional<Hole> hole = steepHole(close, lowest);
    return hole && (isSheer(close, *hole) || staysSilent(close, *hole, weakerFlank(close, *hole)));
}

std::optional<Fault> judgeHole(Excerpt& mix, Rests rests) {
    const Contour contour = contourOf(mix, judgedReach.count);
    const FrameOffset step = quietestStep(contour);
    const std::optional<Hole> steep = steepHole(contour, step);
    const std::optional<Hole> hole = steep ? steep : fadedHole(contour, step);
    if (!hole) {
        return std::nullopt;
    }
    const double around = steep ? weakerFlank(contour, *hole) : usualPower(contour, *hole);
    const bool sheer = steep && isSheer(contour, *hole);
    const int alike = restsLike(contour, *hole);
    const bool mayBeRest = rests == Rests::expected && !sheer;
    if ((!sheer && !staysSilent(contour, *hole, around)) ||
        alike >= (steep && !mayBeRest ? 2 : 1)) {
        return std::nullopt;
    }
    Fault fault = gapFault(mix, contour, *hole, around);
    if (!sheer) {
        fault.message = "the sound dies into a gap";
        fault.audibility /= 2;
        fault.severity = mayBeRest && !steep ? Severity::note : Severity::warning;
    } else if (alike == 0 && fault.length().count >= 5 && fault.audibility >= 12) {
        fault.severity = Severity::error;
    }
    return fault;
}

} // namespace

Milliseconds shortestHeardGap(Excerpt& mix, const Fault& gap) {
    const FrameOffset length = spectrumLength(23, mix.rate());
    const auto bandsFrom = [&](FrameOffset from) {
        return meanOf(bandPowersOverTime(mix.stereo(from, from + 2 * length), mix.rate(), length,
                                         length / 2));
    };
    const Bands before = bandsFrom(gap.offset.count - 2 * length);
    const Bands after = bandsFrom(gap.offset.count + mix.frames(gap.length().count));
    const double floor =
        std::max(std::ranges::max(before), std::ranges::max(after)) * decibelsToPower(-40);
    double difference = 0;
    double heard = 0;
    for (std::size_t band = 0; band < bandCount; ++band) {
        if (std::max(before[band], after[band]) > floor) {
            difference += std::abs(powerToDecibels((after[band] + floor) / (before[band] + floor)));
            ++heard;
        }
    }
    // Two stretches of one noise differ by up to 3 dB.
    const double unlikeness = std::clamp((difference / std::max(heard, 1.0) - 3) / 5, 0.0, 1.0);
    return {1.5 * std::pow(20 / 1.5, unlikeness)};
}

std::optional<Fault> judgeDip(Excerpt& mix) {
    const FrameOffset step = mix.frames(20);
    const std::vector<double> close = mix.envelope(-5 * step, 5 * step, step);
    const double lowest = std::ranges::min(close);
    if (lowest * 4 > std::min(mix.power(-20 * step, -5 * step), mix.power(5 * step, 20 * step))) {
        return std::nullopt;
    }
    std::vector<double> around = mix.envelope(mix.first(), -5 * step, step);
    std::ranges::copy(mix.envelope(5 * step, mix.last(), step), std::back_inserter(around));
    const double ceiling = quantile(around, 0.05) / 4;
    const auto steps =
        std::ranges::count_if(close, [&](double power) { return power < 2 * ceiling; });
    if (lowest > ceiling || ceiling < decibelsToPower(quietDecibels - 10)) {
        return std::nullopt;
    }
    return Fault{
        .kind = DiagnosticKind::gap,
        .severity = Severity::note,
        .offset =
            Frames{(std::ranges::find_if(close, [&](double power) { return power < 2 * ceiling; }) -
                    close.begin() - 5) *
                   step},
        .amount = Milliseconds{mix.milliseconds(steps * step)},
        .message = "a dip",
        .measurement = fmt::format("{:.0f} dB under the softest moments around it",
                                   powerToDecibels(4 * ceiling / (lowest + 1e-12)))};
}

std::optional<Fault> judgeGap(Excerpt& mix, Rests rests) {
    const Contour close = contourOf(mix, 100);
    if (close.seam < flankSteps || close.size() - close.seam < flankSteps) {
        return std::nullopt;
    }
    const FrameOffset lowest = quietestStep(close);
    std::optional<Fault> fault;
    if (mayHoldAHole(close, lowest)) {
        fault = judgeHole(mix, rests);
    }
    return fault ? fault : judgeNotch(mix, close);
}

} // namespace segue
