// Both of Wwise's reverbs, as one network of delay lines that feed each other. It follows their
// decay time, damping, pre-delay and levels, and has none of their own character.

#include "base/lanes.hpp"
#include "mixer/effects/reverb_network.hpp"
#include "mixer/effects/stock_effects.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace segue::mixing {
namespace {

constexpr std::size_t reflectionsPerSide = 6;
constexpr std::array<std::array<double, reflectionsPerSide>, 2> reflectionMilliseconds{
    {{0, 7.1, 11.3, 19.1, 27.7, 41.3}, {1.3, 5.9, 13.7, 17.3, 29.9, 37.7}}};
/// Wwise's own ranges. Beyond them, a value comes from a damaged file.
constexpr Milliseconds longestPreDelay{1000};
constexpr double shortestDecaySeconds = 0.1;
constexpr double longestDecaySeconds = 10;
constexpr double leastDamping = 0.5;

/// Whether all of it is below -200 dB.
bool isHushed(std::span<const float> samples) {
    constexpr float faintest = 1e-10F;
    if (std::abs(samples[0]) > faintest) {
        return false;
    }
    return vectorised([samples] {
        int loud = 0;
        for (const float sample : samples) {
            loud |= std::abs(sample) > faintest ? 1 : 0;
        }
        return loud == 0;
    });
}

/// Scales `stereo` by `dry`, and adds `wet`.
void mixDryAndWet(Ramp dry, const StepSides& wet, float* stereo) {
    vectorised([dry, &wet, stereo] {
        const float slope = (dry.to - dry.from) / stepFrames;
        Lanes along{0, 0, 1, 1, 2, 2, 3, 3};
        for (std::size_t frame = 0; frame < stepFrames; frame += laneCount, along += 8) {
            Lanes left;
            Lanes right;
            Lanes early;
            Lanes late;
            load(left, &wet[0][frame]);
            load(right, &wet[1][frame]);
            load(early, stereo + 2 * frame);
            load(late, stereo + 2 * frame + laneCount);
            store(early * (dry.from + along * slope) +
                      __builtin_shufflevector(left, right, 0, 8, 1, 9, 2, 10, 3, 11),
                  stereo + 2 * frame);
            store(late * (dry.from + (along + 4) * slope) +
                      __builtin_shufflevector(left, right, 4, 12, 5, 13, 6, 14, 7, 15),
                  stereo + 2 * frame + laneCount);
        }
    });
}

struct ReverbSettings {
    Control decaySeconds;
    Control damping;
    Milliseconds preDelay;
    Level dry;
    Level late;
    Level early{Control{.constant = silence.value}};
    Level front;
    Control widthDegrees{.constant = 180};
};

/// A guess: at a level of 0 dB, the reflections and the late part each have the input's energy.
class Reverb final : public Processor {
public:
    Reverb(ReverbSettings settings, SampleRate rate)
        : settings_(std::move(settings)), network_(rate),
          // The input's rings are read after the step has been written.
          lateAge_(controlPeriod + std::clamp(toFrames(settings_.preDelay, rate), Frames{},
                                              toFrames(longestPreDelay, rate))) {
        for (std::size_t side = 0; side < 2; ++side) {
            std::ranges::transform(reflectionMilliseconds[side], reflectionAges_[side].begin(),
                                   [&](double time) { return lateAge_ + toFrames({time}, rate); });
        }
        const Frames oldest = std::max(reflectionAges_[0].back(), reflectionAges_[1].back());
        inputs_ = {StepRing(oldest), StepRing(oldest)};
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
        const bool hearsNothing = isHushed(step.audio.samples());
        if (untilRest_ <= Frames{}) {
            if (hearsNothing) {
                step.applyGain(settings_.dry.during(step));
                return;
            }
            wake();
        }
        takeInput(step.audio.data);
        alignas(64) StepSides wet;
        network_.tune(decayWithin(step.value(settings_.decaySeconds)),
                      dampingWithin(step.value(settings_.damping)));
        network_.process({inputs_[0].past(lateAge_), inputs_[1].past(lateAge_)}, wet);
        untilRest_ = hearsNothing && isHushed(wet[0]) && isHushed(wet[1])
                         ? untilRest_ - controlPeriod
                         : inputs_[0].length() + network_.longestLine();

        shapeLatePart(step, wet);
        if (const Ramp early = settings_.early.during(step); early.from > 0 || early.to > 0) {
            addReflections(early, wet);
        }
        mixDryAndWet(settings_.dry.during(step), wet, step.audio.data);
    }

private:
    static double decayWithin(double seconds) {
        return std::clamp(seconds, shortestDecaySeconds, longestDecaySeconds);
    }
    static double dampingWithin(double ratio) { return std::clamp(ratio, leastDamping, 10.0); }

    void wake() {
        network_.clear();
        inputs_[0].clear();
        inputs_[1].clear();
    }

    void takeInput(const float* stereo) {
        vectorised([stereo, left = inputs_[0].next(), right = inputs_[1].next()] {
            for (std::size_t frame = 0; frame < stepFrames; ++frame) {
                left[frame] = stereo[2 * frame];
                right[frame] = stereo[2 * frame + 1];
            }
        });
        inputs_[0].advance();
        inputs_[1].advance();
    }

    /// Gives it its level and its width.
    void shapeLatePart(const Step& step, StepSides& wet) {
        const Ramp late = settings_.late.during(step);
        const Ramp front = settings_.front.during(step);
        const auto crossed = static_cast<float>(
            (1 - std::clamp(step.value(settings_.widthDegrees) / 180, 0.0, 1.0)) / 2);
        vectorised([&wet, crossed, level = Ramp{late.from * front.from, late.to * front.to}] {
            for (int frame = 0; frame < controlPeriod.count; ++frame) {
                const float across = (wet[1][frame] - wet[0][frame]) * crossed;
                wet[0][frame] = (wet[0][frame] + across) * level.at(frame);
                wet[1][frame] = (wet[1][frame] - across) * level.at(frame);
            }
        });
    }

    void addReflections(Ramp level, StepSides& wet) const {
        const float share = std::sqrt(1.0F / reflectionsPerSide);
        for (std::size_t side = 0; side < 2; ++side) {
            std::array<const float*, reflectionsPerSide> echoes;
            std::ranges::transform(reflectionAges_[side], echoes.begin(),
                                   [&](Frames age) { return inputs_[side].past(age); });
            vectorised([echoes, into = wet[side].data(),
                        gain = Ramp{level.from * share, level.to * share}] {
                for (int frame = 0; frame < controlPeriod.count; ++frame) {
                    float sum = echoes[0][frame] - echoes[1][frame];
                    // With one sign they would add up in the bass.
                    for (std::size_t echo = 2; echo < reflectionsPerSide; echo += 2) {
                        sum += echoes[echo][frame] - echoes[echo + 1][frame];
                    }
                    into[frame] += sum * gain.at(frame);
                }
            });
        }
    }

    ReverbSettings settings_;
    ReverbNetwork network_;
    Frames lateAge_;
    std::array<std::array<Frames, reflectionsPerSide>, 2> reflectionAges_;
    std::array<StepRing, 2> inputs_;
    /// After so much more silence it has died away. At rest it costs nothing, and no decay reaches
    /// the slow denormal numbers.
    Frames untilRest_;
};

} // namespace

std::unique_ptr<Processor> makeReverb(const EffectUse& use, SampleRate rate) {
    const auto of = [&](std::string_view name) { return parameterOf(use, name); };
    if (use.effect->type == EffectType::matrixReverb) {
        return std::make_unique<Reverb>(
            ReverbSettings{of("ReverbTime"), of("HFRatio"), fromSeconds(of("PreDelay").constant),
                           Level(of("DryLevel")), Level(of("WetLevel"))},
            rate);
    }
    ReverbSettings room{of("DecayTime"),
                        of("HFDamping"),
                        {of("PreDelay").constant},
                        Level(of("DryLevel")),
                        Level(of("ReverbLevel"))};
    if (of("EnableEarlyReflections").constant != 0) {
        room.early = Level(of("ERLevel"));
    }
    room.front = Level(of("FrontLevel"));
    room.widthDegrees = of("StereoWidth");
    return std::make_unique<Reverb>(std::move(room), rate);
}

} // namespace segue::mixing
