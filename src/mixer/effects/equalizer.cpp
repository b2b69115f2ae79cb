#include "mixer/effects/biquad.hpp"
#include "mixer/effects/stock_effects.hpp"

namespace segue::mixing {
namespace {

/// A guess: a low-pass or a high-pass steeper than 12 dB an octave is a Butterworth filter of a
/// higher order. Returns the Q of each of its biquads.
std::vector<double> butterworthSections(double decibelsPerOctave) {
    const auto count = std::clamp<std::int64_t>(nearestFrames(decibelsPerOctave / 12).count, 1, 4);
    std::vector<double> sections;
    for (std::int64_t section = 0; section < count; ++section) {
        const auto angle = static_cast<double>(2 * section + 1) / static_cast<double>(4 * count);
        sections.push_back(0.5 / std::cos(std::numbers::pi * angle));
    }
    return sections;
}

/// One biquad of a band. The first serves every type; the others only steepen types 0 and 1.
struct EqualizerSection {
    bool isFirst = true;
    double butterworth = butterworthQ;
};

/// A guess: the bands are the cookbook's biquads. Only the types that show a Q in Wwise use one,
/// and the others are as steep as they can be without a bump.
FilterShape equalizerBandShape(EqualizerSection section, double type, double hertz, double q,
                               double decibels) {
    using enum FilterShape::Kind;
    constexpr std::array kinds{lowpass,   highpass, bandpass, notch,   lowShelf,
                               highShelf, peak,     lowpass,  highpass};
    const auto number = static_cast<std::size_t>(std::clamp(std::round(type), 0.0, 8.0));
    if (number <= 1) {
        return {kinds[number], hertz, section.butterworth};
    }
    const bool isShelf = kinds[number] == lowShelf || kinds[number] == highShelf;
    return {section.isFirst ? kinds[number] : none, hertz, isShelf ? butterworthQ : q, {decibels}};
}

struct EqualizerBand {
    EqualizerSection section;
    Control isOn;
    Control type;
    Control hertz;
    Control q;
    Control decibels;
    Biquad filter;
};

/// With no bands, it is the Gain effect.
class Equalizer final : public Processor {
public:
    Equalizer(std::vector<EqualizerBand> bands, Control level)
        : bands_(std::move(bands)), level_(std::move(level)) {}

    Timing timing(Foresight known) const override {
        Frames memory;
        for (const EqualizerBand& band : bands_) {
            const Bounds type = boundsOf(band.type, known);
            const Bounds hertz = boundsOf(band.hertz, known);
            const Bounds q = boundsOf(band.q, known);
            const Bounds gain = boundsOf(band.decibels, known);
            Frames longest;
            for (unsigned corner = 0; corner < 16; ++corner) {
                const auto end = [&](Bounds of, unsigned bit) {
                    return (corner & bit) != 0 ? of.high : of.low;
                };
                const auto shape = equalizerBandShape(band.section, end(type, 1), end(hertz, 2),
                                                      end(q, 4), end(gain, 8));
                longest = std::max(longest, ringOf(shape, known.rate()));
            }
            memory = memory + longest;
        }
        return {.memory = memory};
    }

    void process(const Step& step) override {
        for (EqualizerBand& band : bands_) {
            const FilterShape shape =
                step.value(band.isOn) == 0
                    ? FilterShape{}
                    : equalizerBandShape(band.section, step.value(band.type),
                                         step.value(band.hertz), step.value(band.q),
                                         step.value(band.decibels));
            band.filter.process(shape, step.rate(), step.audio.samples());
        }
        step.applyLevel(level_);
    }

private:
    std::vector<EqualizerBand> bands_;
    Control level_;
};

} // namespace

std::unique_ptr<Processor> makeGain(const EffectUse& use) {
    return std::make_unique<Equalizer>(std::vector<EqualizerBand>{},
                                       parameterOf(use, "FullBandGain"));
}

std::unique_ptr<Processor> makeParametricEq(const EffectUse& use) {
    constexpr int mostBands = 8;
    std::vector<EqualizerBand> bands;
    for (int number = 1; number <= mostBands; ++number) {
        const auto setting = [&](const std::string& name) {
            return parameterOf(use, name + "Band" + std::to_string(number));
        };
        const Control isOn = setting("OnOff");
        if (!mayBeOn(isOn)) {
            continue;
        }
        bool isFirst = true;
        for (const double q : butterworthSections(setting("RolloffRate").constant)) {
            bands.push_back({{isFirst, q},
                             isOn,
                             setting("FilterType"),
                             setting("Frequency"),
                             setting("QFactor"),
                             setting("Gain")});
            isFirst = false;
        }
    }
    return std::make_unique<Equalizer>(std::move(bands), parameterOf(use, "OutputLevel"));
}

} // namespace segue::mixing
