#include "analysis/features.hpp"

#include "analysis/spectrum.hpp"
#include "base/simd.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace segue {
namespace {

constexpr Milliseconds longestAnalysed{3'600'000};

/// Mono at a lower rate.
struct Thinned {
    std::vector<float> samples;
    double hertz = 0;

    /// `length` samples about a time, with silence outside.
    std::span<const float> around(Milliseconds time, std::vector<float>& spare) const {
        const auto length = std::ssize(spare);
        const std::int64_t from = std::llround(time.seconds() * hertz) - length / 2;
        if (from >= 0 && from + length <= std::ssize(samples)) {
            return std::span(samples).subspan(from, length);
        }
        for (std::int64_t at = 0; at < length; ++at) {
            spare[at] = from + at >= 0 && from + at < std::ssize(samples) ? samples[from + at] : 0;
        }
        return spare;
    }
};

/// Appends the mean of each `group` samples. What aliases is still the attack of the same note.
void appendMeans(std::span<const float> samples, std::size_t group, std::vector<float>& into) {
    const std::size_t first = into.size();
    into.resize(first + samples.size() / group);
    const float share = 1 / static_cast<float>(group);
    for (std::size_t at = 0; first + at < into.size(); ++at) {
        const auto from = samples.begin() + static_cast<std::ptrdiff_t>(at * group);
        into[first + at] =
            share * std::accumulate(from, from + std::ssize(samples.first(group)), 0.0F);
    }
}

/// Fills in the powers, and returns the audio at about 24 kHz.
Thinned readThinned(MediaReader& reader, AudioFeatures& features) {
    const MediaInfo& info = reader.info();
    const std::int64_t factor = std::max(1, (info.rate.hertz + 8000) / 24000);
    const std::int64_t length = std::min(info.length, toFrames(longestAnalysed, info.rate)).count;
    Thinned thinned{.hertz = info.rate.hertz / static_cast<double>(factor)};
    thinned.samples.reserve(length / factor + 1);
    std::vector<float> block;
    // A whole second holds a whole number of steps at any rate.
    for (std::int64_t at = 0; at < length; at += info.rate.hertz * factor) {
        const std::int64_t frames = std::min(info.rate.hertz * factor, length - at);
        block.resize(frames * info.channels);
        reader.read({at}, block);
        appendMeans(block, factor * info.channels, thinned.samples);
        for (std::int64_t step = 1, from = 0; from < frames; ++step) {
            const Milliseconds end = AudioFeatures::powerStep * static_cast<double>(step);
            const std::int64_t to = std::min(toFrames(end, info.rate).count, frames);
            const float* first = block.data() + from * info.channels;
            const std::int64_t count = (to - std::exchange(from, to)) * info.channels;
            features.power.push_back(
                static_cast<float>(vectorised([&] { return dotProduct(first, first, count); }) /
                                   static_cast<double>(std::max<std::int64_t>(count, 1))));
        }
    }
    return thinned;
}

/// For each step of the power: how far the spectrum rises above its last 20 ms, which a wavering
/// note does not, and how much of it there is.
struct Flux {
    std::vector<float> rise;
    std::vector<float> level;
};

/// Fills in the bands too.
Flux fluxOf(const Thinned& audio, AudioFeatures& features) {
    constexpr std::size_t perOctave = 3;
    constexpr std::size_t remembered = 4;
    using Thirds = std::array<float, bandCount * perOctave>;
    RealTransform transform(spectrumLength(21, {static_cast<int>(audio.hertz)}));
    std::vector<float> spare(transform.length());
    std::array<std::size_t, Thirds{}.size()> tops{};
    for (std::size_t band = 0; band < tops.size(); ++band) {
        const double top = bandTopsHertz[band / perOctave] *
                           std::exp2((static_cast<double>(band % perOctave) + 1) / perOctave - 1);
        tops[band] =
            std::lround(std::min(top / audio.hertz, 0.5) * static_cast<double>(spare.size()));
    }
    const auto stepsPerBands =
        static_cast<std::size_t>(AudioFeatures::bandsStep.count / AudioFeatures::powerStep.count);
    features.bands.resize((features.power.size() + stepsPerBands - 1) / stepsPerBands);
    Flux flux{std::vector<float>(features.power.size()), std::vector<float>(features.power.size())};
    std::array<Thirds, remembered> earlier{};
    for (std::size_t step = 0; step < features.power.size(); ++step) {
        Thirds now{};
        // Stems rest for much of their length.
        const Milliseconds time = AudioFeatures::powerStep * static_cast<double>(step);
        if (features.meanPower(time - Milliseconds{15}, time + Milliseconds{15}) > 1e-10) {
            const std::span<const float> powers = transform.powers(audio.around(time, spare));
            for (std::size_t band = 0, bin = 1; band < tops.size(); ++band) {
                for (; bin <= tops[band]; ++bin) {
                    now[band] += powers[bin];
                }
                features.bands[step / stepsPerBands][band / perOctave] +=
                    now[band] / static_cast<float>(stepsPerBands);
            }
        }
        for (std::size_t band = 0; band < now.size(); ++band) {
            now[band] = std::sqrt(std::sqrt(now[band]));
            const float before = std::max(std::max(earlier[0][band], earlier[1][band]),
                                          std::max(earlier[2][band], earlier[3][band]));
            flux.rise[step] += std::max(0.0F, now[band] - before);
            flux.level[step] += now[band];
        }
        earlier[step % remembered] = now;
    }
    return flux;
}

std::vector<Onset> onsetsIn(const Flux& flux) {
    // Steady noise rises by up to this share of its level from one step to the next.
    constexpr float leastShare = 0.04F;
    constexpr std::ptrdiff_t apart = 7;
    constexpr std::ptrdiff_t around = 40;
    const auto stretch = [&](std::ptrdiff_t step, std::ptrdiff_t reach) {
        const std::ptrdiff_t from = std::max<std::ptrdiff_t>(step - reach, 0);
        return std::span(flux.rise).subspan(
            from, std::min(step + reach + 1, std::ssize(flux.rise)) - from);
    };
    const auto sum = [](std::span<const float> part) {
        return std::accumulate(part.begin(), part.end(), 0.0F);
    };
    std::vector<Onset> onsets;
    for (std::ptrdiff_t step = 0; step < std::ssize(flux.rise); ++step) {
        const float rise = flux.rise[step];
        if (rise <= leastShare * flux.level[step] ||
            rise < std::ranges::max(stretch(step, apart))) {
            continue;
        }
        const float usual = sum(stretch(step, around)) / (2 * around + 1);
        if (rise > 2.5F * usual) {
            const std::span<const float> peak = stretch(step, 1);
            const float lean = peak.size() == 3 ? (peak[2] - peak[0]) / sum(peak) : 0;
            onsets.push_back({AudioFeatures::powerStep * (static_cast<double>(step) + lean),
                              sum(peak) - 3 * usual});
        }
    }
    return onsets;
}

/// From the peaks of the spectrum alone, which drums and noise have few of.
Chroma chromaOf(std::span<const float> powers, double binHertz) {
    constexpr double middleC = 261.626;
    Chroma chroma{};
    const auto last = std::min(powers.size() - 5, static_cast<std::size_t>(2000 / binHertz));
    for (auto bin = static_cast<std::size_t>(80 / binHertz) + 4; bin < last; ++bin) {
        const float power = powers[bin];
        if (power > 1e-9F && power > powers[bin - 1] && power >= powers[bin + 1] &&
            power >
                8 * (powers[bin - 3] + powers[bin - 4] + powers[bin + 3] + powers[bin + 4]) / 4) {
            const double lean =
                (powers[bin + 1] - powers[bin - 1]) / (powers[bin - 1] + power + powers[bin + 1]);
            const double hertz = (static_cast<double>(bin) + lean) * binHertz;
            chroma[(std::lround(12 * std::log2(hertz / middleC)) + 120) % 12] += std::sqrt(power);
        }
    }
    return chroma;
}

void addChroma(const Thinned& audio, AudioFeatures& features) {
    Thinned low{.hertz = audio.hertz / 4};
    // Two means in a row keep aliases of the partials above 4 kHz out of the pitches.
    std::vector<float> smooth(audio.samples.size());
    for (std::size_t at = 3; at < smooth.size(); ++at) {
        const float* last = &audio.samples[at];
        smooth[at] = (*last + *(last - 1) + *(last - 2) + *(last - 3)) / 4;
    }
    appendMeans(smooth, 4, low.samples);
    RealTransform transform(
        std::max<std::int64_t>(spectrumLength(340, {static_cast<int>(low.hertz)}), 64));
    std::vector<float> spare(transform.length());
    for (Milliseconds at = AudioFeatures::chromaStep * 0.5; at < features.length();
         at = at + AudioFeatures::chromaStep) {
        features.chroma.push_back(chromaOf(transform.powers(low.around(at, spare)),
                                           low.hertz / static_cast<double>(spare.size())));
    }
}

/// Adds the steps of `other` between two times to those of `own`, `by` later.
template <typename Step>
void addSteps(std::vector<Step>& own, const std::vector<Step>& other, Milliseconds step,
              std::array<Milliseconds, 3> fromToBy, const auto& addOne) {
    const auto index = [&](Milliseconds time) {
        return nearestFrames(time.count / step.count).count;
    };
    const std::int64_t shift = index(fromToBy[2]);
    const std::int64_t last = std::min(
        {index(fromToBy[1]), std::int64_t{std::ssize(other)}, index(longestAnalysed) - shift});
    for (auto at = std::max({index(fromToBy[0]), -shift, std::int64_t{0}}); at < last; ++at) {
        own.resize(std::max<std::size_t>(own.size(), at + shift + 1));
        addOne(own[at + shift], other[at]);
    }
}

} // namespace

double AudioFeatures::meanPower(Milliseconds from, Milliseconds to) const {
    const auto stepAt = [&](Milliseconds time) {
        return static_cast<std::ptrdiff_t>(
            std::clamp(time.count / powerStep.count + 0.5, 0.0, static_cast<double>(power.size())));
    };
    return from < to
               ? std::accumulate(power.begin() + stepAt(from), power.begin() + stepAt(to), 0.0) *
                     powerStep.count / (to - from).count
               : 0;
}

void AudioFeatures::add(const AudioFeatures& other, Milliseconds from, Milliseconds to,
                        Milliseconds at, double gain) {
    const auto scaled = [](double by) {
        return [by = static_cast<float>(by)](auto& own, const auto& more) {
            std::ranges::transform(own, more, own.begin(),
                                   [by](float a, float b) { return a + by * b; });
        };
    };
    addSteps(power, other.power, powerStep, {from, to, at},
             [&](float& own, float more) { own += static_cast<float>(gain * gain) * more; });
    addSteps(bands, other.bands, bandsStep, {from, to, at}, scaled(gain * gain));
    addSteps(chroma, other.chroma, chromaStep, {from, to, at}, scaled(gain));
    const auto known = std::ssize(onsets);
    for (const Onset& onset : other.onsets) {
        if (onset.at >= from && onset.at < to) {
            onsets.push_back({onset.at + at, onset.strength * static_cast<float>(std::sqrt(gain))});
        }
    }
    std::ranges::inplace_merge(onsets, onsets.begin() + known, {}, &Onset::at);
}

AudioFeatures analyse(MediaReader& reader) {
    AudioFeatures features;
    if (reader.info().length > Frames{}) {
        const Thinned audio = readThinned(reader, features);
        features.onsets = onsetsIn(fluxOf(audio, features));
        addChroma(audio, features);
    }
    return features;
}

} // namespace segue
