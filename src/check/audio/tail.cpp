#include "analysis/hearing.hpp"
#include "check/audio/faults.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// A tail below this, in dBFS, is not missed.
constexpr double missedFromDecibels = -50;

Bands bandsBetween(Excerpt& audio, FrameOffset from, FrameOffset to) {
    const FrameOffset length = spectrumLength(23, audio.rate());
    return meanOf(bandPowersOverTime(audio.stereo(from, to), audio.rate(), length, length));
}

/// How often the music around the seam stops as suddenly, as staccato does.
int stopsLike(Excerpt& mix, FrameOffset at, double fallDecibels) {
    const FrameOffset step = mix.frames(20);
    const FrameOffset reach = mix.frames(judgedReach.count) - std::abs(at);
    const std::vector<double> powers =
        mix.envelope(std::max(mix.first(), at - reach), at - 3 * step, step);
    const double fall = decibelsToPower(std::min(fallDecibels - 6, 15.0));
    const double loud = mix.power(at - 2 * step, at) / 10;
    int stops = 0;
    for (std::size_t index = 0; index + 3 < powers.size(); ++index) {
        if (powers[index] > loud && powers[index] > fall * powers[index + 3]) {
            ++stops;
            index += 3;
        }
    }
    return stops;
}

/// How long `lost` goes on, if it dies away as ringing does. Music that would have gone on, or a
/// note that would have been held, was left on purpose.
std::optional<FrameOffset> ringingLength(Excerpt& lost, FrameOffset at, FrameOffset moment) {
    constexpr double inaudible = 1e-6;
    const FrameOffset reach = lost.frames(judgedReach.count);
    std::vector<double> decay{lost.power(at, at + moment)};
    for (FrameOffset from = at + moment; from + moment <= reach && decay.back() > inaudible;
         from += moment) {
        const double power = lost.power(from, from + moment);
        const bool isHeld = decay.size() >= 4 && power > decay.front() / 2;
        if (power > 2 * decay.back() || isHeld) {
            return std::nullopt;
        }
        decay.push_back(power);
    }
    const bool endsSoft = decay.size() < 4 || *(decay.end() - 3) < decay.front() / 2;
    if (decay.back() > decay.front() / 10 || !endsSoft) {
        return std::nullopt;
    }
    return (std::ssize(decay) - 1) * moment;
}

} // namespace

std::optional<Fault> judgeDeadStop(Excerpt& mix, FrameOffset at, Stops stops) {
    // Leaves room for a fade too short to be heard as one.
    const FrameOffset edge = mix.frames(10);
    const FrameOffset moment = mix.frames(40);
    if (at - edge - moment < mix.first() || at + edge + 5 * moment > mix.last()) {
        return std::nullopt;
    }
    const double before = powerToDecibels(mix.power(at - edge - moment, at - edge));
    const double fall = before - powerToDecibels(mix.power(at + edge, at + edge + 5 * moment));
    if (before < missedFromDecibels + 5 || fall < 18 ||
        (stops == Stops::mayBeHabit && stopsLike(mix, at, fall) >= 2)) {
        return std::nullopt;
    }
    return Fault{.kind = DiagnosticKind::tail,
                 .severity = Severity::warning,
                 .audibility = std::min(fall - 12, before - missedFromDecibels) / 2,
                 .offset = Frames{at},
                 .amount = Decibels{before},
                 .message = "the sound is cut off",
                 .measurement = fmt::format("it stops dead at {:.0f} dBFS", before)};
}

std::optional<Fault> judgeLostTail(Excerpt& mix, Excerpt& lost, FrameOffset at) {
    const FrameOffset moment = mix.frames(200);
    const double level = powerToDecibels(lost.power(at, at + moment));
    if (level < missedFromDecibels) {
        return std::nullopt;
    }
    // Only what was already sounding is missed, and not the next note that was never played.
    const Bands ringing = bandsBetween(lost, at - mix.frames(50), at);
    const Bands would = bandsBetween(lost, at, at + moment);
    const Bands covered = maskedThreshold(bandsBetween(mix, at, at + moment));
    double excess = -99;
    std::size_t where = 0;
    for (std::size_t band = 0; band < bandCount; ++band) {
        const double missed = std::min(ringing[band], would[band]);
        const double over = powerToDecibels(missed / covered[band]);
        if (powerToDecibels(missed) > missedFromDecibels - 5 && over > excess) {
            excess = over;
            where = band;
        }
    }
    // Within a band, partials of another pitch are heard well below the rest.
    if (excess < -12) {
        return std::nullopt;
    }
    const std::optional<FrameOffset> length = ringingLength(lost, at, moment);
    if (!length) {
        return std::nullopt;
    }
    Severity severity = excess >= -5 ? Severity::warning : Severity::note;
    severity = excess >= 12 && level > -30 ? Severity::error : severity;
    return Fault{.kind = DiagnosticKind::tail,
                 .severity = severity,
                 .audibility = std::min(excess + 8, level - missedFromDecibels),
                 .offset = Frames{at},
                 .amount = Decibels{level},
                 .message = "a ringing tail is cut off",
                 .measurement = fmt::format(
                     "{:.1f} s lost, from {:.0f} dBFS: {:+.0f} dB against what follows, around {}",
                     mix.milliseconds(*length) / 1000, level, excess, bandName(where))};
}

} // namespace segue
