// Both of Wwise's reverbs, as one network of delay lines that feed each other. It follows their
// decay time, damping, pre-delay and levels, and has none of their own character.

#include "base/simd.hpp"
#include "mixer/effects/stock_effects.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace segue::mixing {
namespace {

using ReverbStep = std::array<float, stepFrames>;

constexpr std::size_t reverbLines = 8;
/// No two share a small factor, so their echoes do not pile up.
constexpr std::array<double, reverbLines> lineMilliseconds{29.3, 37.1, 41.9, 47.3,
                                                           53.9, 61.3, 71.9, 83.3};
/// Left and right by turns.
constexpr std::array<double, 12> reflectionMilliseconds{0,    1.3,  7.1,  5.9,  11.3, 13.7,
                                                        19.1, 17.3, 27.7, 29.9, 41.3, 37.7};
/// Wwise's own ranges. Beyond them, a value comes from a damaged file.
constexpr Milliseconds longestPreDelay{1000};
constexpr double shortestDecaySeconds = 0.1;
constexpr double longestDecaySeconds = 10;
constexpr double leastDamping = 0.5;

/// Remembers the last `length` frames, and is read and written a step at a time.
class StepRing {
public:
    explicit StepRing(Frames length = {}) : length_(static_cast<std::size_t>(length.count)) {}

    Frames length() const { return {static_cast<std::int64_t>(length_)}; }

    /// The step that starts `age` before the next one to be written.
    ReverbStep read(Frames age) {
        samples_.resize(length_);
        const std::size_t from = (next_ + length_ - static_cast<std::size_t>(age.count)) % length_;
        const std::size_t head = std::min(stepFrames, length_ - from);
        ReverbStep step;
        std::copy_n(samples_.data(), stepFrames - head,
                    std::copy_n(&samples_[from], head, step.data()));
        return step;
    }

    void write(const ReverbStep& step) {
        samples_.resize(length_);
        const std::size_t head = std::min(stepFrames, length_ - next_);
        std::copy_n(step.data(), head, &samples_[next_]);
        std::copy_n(step.data() + head, stepFrames - head, samples_.data());
        next_ = (next_ + stepFrames) % length_;
    }

private:
    std::size_t length_;
    std::vector<float> samples_;
    std::size_t next_ = 0;
};

/// Ends a decay ahead of the slow denormal numbers.
float flushed(float sample) {
    return std::abs(sample) > 1e-15F ? sample : 0;
}

/// Mixes each line into all the others, and keeps their energy: a Hadamard matrix.
void scatter(std::array<ReverbStep, reverbLines>& lines) {
    vectorised([&] {
        for (std::size_t apart = 1; apart < reverbLines; apart *= 2) {
            for (std::size_t line = 0; line < reverbLines; line = (line + apart + 1) & ~apart) {
                for (std::size_t frame = 0; frame < stepFrames; ++frame) {
                    const float first = lines[line][frame] * 0.70710678F;
                    const float second = lines[line + apart][frame] * 0.70710678F;
                    lines[line][frame] = first + second;
                    lines[line + apart][frame] = first - second;
                }
            }
        }
    });
}

/// The late part of a reverb. Undamped, it gives out as much energy as it takes in.
class ReverbNetwork {
public:
    explicit ReverbNetwork(SampleRate rate) : rate_(rate) {
        for (std::size_t line = 0; line < reverbLines; ++line) {
            // A line is at least a step long, so that a whole step can be read before any is
            // written.
            const Frames least = controlPeriod + Frames{static_cast<std::int64_t>(13 * line)};
            rings_[line] = StepRing(std::max(toFrames({lineMilliseconds[line]}, rate), least));
        }
    }

    Frames longestLine() const { return rings_.back().length(); }

    /// `damping` is how many times faster the highest frequencies decay.
    void process(std::array<ReverbStep, 2>& sides, double decaySeconds, double damping) {
        tune(decaySeconds, damping);
        std::array<ReverbStep, reverbLines> lines;
        for (std::size_t line = 0; line < reverbLines; ++line) {
            lines[line] = rings_[line].read(rings_[line].length());
        }
        for (std::size_t frame = 0; frame < stepFrames; ++frame) {
            for (std::size_t line = 0; line < reverbLines; ++line) {
                held_[line] = lines[line][frame] * gains_[line] + held_[line] * poles_[line];
                lines[line][frame] = held_[line];
            }
        }
        std::ranges::transform(held_, held_.begin(), flushed);
        scatter(lines);
        // Each side enters all the lines, with signs that keep the two sides apart.
        constexpr std::array<float, reverbLines> leftShares{1, 1, 1, -1, 1, -1, -1, -1};
        constexpr std::array<float, reverbLines> rightShares{1, -1, -1, -1, 1, 1, 1, -1};
        const std::array<ReverbStep, 2> input = std::exchange(sides, {lines[1], lines[6]});
        for (std::size_t line = 0; line < reverbLines; ++line) {
            for (std::size_t frame = 0; frame < stepFrames; ++frame) {
                const float fed =
                    input[0][frame] * leftShares[line] + input[1][frame] * rightShares[line];
                lines[line][frame] = flushed(lines[line][frame] + fed * inputGain_);
            }
            rings_[line].write(lines[line]);
        }
    }

private:
    void tune(double decaySeconds, double damping) {
        if (std::exchange(tuning_, {decaySeconds, damping}) == std::pair(decaySeconds, damping)) {
            return;
        }
        double energyKept = 0;
        for (std::size_t line = 0; line < reverbLines; ++line) {
            const double seconds = toMilliseconds(rings_[line].length(), rate_).seconds();
            const double low = std::pow(1e-3, seconds / decaySeconds);
            const double highOverLow = std::pow(low, damping - 1);
            const double pole = std::min((1 - highOverLow) / (1 + highOverLow), 0.99);
            poles_[line] = static_cast<float>(pole);
            gains_[line] = static_cast<float>(low * (1 - pole));
            energyKept += low * low / reverbLines;
        }
        // Each side hears one line's worth of every pass, and the passes are a geometric series.
        inputGain_ = static_cast<float>(std::sqrt((1 - energyKept) / energyKept / 2));
    }

    SampleRate rate_;
    std::array<StepRing, reverbLines> rings_;
    std::pair<double, double> tuning_;
    std::array<float, reverbLines> gains_{};
    std::array<float, reverbLines> poles_{};
    std::array<float, reverbLines> held_{};
    float inputGain_ = 0;
};

struct ReverbSettings {
    Control decaySeconds;
    Control damping;
    Milliseconds preDelay;
    Control dryLevel;
    Control lateLevel;
    Control earlyLevel{.constant = silence.value};
    Control frontLevel;
    Control widthDegrees{.constant = 180};
};

/// A guess: at a level of 0 dB, the reflections and the late part each have the input's energy.
class Reverb final : public Processor {
public:
    Reverb(ReverbSettings settings, SampleRate rate)
        : settings_(std::move(settings)), network_(rate),
          preDelay_(std::clamp(toFrames(settings_.preDelay, rate), Frames{},
                               toFrames(longestPreDelay, rate))) {
        const Milliseconds lastReflection{std::ranges::max(reflectionMilliseconds)};
        inputs_.fill(StepRing(preDelay_ + toFrames(lastReflection, rate) + controlPeriod));
    }

    Timing timing(Foresight known) const override {
        const double slowest = decayWithin(boundsOf(settings_.decaySeconds, known).high) /
                               std::min(1.0, dampingWithin(boundsOf(settings_.damping, known).low));
        const auto timeToFall = [&](double decibels) {
            return inputs_[0].length() + network_.longestLine() +
                   toFrames(fromSeconds(slowest * decibels / 60), known.rate());
        };
        return {.memory = timeToFall(100), .tail = timeToFall(80)};
    }

    void process(const Step& step) override {
        std::array<ReverbStep, 2> late;
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::size_t frame = 0; frame < stepFrames; ++frame) {
                late[side][frame] = step.audio.data[2 * frame + side];
            }
            inputs_[side].write(late[side]);
            late[side] = inputs_[side].read(preDelay_ + controlPeriod);
        }
        network_.process(late, decayWithin(step.value(settings_.decaySeconds)),
                         dampingWithin(step.value(settings_.damping)));

        step.applyLevel(settings_.dryLevel);
        const Ramp lateGain = step.gain(settings_.lateLevel);
        const Ramp front = step.gain(settings_.frontLevel);
        const auto crossed = static_cast<float>(
            (1 - std::clamp(step.value(settings_.widthDegrees) / 180, 0.0, 1.0)) / 2);
        for (int frame = 0; frame < controlPeriod.count; ++frame) {
            const float gain = lateGain.at(frame) * front.at(frame);
            const float across = (late[1][frame] - late[0][frame]) * crossed;
            step.audio.data[2 * frame] += (late[0][frame] + across) * gain;
            step.audio.data[2 * frame + 1] += (late[1][frame] - across) * gain;
        }
        if (const Ramp early = step.gain(settings_.earlyLevel); early.from > 0 || early.to > 0) {
            addReflections(step, early);
        }
    }

private:
    static double decayWithin(double seconds) {
        return std::clamp(seconds, shortestDecaySeconds, longestDecaySeconds);
    }
    static double dampingWithin(double ratio) { return std::clamp(ratio, leastDamping, 10.0); }

    void addReflections(const Step& step, Ramp level) {
        const float share = std::sqrt(2.0F / reflectionMilliseconds.size());
        for (std::size_t tap = 0; tap < reflectionMilliseconds.size(); ++tap) {
            const Frames age = preDelay_ + toFrames({reflectionMilliseconds[tap]}, step.rate());
            const ReverbStep echo = inputs_[tap % 2].read(age + controlPeriod);
            // With one sign they would add up in the bass.
            const float gain = tap / 2 % 2 == 0 ? share : -share;
            for (int frame = 0; frame < controlPeriod.count; ++frame) {
                step.audio.data[2 * frame + static_cast<int>(tap % 2)] +=
                    echo[frame] * gain * level.at(frame);
            }
        }
    }

    ReverbSettings settings_;
    ReverbNetwork network_;
    Frames preDelay_;
    std::array<StepRing, 2> inputs_;
};

} // namespace

std::unique_ptr<Processor> makeReverb(const EffectUse& use, SampleRate rate) {
    const auto of = [&](std::string_view name) { return parameterOf(use, name); };
    if (use.effect->type == EffectType::matrixReverb) {
        return std::make_unique<Reverb>(ReverbSettings{of("ReverbTime"), of("HFRatio"),
                                                       fromSeconds(of("PreDelay").constant),
                                                       of("DryLevel"), of("WetLevel")},
                                        rate);
    }
    ReverbSettings room{of("DecayTime"),
                        of("HFDamping"),
                        {of("PreDelay").constant},
                        of("DryLevel"),
                        of("ReverbLevel")};
    room.earlyLevel = of("EnableEarlyReflections").constant != 0 ? of("ERLevel") : room.earlyLevel;
    room.frontLevel = of("FrontLevel");
    room.widthDegrees = of("StereoWidth");
    return std::make_unique<Reverb>(std::move(room), rate);
}

} // namespace segue::mixing
