#pragma once

#include "base/level.hpp"
#include "mixer/control_reader.hpp"
#include "mixer/stereo.hpp"

namespace segue::mixing {

inline constexpr std::size_t stepFrames = controlPeriod.count;
using StepSamples = std::array<float, 2 * stepFrames>;

/// A value that goes in a straight line over one step.
struct Ramp {
    float from = 0;
    float to = 0;

    float at(int frame) const {
        return from + (to - from) * (static_cast<float>(frame) / stepFrames);
    }
};

/// One step of the control grid, on its way through a strip.
struct Step {
    const ControlReader* controls = nullptr;
    const Strip* strip = nullptr;
    MeterBoard* meters = nullptr;
    /// Changed in place.
    StereoView audio;
    /// The effect's input from its latency later.
    const float* ahead = nullptr;

    SampleRate rate() const { return controls->timeline->rate; }
    double value(const Control& control) const { return controls->at(control, audio.range.begin); }
    double valueAtEnd(const Control& control) const {
        return controls->at(control, audio.range.end);
    }
    Ramp gain(const Control& decibels) const;
    void applyGain(Ramp level) const;
    void applyLevel(const Control& decibels) const { applyGain(gain(decibels)); }
};

/// A Control in dB, whose gain is worked out again only when it has moved.
class Level {
public:
    Level() = default;
    explicit Level(Control decibels) : decibels_(std::move(decibels)) {}

    Ramp during(const Step& step);

private:
    Control decibels_;
    double lastDecibels_ = 0;
    float lastGain_ = 1;
};

/// Makes `wet` that share of itself, and the rest `dry`.
void crossfade(const StepSamples& dry, Ramp wetShare, StereoView wet);

/// Lengths of time that follow from an effect, or add up along a path.
struct Timing {
    /// How far ahead its input must run for its output to be on time. Whole steps.
    Frames latency;
    /// How much earlier input still shapes its output, down to about -100 dB.
    Frames memory;
    /// How long its echoes are heard.
    Frames tail;
};

/// In place of a memory that never fades.
inline constexpr Frames endlessMemory{std::int64_t{1} << 44};

constexpr Timing inSeries(const Timing& a, const Timing& b) {
    return {a.latency + b.latency, std::min(a.memory + b.memory, endlessMemory), a.tail + b.tail};
}

constexpr Timing inParallel(const Timing& a, const Timing& b) {
    return {std::max(a.latency, b.latency), std::max(a.memory, b.memory), std::max(a.tail, b.tail)};
}

/// The state of one effect. It starts at rest, and silence leaves it there: so it does not matter
/// how long before its first sound it was made. It allocates only once it runs.
class Processor {
public:
    virtual ~Processor() = default;
    virtual Timing timing(Foresight known) const = 0;
    virtual void process(const Step& step) = 0;
};

/// By its name in Wwise's object reference.
Control parameterOf(const EffectUse& use, std::string_view name);

/// Of the longest that a time in seconds can be.
Frames longestOf(const Control& seconds, Foresight known);

} // namespace segue::mixing
