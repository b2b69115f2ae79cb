#include "mixer/strip_processor.hpp"

namespace segue::mixing {

StereoView StripProcessor::Recent::extend(FrameRange fresh, FramePos keepFrom) {
    if (range_.empty()) {
        range_ = {fresh.begin, fresh.begin};
    }
    const FramePos begin = std::clamp(keepFrom, range_.begin, fresh.begin);
    samples_.erase(samples_.begin(), samples_.begin() + 2 * (begin - range_.begin).count);
    range_ = {begin, fresh.end};
    samples_.resize(samplesIn(range_.length()));
    return all().slice(fresh);
}

Timing StripProcessor::timing(const Strip& strip, SampleRate rate) const {
    using enum FilterShape::Kind;
    const Frames filters = ToneFilter::memory(strip.lowpass, lowpass, rate) +
                           ToneFilter::memory(strip.highpass, highpass, rate) +
                           ToneFilter::memory(strip.outputLowpass, lowpass, rate) +
                           ToneFilter::memory(strip.outputHighpass, highpass, rate);
    return inSeries(effects_.timing(), {.memory = filters});
}

StereoView StripProcessor::openInput(FrameRange steps, FramePos keepFrom) {
    inputEnd_ = steps.end;
    return {steps, output_.extend(shifted(steps, -effects_.timing().latency), keepFrom).data};
}

void StripProcessor::process(Step step) {
    const Strip& strip = *step.strip;
    const StereoView input = step.audio;
    const bool filtersOutput =
        ToneFilter::mayFilter(strip.outputLowpass) || ToneFilter::mayFilter(strip.outputHighpass);
    if (filtersOutput && !strip.sends.empty() && !dryOutput_) {
        dryOutput_.emplace();
    }
    const StereoView dry =
        dryOutput_ ? dryOutput_->extend(shifted(input.range, -effects_.timing().latency),
                                        output_.all().range.begin)
                   : StereoView{};
    const auto run = [&](ToneFilter& filter, const Control& amount) {
        if (ToneFilter::mayFilter(amount)) {
            filter.process(amount, step);
        }
    };
    forEachPart(input.range, controlPeriod, [&](FrameRange range) {
        step.audio = input.slice(range);
        effects_.process(step);
        run(lowpass_, strip.lowpass);
        run(highpass_, strip.highpass);
        if (dryOutput_) {
            std::ranges::copy(step.audio.samples(), dry.slice(step.audio.range).data);
            step.audio = dry.slice(step.audio.range);
        }
        run(outputLowpass_, strip.outputLowpass);
        run(outputHighpass_, strip.outputHighpass);
    });
}

void StripProcessor::mixInto(const GainPath& path, const ControlReader& controls, StereoView to) {
    const StereoView held = dryOutput_ && !path.isSend ? dryOutput_->all() : output_.all();
    if (const FrameRange common = intersection(held.range, to.range); !common.empty()) {
        mixAlong(path, controls, held.slice(common), to);
    }
}

} // namespace segue::mixing
