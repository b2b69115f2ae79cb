#include "analysis/hearing.hpp"
#include "check/audio/faults.hpp"
#include "media/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace segue {
namespace {

// Prediction works in samples and not in time, so these hold at every rate.
constexpr std::size_t cutOrder = 24;
constexpr FrameOffset cutFitFrames = 512;
/// Left out of each fit: a codec or a resampler smears a cut over about this much.
constexpr FrameOffset smearFrames = 16;
/// How far a cut's own echo in cutLikeness reaches, and how far after it the music is compared.
constexpr FrameOffset ownReach = 24;
constexpr FrameOffset comparedFrames = 256;

/// The ear sums a click over about this long. What sounds from 20 ms before it to 5 ms after it
/// masks it.
constexpr double earMilliseconds = 5.8;
constexpr double forwardMaskingMilliseconds = 20;
constexpr double backwardMaskingMilliseconds = 5;
/// Lower bands have too few cycles in that time, and the highest is lost on many listeners.
constexpr std::size_t firstClickBand = 2;
constexpr std::size_t lastClickBand = 6;

/// One channel's evidence that the waveform breaks at a frame.
struct Break {
    int channel = 0;
    Whitener whitener;
    /// Its cutLikeness, and that against the mean of both sides.
    double energy = 0;
    double contrast = 0;
    /// dB above anything in the next few milliseconds. A drum goes on being unpredictable after
    /// its first sample, and a cut does not.
    double isolation = 0;
};

Whitener fitAround(Excerpt& audio, int channel, FrameOffset at, FrameOffset guard) {
    return fitWhitener({audio.channel(channel, at - guard - cutFitFrames, at - guard),
                        audio.channel(channel, at + guard, at + guard + cutFitFrames)},
                       cutOrder);
}

Break breakIn(Excerpt& audio, int channel, FrameOffset at) {
    constexpr double noise = 1e-10;
    constexpr FrameOffset side = comparedFrames + 2 * ownReach;
    Break found{channel, fitAround(audio, channel, at, smearFrames)};
    const std::vector<float> likeness =
        cutLikeness(audio.channel(channel, at - side, at + side), found.whitener);
    const auto centre = likeness.begin() + side;
    const double around = std::accumulate(centre - comparedFrames, centre - ownReach, 0.0) +
                          std::accumulate(centre + ownReach, centre + comparedFrames, 0.0);
    found.energy = *std::max_element(centre - 1, centre + 2);
    found.contrast = found.energy / (around / comparedFrames + noise);
    found.isolation = powerToDecibels(
        found.energy / (*std::max_element(centre + ownReach, centre + comparedFrames) + noise));
    return found;
}

/// The stretch of an excerpt that can mask a click at one frame.
struct MaskingSpan {
    FrameOffset ear = 0;
    FrameOffset from = 0;
    FrameOffset to = 0;

    FrameOffset hop() const { return ear / 8; }
};

MaskingSpan maskingSpan(const Excerpt& audio, FrameOffset at) {
    const FrameOffset ear = spectrumLength(earMilliseconds, audio.rate());
    return {ear, at - audio.frames(forwardMaskingMilliseconds) - ear / 2,
            at + audio.frames(backwardMaskingMilliseconds) + ear / 2};
}

/// One side of a cut, in the order that leads up to it, carried on across it by prediction.
std::vector<double> carriedOn(std::vector<double> side, std::size_t count) {
    extrapolate(side, fitWhitener({side}, 32), count);
    return side;
}

/// The mix over `span`, with the joined voices crossfaded as if each side had gone on.
std::vector<float> mendedMix(Excerpt& joined, Excerpt& mix, FrameOffset at,
                             const MaskingSpan& span) {
    constexpr FrameOffset fitted = 768;
    constexpr FrameOffset guard = smearFrames / 2;
    const FrameOffset half = std::min({span.ear * 5 / 8, span.to - at, fitted});
    const std::span<const float> heard = mix.stereo(span.from, span.to);
    std::vector<float> mended(heard.begin(), heard.end());
    for (int channel = 0; channel < 2; ++channel) {
        const auto count = static_cast<std::size_t>(half + guard);
        std::vector<double> later = joined.channel(channel, at + guard, at + guard + fitted);
        std::ranges::reverse(later);
        later = carriedOn(std::move(later), count);
        const std::vector<double> earlier =
            carriedOn(joined.channel(channel, at - guard - fitted, at - guard), count);
        const std::vector<double> cut = joined.channel(channel, at - half, at + half);
        for (FrameOffset frame = 0; frame < 2 * half; ++frame) {
            const double turn = (static_cast<double>(frame) + 0.5) / static_cast<double>(4 * half);
            const double smooth =
                std::lerp(*(earlier.end() - 2 * half + frame), *(later.rbegin() + frame),
                          std::pow(std::sin(std::numbers::pi * turn), 2));
            *(mended.begin() + 2 * (at - half + frame - span.from) + channel) +=
                static_cast<float>(smooth - *(cut.begin() + frame));
        }
    }
    return mended;
}

/// How far the seam sticks out of what would be heard without the cut, where it does so most.
struct Burst {
    double decibels = -99;
    std::size_t band = firstClickBand;
    /// Its own level in that band, in dBFS.
    double level = 0;
    bool unbroken = false;
};

/// Whether the waveform has at most a corner at `at`, and no step.
bool isUnbroken(Excerpt& audio, FrameOffset at) {
    const FrameOffset side = audio.frames(3) + 4;
    for (int channel = 0; channel < 2; ++channel) {
        const std::vector<double> samples = audio.channel(channel, at - side, at + side);
        const auto slope = [&](FrameOffset to) {
            return *(samples.begin() + to) - *(samples.begin() + to - 1);
        };
        const auto bend = [&](FrameOffset to) { return slope(to) - slope(to - 1); };
        double steepest = 0;
        double sharpest = 0;
        for (FrameOffset frame = 2; frame < 2 * side; ++frame) {
            if (std::abs(frame - side) > 2) {
                steepest = std::max(steepest, std::abs(slope(frame)));
                sharpest = std::max(sharpest, std::abs(bend(frame)));
            }
        }
        for (FrameOffset frame = side - 1; frame <= side + 1; ++frame) {
            // A corner bends one way. A step bends one way and straight back.
            const double back = std::min(std::abs(bend(frame)), std::abs(bend(frame + 1)));
            if (std::abs(slope(frame)) > 1.1 * steepest ||
                (bend(frame) * bend(frame + 1) < 0 && back > 1.5 * sharpest)) {
                return false;
            }
        }
    }
    return true;
}

/// A note that changes on a zero crossing splashes into the bands above it, and one that starts or
/// ends there into those below as well. That much is heard as part of the note.
void allowForSplash(Bands& threshold, const Bands& masker, const Bands& before,
                    const Bands& after) {
    for (std::size_t note = 0; note < bandCount; ++note) {
        const bool startsOrEnds =
            std::abs(powerToDecibels(after[note]) - powerToDecibels(before[note])) > 20;
        for (std::size_t band = startsOrEnds ? 0 : note; band < bandCount; ++band) {
            const double octaves = static_cast<double>(band) - static_cast<double>(note);
            const double splash = octaves > 0 ? -12 * octaves : -14 + 3 * octaves;
            threshold[band] = std::max(threshold[band], masker[note] * decibelsToPower(splash));
        }
    }
}

Burst burstAbove(const Bands& threshold, Excerpt& mix, FrameOffset at, const MaskingSpan& span) {
    const Bands heard = bandPowers(mix.stereo(at - span.ear / 2, at + span.ear / 2), mix.rate());
    Burst burst;
    for (std::size_t band = firstClickBand; band <= lastClickBand; ++band) {
        const double excess = powerToDecibels(heard[band] / threshold[band]);
        if (excess > burst.decibels) {
            burst = {excess, band, powerToDecibels(heard[band])};
        }
    }
    return burst;
}

Burst burstOver(Excerpt& mix, std::span<const float> smooth, FrameOffset at,
                const MaskingSpan& span) {
    const Bands masker = highestOf(bandPowersOverTime(smooth, mix.rate(), span.ear, span.hop()));
    Bands threshold = maskedThreshold(masker);
    const bool unbroken = isUnbroken(mix, at);
    if (unbroken) {
        allowForSplash(threshold, masker, bandPowers(mix.stereo(at - span.ear, at), mix.rate()),
                       bandPowers(mix.stereo(at, at + span.ear), mix.rate()));
    }
    Burst burst = burstAbove(threshold, mix, at, span);
    burst.unbroken = unbroken;
    return burst;
}

/// dB by which the highs are stronger just after `at` than before it: the mark of an attack.
double riseAt(Excerpt& audio, FrameOffset at, const MaskingSpan& span) {
    const auto highs = [&](FrameOffset from, FrameOffset to) {
        const Bands bands = meanOf(
            bandPowersOverTime(audio.stereo(from, to), audio.rate(), span.ear, span.ear / 2));
        return powerToDecibels(std::accumulate(bands.begin() + 4, bands.end(), 1e-12));
    };
    return highs(at - span.ear / 16, at + 2 * span.ear) - highs(span.from, at + span.ear / 16);
}

Fault clickFault(const Burst& burst, FrameOffset at, Severity severity) {
    return {.kind = DiagnosticKind::click,
            .severity = severity,
            .audibility = burst.decibels,
            .offset = Frames{at},
            .amount = Decibels{burst.decibels},
            .message = severity == Severity::note ? "a faint click" : "a click",
            .measurement = fmt::format("{:.0f} dB above what masks it, around {}", burst.decibels,
                                       bandName(burst.band))};
}

Severity gradeBurst(const Burst& burst, double warnsFrom) {
    if (burst.decibels >= 10 && burst.level > -55) {
        return Severity::error;
    }
    return burst.decibels >= (burst.unbroken ? std::max(warnsFrom, 3.0) : warnsFrom)
               ? Severity::warning
               : Severity::note;
}

/// All that speaks for a click at one frame.
struct Suspicion {
    Break found;
    Burst burst;
    double evidence = -99;
};

Suspicion suspect(Excerpt& joined, Excerpt& mix, FrameOffset at) {
    const Break left = breakIn(joined, 0, at);
    const Break right = breakIn(joined, 1, at);
    Suspicion suspicion{left.contrast >= right.contrast ? left : right};
    if (suspicion.found.isolation < 1) {
        return suspicion;
    }
    const MaskingSpan span = maskingSpan(mix, at);
    suspicion.burst = burstOver(mix, mendedMix(joined, mix, at, span), at, span);
    // A plain break needs only a small burst, and a doubtful one a large burst. An attack has some
    // of both, so its rise counts against them.
    const double rise = riseAt(joined, at, span);
    suspicion.evidence = std::min(suspicion.found.isolation, 30.0) +
                         1.4 * std::min(suspicion.burst.decibels, 25.0) -
                         0.4 * std::clamp(rise, -10.0, 25.0);
    return suspicion;
}

/// Where else the audio breaks about as hard as `found`, the most isolated first.
std::vector<FrameOffset> breaksLike(Excerpt& audio, const Break& found, FrameOffset at) {
    const FrameOffset reach = audio.frames(judgedReach.count - 100);
    const FrameOffset from = std::max(audio.first(), -reach);
    const std::vector<float> likeness = cutLikeness(
        audio.channel(found.channel, from, std::min(audio.last(), reach)), found.whitener);
    const auto strong = static_cast<float>(found.energy / 3);
    std::vector<std::pair<float, FrameOffset>> breaks;
    for (FrameOffset frame = 0; frame + 2 * comparedFrames < std::ssize(likeness); ++frame) {
        const auto here = likeness.begin() + frame;
        if (*here >= strong && std::abs(from + frame - at) > audio.frames(10)) {
            const auto peak = std::max_element(here, here + ownReach);
            const float next = *std::max_element(peak + ownReach, peak + comparedFrames);
            breaks.emplace_back(*peak / (next + 1e-10F), from + (peak - likeness.begin()));
            frame += comparedFrames;
        }
    }
    std::ranges::sort(breaks, std::greater{});
    std::vector<FrameOffset> places;
    for (const auto& [isolation, place] : breaks) {
        if (powerToDecibels(isolation) > std::min(found.isolation, 30.0) - 8) {
            places.push_back(place);
        }
    }
    return places;
}

/// Whether the music around the seam clicks as much, as a drum machine or a crackling fire does.
bool isHabit(Excerpt& joined, Excerpt& mix, const Suspicion& suspicion, FrameOffset at) {
    std::vector<FrameOffset> places = breaksLike(joined, suspicion.found, at);
    places.resize(std::min<std::size_t>(places.size(), 8));
    return std::ranges::count_if(places, [&](FrameOffset place) {
               return suspect(joined, mix, place).evidence > suspicion.evidence - 4;
           }) >= 3;
}

} // namespace

std::optional<Fault> judgeClick(Excerpt& joined, Excerpt& mix, FrameOffset at) {
    const Suspicion suspicion = suspect(joined, mix, at);
    if (suspicion.evidence < 12.5 || suspicion.burst.decibels < 0 ||
        isHabit(joined, mix, suspicion, at)) {
        return std::nullopt;
    }
    const Severity severity = gradeBurst(suspicion.burst, suspicion.evidence < 25 ? 1.5 : 0.5);
    return clickFault(suspicion.burst, at,
                      suspicion.evidence < 25 ? std::min(severity, Severity::warning) : severity);
}

std::optional<Fault> judgeKnownCut(Excerpt& mix, Excerpt& smooth, FrameOffset at) {
    const MaskingSpan span = maskingSpan(mix, at);
    constexpr double heardFromDecibels = 3;
    // Most cuts are masked by the stretch that lies on them alone, and the others only mask more.
    const FrameOffset nearest = at - span.ear / 2 - (at - span.ear / 2 - span.from) % span.hop();
    const Bands masker = bandPowers(smooth.stereo(nearest, nearest + span.ear), mix.rate());
    if (burstAbove(maskedThreshold(masker), mix, at, span).decibels < heardFromDecibels) {
        return std::nullopt;
    }
    const Burst burst = burstOver(mix, smooth.stereo(span.from, span.to), at, span);
    if (burst.decibels < heardFromDecibels) {
        return std::nullopt;
    }
    return clickFault(burst, at, gradeBurst(burst, 5));
}

FrameOffset likeliestCut(Excerpt& mix, FrameOffset tolerance) {
    const FrameOffset side = tolerance + 2 * ownReach;
    FrameOffset best = 0;
    double bestContrast = 0;
    for (int channel = 0; channel < 2; ++channel) {
        const std::vector<float> likeness = cutLikeness(
            mix.channel(channel, -side, side), fitAround(mix, channel, 0, tolerance + smearFrames));
        const auto centre = likeness.begin() + side;
        const auto peak = std::max_element(centre - tolerance, centre + tolerance);
        const double contrast = *peak / std::accumulate(likeness.begin(), likeness.end(), 1e-10);
        if (contrast > bestContrast) {
            bestContrast = contrast;
            best = peak - centre;
        }
    }
    return best;
}

} // namespace segue
