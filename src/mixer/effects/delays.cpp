#include "mixer/effects/biquad.hpp"
#include "mixer/effects/stock_effects.hpp"

namespace segue::mixing {
namespace {

class EchoLine {
public:
    /// Wwise allows a second, or two in Stereo Delay; a longer time comes from a damaged file.
    EchoLine(const Control& seconds, SampleRate rate)
        : length_(std::clamp(toFrames(fromSeconds(seconds.constant), rate), Frames{1},
                             toFrames(fromSeconds(10), rate))) {}

    Frames length() const { return length_; }
    void allocate() { samples_.resize(static_cast<std::size_t>(length_.count)); }
    float oldest() const { return samples_[next_]; }

    void push(float sample) {
        // Ends a decay ahead of the slow denormal numbers, and keeps a runaway finite.
        samples_[next_] = std::abs(sample) > 1e-15F ? std::clamp(sample, -1e6F, 1e6F) : 0;
        next_ = next_ + 1 == samples_.size() ? 0 : next_ + 1;
    }

private:
    Frames length_;
    std::vector<float> samples_;
    std::size_t next_ = 0;
};

/// Echoes count as heard down to -80 dB, and for a minute at most.
Timing echoTiming(Frames delay, double feedback, SampleRate rate) {
    const auto timeToFall = [&](double share) {
        const double repeats = feedback > 0 ? std::log(share) / std::log(feedback) : 0;
        return feedback >= 1 || repeats > 1e6 ? endlessMemory
                                              : delay * (1 + static_cast<std::int64_t>(repeats));
    };
    return {.memory = timeToFall(1e-6),
            .tail = std::min(timeToFall(1e-4), toFrames(fromSeconds(60), rate))};
}

Ramp shareOfPercent(const Step& step, const Control& percent) {
    const auto share = [](double value) {
        return static_cast<float>(std::clamp(value / 100, 0.0, 1.0));
    };
    return {share(step.value(percent)), share(step.valueAtEnd(percent))};
}

/// A guess: the wet and the dry share add up to one.
class Delay final : public Processor {
public:
    Delay(const EffectUse& use, const EchoLine& line)
        : feedback_(parameterOf(use, "Feedback")), feedsBack_(parameterOf(use, "FeedbackEnabled")),
          mix_(parameterOf(use, "WetDryMix")), level_(parameterOf(use, "OutputLevel")),
          lines_{line, line} {}

    Timing timing(Foresight known) const override {
        const double feedback = mayBeOn(feedsBack_) ? boundsOf(feedback_, known).high / 100 : 0;
        return echoTiming(lines_[0].length(), feedback, known.rate());
    }

    void process(const Step& step) override {
        const Ramp feedback =
            step.value(feedsBack_) != 0 ? shareOfPercent(step, feedback_) : Ramp{};
        const Ramp wet = shareOfPercent(step, mix_);
        for (int side = 0; side < 2; ++side) {
            EchoLine& line = lines_[side];
            line.allocate();
            for (int frame = 0; frame < controlPeriod.count; ++frame) {
                float& sample = step.audio.data[2 * frame + side];
                const float echo = line.oldest();
                line.push(sample + echo * feedback.at(frame));
                sample = sample * (1 - wet.at(frame)) + echo * wet.at(frame);
            }
        }
        step.applyLevel(level_);
    }

private:
    Control feedback_;
    Control feedsBack_;
    Control mix_;
    Control level_;
    std::array<EchoLine, 2> lines_;
};

/// A guess at what the left and the right channel give to a line of Stereo Delay, for the inputs
/// "own side", "centre" (which stereo lacks), "downmix" and "none".
std::array<float, 2> stereoDelayInput(double type, int side) {
    if (type == 0) {
        return {side == 0 ? 1.0F : 0.0F, side == 0 ? 0.0F : 1.0F};
    }
    const float share = type == 2 ? std::numbers::sqrt2_v<float> / 2 : 0;
    return {share, share};
}

/// A guess at the order of its types. It filters what is heard of the echoes, not what feeds back.
FilterShape stereoDelayFilter(double type, double hertz, double q, double decibels) {
    using enum FilterShape::Kind;
    constexpr std::array kinds{none, lowShelf, peak, highShelf, lowpass, highpass, bandpass, notch};
    const auto kind = kinds[static_cast<std::size_t>(std::clamp(std::round(type), 0.0, 7.0))];
    const bool hasQ = kind == peak || kind == bandpass || kind == notch;
    return {kind, hertz, hasQ ? q : butterworthQ, {decibels}};
}

struct StereoDelaySide {
    StereoDelaySide(const EffectUse& use, const std::string& name, int side, SampleRate rate)
        : input(stereoDelayInput(parameterOf(use, name + "InputType").constant, side)),
          feedback(parameterOf(use, name + "Feedback")),
          crossfeed(parameterOf(use, name + "Crossfeed")),
          line(parameterOf(use, name + "DelayTime"), rate) {}

    std::array<float, 2> input;
    Control feedback;
    /// From this side's line into the other's.
    Control crossfeed;
    EchoLine line;
};

class StereoDelay final : public Processor {
public:
    StereoDelay(const EffectUse& use, SampleRate rate)
        : left_(use, "Left", 0, rate), right_(use, "Right", 1, rate),
          feedsBack_(parameterOf(use, "EnableFeedback")),
          feedsAcross_(parameterOf(use, "EnableCrossFeed")),
          filterType_(parameterOf(use, "FilterType")), hertz_(parameterOf(use, "FilterFrequency")),
          q_(parameterOf(use, "FilterQFactor")), filterGain_(parameterOf(use, "FilterGain")),
          dry_(parameterOf(use, "DryLevel")), wet_(parameterOf(use, "WetLevel")) {}

    Timing timing(Foresight known) const override {
        const auto most = [&](const Control& flag, const Control& decibels) {
            return mayBeOn(flag) ? toGain({boundsOf(decibels, known).high}) : 0;
        };
        const double loop =
            std::max(most(feedsBack_, left_.feedback), most(feedsBack_, right_.feedback)) +
            std::sqrt(most(feedsAcross_, left_.crossfeed) * most(feedsAcross_, right_.crossfeed));
        const Frames longer = std::max(left_.line.length(), right_.line.length());
        Timing echoes = echoTiming(longer, loop, known.rate());
        const Frames crossing = mayBeOn(feedsAcross_) ? longer : Frames{};
        const auto slowest =
            stereoDelayFilter(filterType_.constant, boundsOf(hertz_, known).low,
                              boundsOf(q_, known).high, boundsOf(filterGain_, known).high);
        echoes.memory = echoes.memory + crossing + ringOf(slowest, known.rate());
        echoes.tail = echoes.tail + crossing;
        return echoes;
    }

    void process(const Step& step) override {
        StepSamples echoes = runLines(step);
        filter_.process(stereoDelayFilter(step.value(filterType_), step.value(hertz_),
                                          step.value(q_), step.value(filterGain_)),
                        step.rate(), echoes);
        step.applyLevel(dry_);
        const Ramp wet = step.gain(wet_);
        for (int i = 0; i < 2 * controlPeriod.count; ++i) {
            step.audio.data[i] += echoes[i] * wet.at(i / 2);
        }
    }

private:
    StepSamples runLines(const Step& step) {
        const auto gainIf = [&](const Control& flag, const Control& decibels) {
            return step.value(flag) != 0 ? step.gain(decibels) : Ramp{};
        };
        const Ramp leftToLeft = gainIf(feedsBack_, left_.feedback);
        const Ramp rightToRight = gainIf(feedsBack_, right_.feedback);
        const Ramp leftToRight = gainIf(feedsAcross_, left_.crossfeed);
        const Ramp rightToLeft = gainIf(feedsAcross_, right_.crossfeed);
        left_.line.allocate();
        right_.line.allocate();
        StepSamples echoes;
        for (int frame = 0; frame < controlPeriod.count; ++frame) {
            const float* input = step.audio.data + 2 * frame;
            const float left = echoes[2 * frame] = left_.line.oldest();
            const float right = echoes[2 * frame + 1] = right_.line.oldest();
            left_.line.push(input[0] * left_.input[0] + input[1] * left_.input[1] +
                            left * leftToLeft.at(frame) + right * rightToLeft.at(frame));
            right_.line.push(input[0] * right_.input[0] + input[1] * right_.input[1] +
                             right * rightToRight.at(frame) + left * leftToRight.at(frame));
        }
        return echoes;
    }

    StereoDelaySide left_;
    StereoDelaySide right_;
    Control feedsBack_;
    Control feedsAcross_;
    Control filterType_;
    Control hertz_;
    Control q_;
    Control filterGain_;
    Control dry_;
    Control wet_;
    Biquad filter_;
};

} // namespace

std::unique_ptr<Processor> makeDelay(const EffectUse& use, SampleRate rate) {
    return std::make_unique<Delay>(use, EchoLine(parameterOf(use, "DelayTime"), rate));
}

std::unique_ptr<Processor> makeStereoDelay(const EffectUse& use, SampleRate rate) {
    return std::make_unique<StereoDelay>(use, rate);
}

} // namespace segue::mixing
