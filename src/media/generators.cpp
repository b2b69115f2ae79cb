#include "media/generators.hpp"

#include "base/limits.hpp"
#include "base/random.hpp"

#include <numbers>

namespace segue {
namespace {

constexpr SampleRate generatorRate{48000};

class GeneratedAudio : public Decoder {
public:
    explicit GeneratedAudio(Milliseconds length)
        : Decoder({.rate = generatorRate,
                   .channels = 1,
                   .length = std::max(toFrames(length, generatorRate), Frames{})}) {}

    bool isCompressed() const override { return false; }
    void decode(FramePos /*from*/, std::span<float> samples) override {
        std::ranges::fill(samples, 0.0F);
    }
};

/// Noise is a function of the frame, so that any window of it can be made alone.
double noiseAt(std::int64_t index, std::uint64_t row) {
    return RandomStream(row, static_cast<std::uint64_t>(index)).between(-1, 1);
}

/// Voss's method: rows of white noise, each held twice as long as the last.
double pinkNoiseAt(std::int64_t index) {
    constexpr unsigned rows = 12;
    double sum = 0;
    for (unsigned row = 0; row < rows; ++row) {
        sum += noiseAt((index + (std::int64_t{1} << row) / 2) >> row, row);
    }
    return std::clamp(sum / 8, -1.0, 1.0);
}

/// A saw from -1 to 1 whose drop is rounded over two frames, which takes out most of the aliasing.
double smoothSaw(double cycles, double cyclesPerFrame) {
    const double phase = cycles - std::floor(cycles);
    const double after = std::max(1 - phase / cyclesPerFrame, 0.0);
    const double before = std::max(1 - (1 - phase) / cyclesPerFrame, 0.0);
    return 2 * phase - 1 + after * after - before * before;
}

double cyclesPerFrame(double hertz) {
    return std::clamp(hertz / generatorRate.hertz, 1e-9, 0.5);
}

/// `step` is in cycles a frame, and `width` is the share of a square's cycle that is high.
double waveform(ToneGenerator::Wave wave, FramePos at, double cycles, double step,
                double width = 0.5) {
    cycles -= std::floor(cycles);
    switch (wave) {
    case ToneGenerator::Wave::sine:
        return std::sin(2 * std::numbers::pi * cycles);
    case ToneGenerator::Wave::triangle:
        return 4 * std::abs(cycles + 0.25 - std::round(cycles + 0.25)) - 1;
    case ToneGenerator::Wave::square:
        return smoothSaw(cycles + (1 - width), step) - smoothSaw(cycles, step) + (2 * width - 1);
    case ToneGenerator::Wave::saw:
        return smoothSaw(cycles + 0.5, step);
    case ToneGenerator::Wave::whiteNoise:
        return noiseAt(at.index, 0);
    case ToneGenerator::Wave::pinkNoise:
        return pinkNoiseAt(at.index);
    }
    return 0;
}

class GeneratedSynth final : public GeneratedAudio {
public:
    explicit GeneratedSynth(const SynthGenerator& synth)
        : GeneratedAudio(limits::duration), synth_(synth) {}

    /// A guess: the second oscillator bends the phase of the first, by a radian at 100%.
    void decode(FramePos from, std::span<float> samples) override {
        const Oscillator first = tuned(synth_.oscillators[0]);
        const Oscillator second = tuned(synth_.oscillators[1]);
        const double bend = synth_.modulationPercent / 100 / (2 * std::numbers::pi);
        const double noise = synth_.noiseLevel.value > -96 ? toGain(synth_.noiseLevel) : 0;
        const double level = toGain(synth_.level);
        for (float& sample : samples) {
            const double modulator = second.waveAt(from, 0);
            const double one = first.waveAt(from, modulator * bend) * first.gain;
            const double other = modulator * second.gain;
            double sum = synth_.isRing ? one * other : one + other;
            if (noise > 0) {
                sum +=
                    noise * (synth_.isNoiseDark ? pinkNoiseAt(from.index) : noiseAt(from.index, 0));
            }
            sample = static_cast<float>(sum * level);
            from += Frames{1};
        }
    }

private:
    struct Oscillator {
        ToneGenerator::Wave wave;
        double step;
        double width;
        double gain;

        double waveAt(FramePos at, double bentCycles) const {
            return waveform(wave, at, static_cast<double>(at.index) * step + bentCycles, step,
                            width);
        }
    };

    Oscillator tuned(const SynthGenerator::Oscillator& own) const {
        return {own.wave, cyclesPerFrame(synth_.hertz * std::exp2(own.cents / 1200)),
                std::clamp(own.pulseWidthPercent / 100, 0.01, 0.99),
                toGain(own.level) * (own.isInverted ? -1 : 1)};
    }

    SynthGenerator synth_;
};

class GeneratedTone final : public GeneratedAudio {
public:
    explicit GeneratedTone(const ToneGenerator& tone)
        : GeneratedAudio(tone.attack + tone.decay + tone.sustain + tone.release), tone_(tone),
          start_(cyclesPerFrame(tone.startHertz)),
          stop_(tone.sweep == ToneGenerator::Sweep::none ? start_ : cyclesPerFrame(tone.stopHertz)),
          sustainGain_(toGain(tone.sustainLevel)) {}

    bool isCompressed() const override { return true; }

    void decode(FramePos from, std::span<float> samples) override {
        const double gain = toGain(tone_.gain);
        for (float& sample : samples) {
            sample = static_cast<float>(gain * envelopeAt(from) * waveAt(from));
            from += Frames{1};
        }
    }

private:
    /// The stages are straight lines in gain.
    double envelopeAt(FramePos at) const {
        double time = toMilliseconds(at, generatorRate).count;
        if (time < tone_.attack.count) {
            return time / tone_.attack.count;
        }
        time -= tone_.attack.count;
        if (time < tone_.decay.count) {
            return std::lerp(1, sustainGain_, time / tone_.decay.count);
        }
        time -= tone_.decay.count + tone_.sustain.count;
        return time <= 0 ? sustainGain_ : sustainGain_ * (1 - time / tone_.release.count);
    }

    double waveAt(FramePos at) const {
        // The sweep spans the whole tone, and the phase is its integral.
        const auto frame = static_cast<double>(at.index);
        const double share = frame / static_cast<double>(info().length.count);
        double step = std::lerp(start_, stop_, share);
        double cycles = frame * (start_ + step) / 2;
        if (tone_.sweep == ToneGenerator::Sweep::logarithmic && stop_ != start_ && share > 0) {
            const double growth = share * std::log(stop_ / start_);
            step = start_ * std::exp(growth);
            cycles = frame * start_ * std::expm1(growth) / growth;
        }
        return waveform(tone_.wave, at, cycles, step);
    }

    ToneGenerator tone_;
    /// In cycles a frame.
    double start_;
    double stop_;
    double sustainGain_;
};

} // namespace

std::unique_ptr<Decoder> makeSilence(const SilenceGenerator& settings) {
    return std::make_unique<GeneratedAudio>(settings.length);
}

std::unique_ptr<Decoder> makeSynth(const SynthGenerator& settings) {
    return std::make_unique<GeneratedSynth>(settings);
}

std::unique_ptr<Decoder> makeTone(const ToneGenerator& settings) {
    return std::make_unique<GeneratedTone>(settings);
}

} // namespace segue
