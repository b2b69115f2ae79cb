#include "base/lanes.hpp"
#include "mixer/effects/cells.hpp"
#include "mixer/effects/stock_effects.hpp"

#include <numbers>

// Levels are detected, and gains worked out, once for each cell of a few frames. The gain moves in
// a straight line across a cell.
namespace segue::mixing {
namespace {

constexpr float nepersPerDecibel = std::numbers::ln10_v<float> / 20;

/// `gains` are those at the end of each cell, and `last` the one before the first.
void applyCellGains(std::array<float, 2>& last, const CellValues& gains, float* stereo) {
    const auto isUnity = [](std::array<float, 2> gain) { return gain[0] == 1 && gain[1] == 1; };
    if (isUnity(last) && std::ranges::all_of(gains, isUnity)) {
        return;
    }
    vectorised([&, stereo] {
        float* next = stereo;
        Lanes from{last[0], last[1], last[0], last[1], last[0], last[1], last[0], last[1]};
        for (const auto [left, right] : gains) {
            const Lanes to{left, right, left, right, left, right, left, right};
            const Lanes slope = (to - from) / static_cast<float>(cellFrames);
            Lanes frames{0, 0, 1, 1, 2, 2, 3, 3};
            for (std::size_t i = 0; i < 2 * cellFrames;
                 i += laneCount, next += laneCount, frames += 4) {
                Lanes samples;
                load(samples, next);
                store(samples * (from + slope * frames), next);
            }
            from = to;
        }
    });
    last = gains.back();
}

/// The share of the way that one cell covers, where 90% takes `seconds`.
double approachPerCell(double seconds, SampleRate rate) {
    return seconds > 0 ? 1 - std::pow(0.1, cellFrames / (seconds * rate.hertz)) : 1;
}

double approach(double value, double target, double share) {
    constexpr double nearEnough = 1e-7;
    return std::abs(target - value) > nearEnough ? value + (target - value) * share : target;
}

float gainOfReduction(double decibels) {
    return decibels > 0 ? std::exp(static_cast<float>(decibels) * -nepersPerDecibel) : 1;
}

struct DynamicsSettings {
    explicit DynamicsSettings(const EffectUse& use)
        : threshold(parameterOf(use, "Threshold")), ratio(parameterOf(use, "Ratio")),
          release(parameterOf(use, "ReleaseTime")), output(parameterOf(use, "OutputGain")),
          isLinked(parameterOf(use, "ChannelLink").constant != 0) {}

    Control threshold;
    Control ratio;
    Control release;
    Control output;
    bool isLinked;
};

std::size_t lookAheadCells(double seconds, SampleRate rate) {
    constexpr Milliseconds longest{20};
    const Frames frames =
        std::clamp(toFrames(fromSeconds(seconds), rate), Frames{1}, toFrames(longest, rate));
    return (static_cast<std::size_t>(frames.count) + cellFrames - 1) / cellFrames;
}

/// Gives back each value a fixed number of calls later.
template <typename T>
class FixedQueue {
public:
    FixedQueue(std::size_t length, T first) : values_(length, first) {}

    T push(T value) {
        if (!values_.empty()) {
            std::swap(value, values_[next_]);
            next_ = next_ + 1 == values_.size() ? 0 : next_ + 1;
        }
        return value;
    }
    T highest() const { return std::ranges::max(values_); }

private:
    std::vector<T> values_;
    std::size_t next_ = 0;
};

/// A guess: the reduction that a peak asks for is reached in a straight line, in dB, over the
/// look-ahead before it, and is let go with 90% gone after the release time.
class LimiterEnvelope {
public:
    LimiterEnvelope(std::size_t window, std::size_t latency)
        : window_(window), asked_(window + 1, 0), recent_(window, 0), gains_(latency - window, 1) {}

    float nextGain(float reduction, double release) {
        const float leaving = asked_.push(reduction);
        held_ =
            leaving == held_ && reduction < held_ ? asked_.highest() : std::max(held_, reduction);
        envelope_ = std::max<double>(held_, approach(envelope_, held_, release));
        // A running sum of integers has no error to build up.
        constexpr double unit = 0x1p-24;
        const auto units = static_cast<std::int64_t>(envelope_ / unit);
        sum_ += units - recent_.push(units);
        return gains_.push(
            gainOfReduction(static_cast<double>(sum_) * (unit / static_cast<double>(window_))));
    }

private:
    std::size_t window_;
    FixedQueue<float> asked_;
    FixedQueue<std::int64_t> recent_;
    FixedQueue<float> gains_;
    float held_ = 0;
    double envelope_ = 0;
    std::int64_t sum_ = 0;
};

class PeakLimiter final : public Processor {
public:
    PeakLimiter(const EffectUse& use, double lookAhead, SampleRate rate)
        : settings_(use), window_(lookAheadCells(lookAhead, rate)),
          latency_(limiterLatency(lookAhead, rate)) {}

    Timing timing(Foresight known) const override {
        return {.latency = latency_,
                .memory = longestOf(settings_.release, known) * 5 + latency_ * 2};
    }

    void process(const Step& step) override {
        if (sides_.empty()) {
            sides_.assign(settings_.isLinked ? 1 : 2,
                          {window_, static_cast<std::size_t>(latency_.count) / cellFrames});
        }
        const auto threshold =
            static_cast<float>(toGain({std::max(step.value(settings_.threshold), -120.0)}));
        const auto slope = static_cast<float>(1 - 1 / std::max(1.0, step.value(settings_.ratio)));
        const double release = approachPerCell(step.value(settings_.release), step.rate());
        const auto nextGain = [&](LimiterEnvelope& side, float peak) {
            const float over = peak > threshold ? std::log(std::min(peak / threshold, 1e30F)) : 0;
            return side.nextGain(over * (slope / nepersPerDecibel), release);
        };
        CellValues cells = peaksOf(step.ahead);
        for (auto& [left, right] : cells) {
            left = nextGain(sides_.front(), settings_.isLinked ? std::max(left, right) : left);
            right = settings_.isLinked ? left : nextGain(sides_.back(), right);
        }
        applyCellGains(lastGain_, cells, step.audio.data);
        step.applyLevel(settings_.output);
    }

private:
    DynamicsSettings settings_;
    std::size_t window_;
    Frames latency_;
    std::vector<LimiterEnvelope> sides_;
    std::array<float, 2> lastGain_{1, 1};
};

/// A guess: the RMS detector averages the power with 90% of its weight in the last 25 ms.
class RmsDetector {
public:
    static constexpr Milliseconds window{25};
    static constexpr double floorDecibels = -120;

    double nextDecibels(float energy, double share) {
        constexpr double floorPower = 1e-12;
        power_ += (std::min(1e30F, energy) / cellFrames - power_) * share;
        power_ = power_ > floorPower * floorPower ? power_ : 0;
        return power_ > floorPower ? std::log(static_cast<float>(power_)) / (2 * nepersPerDecibel)
                                   : floorDecibels;
    }

private:
    double power_ = 0;
};

struct DynamicsCurve {
    double threshold;
    double ratio;
    double attack;
    double release;
};

/// A guess: a hard knee, and the attack and release act on the reduction in dB.
double compressorReduction(double level, const DynamicsCurve& curve, double& envelope) {
    const double wanted = std::max(0.0, level - curve.threshold) * (1 - 1 / curve.ratio);
    return envelope = approach(envelope, wanted, wanted > envelope ? curve.attack : curve.release);
}

/// A guess: the attack and release act on the level in dB, which `envelope` holds as a height
/// above the detector's floor; each dB of it under the threshold costs `ratio` dB of output.
double expanderReduction(double level, const DynamicsCurve& curve, double& envelope) {
    const double height = level - RmsDetector::floorDecibels;
    envelope = approach(envelope, height, height > envelope ? curve.attack : curve.release);
    const double under = curve.threshold - RmsDetector::floorDecibels - envelope;
    return std::clamp(under * (curve.ratio - 1), 0.0, -silence.value);
}

class RmsDynamics final : public Processor {
public:
    using Reduction = double (*)(double level, const DynamicsCurve& curve, double& envelope);

    RmsDynamics(const EffectUse& use, Reduction reduction)
        : settings_(use), attack_(parameterOf(use, "AttackTime")), reduction_(reduction) {}

    Timing timing(Foresight known) const override {
        const Frames slower =
            std::max(longestOf(attack_, known), longestOf(settings_.release, known));
        return {.memory = slower * 7 + toFrames(RmsDetector::window * 16, known.rate())};
    }

    void process(const Step& step) override {
        const DynamicsCurve curve{
            std::max(step.value(settings_.threshold), RmsDetector::floorDecibels),
            std::max(1.0, step.value(settings_.ratio)),
            approachPerCell(step.value(attack_), step.rate()),
            approachPerCell(step.value(settings_.release), step.rate())};
        const double averaging = approachPerCell(RmsDetector::window.seconds(), step.rate());
        const auto gainFor = [&](double level, double& envelope) {
            return gainOfReduction(reduction_(level, curve, envelope));
        };
        if (!lastGain_) {
            double atRest = 0;
            const float gain = gainFor(RmsDetector::floorDecibels, atRest);
            lastGain_ = {gain, gain};
        }
        CellValues cells = energiesOf(step.audio.data);
        for (auto& [left, right] : cells) {
            const float first = settings_.isLinked ? (left + right) / 2 : left;
            left = gainFor(detectors_[0].nextDecibels(first, averaging), envelopes_[0]);
            right = settings_.isLinked
                        ? left
                        : gainFor(detectors_[1].nextDecibels(right, averaging), envelopes_[1]);
        }
        applyCellGains(*lastGain_, cells, step.audio.data);
        step.applyLevel(settings_.output);
    }

private:
    DynamicsSettings settings_;
    Control attack_;
    Reduction reduction_;
    std::array<RmsDetector, 2> detectors_;
    std::array<double, 2> envelopes_{};
    std::optional<std::array<float, 2>> lastGain_;
};

} // namespace

Frames limiterLatency(double lookAheadSeconds, SampleRate rate) {
    const auto frames =
        static_cast<std::int64_t>(lookAheadCells(lookAheadSeconds, rate) * cellFrames);
    return gridPointAfter({frames}) - FramePos{};
}

std::unique_ptr<Processor> makePeakLimiter(const EffectUse& use, SampleRate rate) {
    return std::make_unique<PeakLimiter>(use, parameterOf(use, "LookAhead").constant, rate);
}

std::unique_ptr<Processor> makeCompressor(const EffectUse& use) {
    return std::make_unique<RmsDynamics>(use, compressorReduction);
}

std::unique_ptr<Processor> makeExpander(const EffectUse& use) {
    return std::make_unique<RmsDynamics>(use, expanderReduction);
}

} // namespace segue::mixing
