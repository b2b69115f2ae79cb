// A few probes are looked for in a thinned copy of the recording. Each place where one is found
// gives a period, which is then made exact and followed both ways for as long as it holds.

#include "loops/repeats.hpp"

#include "analysis/spectrum.hpp"
#include "base/parallel.hpp"
#include "base/simd.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace segue {
namespace {

constexpr Milliseconds shortestPeriod{1000};
constexpr Milliseconds shortestMatch{1500};
constexpr Milliseconds matchStep{100};

/// One value for each `step` frames. Rectifying keeps the bass and brings down the envelope of the
/// treble, so that it serves for any sound.
std::vector<float> thinned(std::span<const float> mono, std::size_t step) {
    std::vector<float> values(mono.size() / step);
    std::array<float, 2> earlier{};
    float mean = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
        const auto part = mono.subspan(at * step, step);
        const float sum =
            std::transform_reduce(part.begin(), part.end(), 0.0F, std::plus{},
                                  [](float sample) { return sample + std::abs(sample); });
        const float smooth = sum + 2 * earlier[0] + earlier[1];
        earlier = {sum, earlier[0]};
        mean += 0.25F * (smooth - mean);
        values[at] = std::abs(smooth - mean) > 1e-12F ? smooth - mean : 0;
    }
    return values;
}

/// How far before `probe` its likenesses lie, with the best first.
std::vector<std::size_t> likenessesOf(std::span<const float> values, std::span<const float> probe,
                                      std::size_t nearest) {
    constexpr std::size_t most = 24;
    const auto at = static_cast<std::size_t>(probe.data() - values.data());
    std::vector<float> likeness = correlate(probe, values.first(at + probe.size()));
    likeness.resize(at > nearest ? at - nearest + 1 : 0);
    const double own = meanSquareOf(probe) * static_cast<double>(probe.size());
    double energy = meanSquareOf(values.first(probe.size())) * static_cast<double>(probe.size());
    for (std::size_t place = 0; place < likeness.size(); ++place) {
        likeness[place] /=
            static_cast<float>(std::sqrt(own * std::max(energy, own * 1e-3)) + 1e-20);
        energy += std::pow(values[place + probe.size()], 2) - std::pow(values[place], 2);
    }
    std::vector<std::size_t> lags;
    const auto apart = static_cast<std::ptrdiff_t>(nearest / 8);
    for (auto best = std::ranges::max_element(likeness);
         best != likeness.end() && *best > 0.6 && lags.size() < most;
         best = std::ranges::max_element(likeness)) {
        lags.push_back(at - (best - likeness.begin()));
        std::fill(best - std::min(apart, best - likeness.begin()),
                  best + std::min(apart + 1, likeness.end() - best), 0.0F);
    }
    return lags;
}

class RepeatTracer {
public:
    RepeatTracer(const LoadedAudio& recording, Frames period)
        : recording_(recording), period_(period), step_(recording.frames(matchStep)) {}

    /// From a place in the first hearing.
    std::optional<Repeat> trace(FramePos from) {
        const FramePos start =
            FramePos{} + step_ * (std::max<std::int64_t>(from.index, 0) / step_.count);
        FrameRange matched{follow(start - step_, -step_) + step_, follow(start, step_)};
        const auto differInLevel = [&](FramePos at) {
            const FrameRange part{at, at + step_ * 3};
            return std::abs(powerToDecibels((meanSquareOf(first(part)) + quiet) /
                                            (meanSquareOf(second(part)) + quiet))) > 1;
        };
        while (!matched.empty() && differInLevel(matched.begin)) {
            matched.begin += step_;
        }
        if (matched.length() < recording_.frames(shortestMatch) || residuals_.size() < 10) {
            return std::nullopt;
        }
        return Repeat{intersection(matched, {{}, recording_.end() - period_}), period_,
                      quantile(residuals_, 0.95)};
    }

private:
    /// A codec keeps no waveform below -60 dBFS.
    static constexpr double quiet = 1e-6;

    std::span<const float> first(FrameRange part) const { return recording_.mono(part); }
    std::span<const float> second(FrameRange part) const {
        return recording_.mono({part.begin + period_, part.end + period_});
    }

    /// The first step that way from which the two hearings differ.
    FramePos follow(FramePos at, Frames by) {
        constexpr int mostMisses = 2;
        FramePos reached = at;
        for (int misses = 0;
             misses <= mostMisses && at.index >= 0 && at + period_ < recording_.end(); at += by) {
            const FrameRange part{at, at + step_};
            const double correlation = correlationOf(first(part), second(part));
            const bool hasFaded = meanSquareOf(second(part)) < quiet &&
                                  (by.count > 0 || meanSquareOf(first(part)) < quiet);
            misses = correlation >= 0.9 || hasFaded ? 0 : misses + 1;
            reached = misses == 0 ? at + by : reached;
            if (!hasFaded) {
                residuals_.push_back(1 - correlation);
            }
        }
        return reached;
    }

    const LoadedAudio& recording_;
    Frames period_;
    Frames step_;
    std::vector<double> residuals_;
};

/// The whole period repeats from earlier on than any section inside it does. Among those that start
/// together, a shorter one is the period unless its passes differ, as a verse and its variation do.
void rankRepeats(std::vector<Repeat>& repeats, Frames together) {
    std::ranges::sort(repeats, {}, [](const Repeat& repeat) {
        return std::pair(repeat.matched.begin, repeat.period);
    });
    for (auto group = repeats.begin(); group != repeats.end();) {
        const auto next = std::find_if(group, repeats.end(), [&](const Repeat& repeat) {
            return repeat.matched.begin > group->matched.begin + together;
        });
        const double closest =
            std::ranges::min(std::span(group, next), {}, &Repeat::residual).residual;
        const FramePos furthest =
            std::ranges::max(std::span(group, next), {}, &Repeat::reach).reach();
        std::ranges::sort(group, next, {}, [&](const Repeat& repeat) {
            return std::tuple(repeat.reach() + together < furthest,
                              repeat.residual > 3 * closest + 0.002, repeat.period);
        });
        group = next;
    }
}

} // namespace

Frames exactPeriod(const LoadedAudio& recording, FrameRange part, Frames rough, Frames reach) {
    const FramePos from = std::max(part.begin - rough - reach, FramePos{});
    const auto wanted = recording.mono(part);
    const auto within = recording.mono({from, part.end - rough + reach});
    if (within.size() < wanted.size()) {
        return rough;
    }
    std::vector<double> likeness(within.size() - wanted.size() + 1);
    for (std::size_t at = 0; at < likeness.size(); ++at) {
        likeness[at] = vectorised(
            [&] { return dotProduct(wanted.data(), within.data() + at, wanted.size()); });
    }
    // The plain sum leans towards the louder side, which moves the broad peak of a bass note.
    auto best = static_cast<std::size_t>(std::ranges::max_element(likeness) - likeness.begin());
    const auto exactAt = [&](std::size_t at) {
        return at < likeness.size() ? correlationOf(wanted, within.subspan(at)) : -1;
    };
    for (const int way : {1, -1}) {
        while (exactAt(best + way) > exactAt(best)) {
            best += way;
        }
    }
    return part.begin - from - Frames{static_cast<std::int64_t>(best)};
}

std::vector<Repeat> findRepeats(const LoadedAudio& recording, int jobs) {
    const FrameRange sounding = recording.sounding();
    const std::int64_t step = std::max(recording.rate().hertz / 1400, 1);
    const std::vector<float> values = thinned(recording.mono({{}, sounding.end}), step);
    const auto probeTo = [&](double share, Milliseconds back, Milliseconds length) {
        const FramePos end = sounding.begin +
                             nearestFrames(share * static_cast<double>(sounding.length().count)) -
                             recording.frames(back);
        return FrameRange{end - recording.frames(length), end};
    };
    // The short one is for a bounce that hardly runs on, and the last two for a piece with a coda.
    const std::array probes{probeTo(1, {300}, {2000}), probeTo(1, {50}, {1200}),
                            probeTo(0.82, {}, {2000}), probeTo(0.66, {}, {2000})};
    std::array<std::vector<std::size_t>, probes.size()> lags;
    parallelFor(probes.size(), jobs, [&](std::size_t index, int) {
        if (const FrameRange probe = probes[index]; probe.begin.index > 0) {
            lags[index] = likenessesOf(
                values,
                std::span(values).subspan(probe.begin.index / step, probe.length().count / step),
                recording.frames(shortestPeriod).count / step);
        }
    });
    std::vector<Repeat> repeats;
    for (std::size_t index = 0; index < probes.size(); ++index) {
        for (const std::size_t lag : lags[index]) {
            const Frames rough{static_cast<std::int64_t>(lag) * step};
            const FramePos at = probes[index].begin;
            const auto isKnown = [&](const Repeat& known) {
                return std::abs((known.period - rough).count) <= 2 * step &&
                       known.matched.contains(at - rough);
            };
            if (std::ranges::none_of(repeats, isKnown)) {
                const Frames period =
                    exactPeriod(recording, {at, at + recording.frames({600})}, rough, {2 * step});
                if (const auto repeat = RepeatTracer(recording, period).trace(at - period)) {
                    repeats.push_back(*repeat);
                }
            }
        }
    }
    rankRepeats(repeats, recording.frames({500}));
    return repeats;
}

} // namespace segue
