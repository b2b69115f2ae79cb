#include "check/cache/fingerprint.hpp"

#include "base/hasher.hpp"

namespace segue {
namespace {

class WindowHasher {
public:
    explicit WindowHasher(const SeamWindow& window) : window_(window) {}

    Hasher hash;

    void addTime(FramePos at) { hash.add(at >= never ? Frames{never.index} : at - window_.at); }

    void addStrip(const Strip& strip) {
        hash.add(strip.effects.size(), strip.sends.size(), strip.bus);
        for (const EffectUse& use : strip.effects) {
            hash.add(use.effect->type, use.effect->meterOutput);
            addControl(use.bypass);
            for (const auto& [name, control] : use.parameters) {
                hash.add(name);
                addControl(control);
            }
            usesControlGrid_ = true;
        }
        for (const Send& send : strip.sends) {
            hash.add(send.bus);
            addControl(send.decibels);
        }
        for (const Control* control :
             {&strip.decibels, &strip.lowpass, &strip.highpass, &strip.panLeftRight,
              &strip.panFrontRear, &strip.outputDecibels, &strip.outputLowpass,
              &strip.outputHighpass}) {
            addControl(*control);
        }
    }

    void addVoice(const Voice& voice) {
        addStrip(voice);
        addTime(voice.span.begin);
        addTime(voice.span.end);
        hash.add(voice.sourceOffset, voice.fades.size(), voice.pace.steps().size(),
                 voice.clip != nullptr && voice.clip->isMidi);
        for (const Pace::Step& step : voice.pace.steps()) {
            addTime(step.at);
            hash.add(step.elapsed, step.speed);
        }
        const VoiceLoop loop = voice.loop.value_or(VoiceLoop{.passes = -1});
        hash.add(loop.region.begin.index, loop.region.end.index, loop.passes);
        for (const Fade& fade : voice.fades) {
            addTime(fade.range.begin);
            addTime(fade.range.end);
            hash.add(fade.from, fade.to, fade.shape);
        }
    }

    /// What moves is sampled on a grid that starts at frame 0, and not at the seam.
    void addGridPhase() { hash.add(usesControlGrid_ ? window_.at.index % controlPeriod.count : 0); }

private:
    void addControl(const Control& control) {
        hash.add(control.constant, control.combine, control.terms.size());
        for (const Control::Term& term : control.terms) {
            if (term.signal < window_.timeline.signals.size()) {
                addSignal(window_.timeline.signals[term.signal]);
            } else {
                usesControlGrid_ = true;
            }
            if (term.curve != nullptr) {
                hash.add(term.curve->scaling, term.curve->points.size());
                for (const CurvePoint& point : term.curve->points) {
                    hash.add(point.x, point.y, point.shape);
                }
            }
        }
    }

    void addSignal(const Signal& signal) {
        hash.add(signal.initial, signal.gameParameter, signal.moves.size());
        usesControlGrid_ = usesControlGrid_ || !signal.moves.empty() || signal.oscillator;
        for (const Move& move : signal.moves) {
            addTime(move.at);
            hash.add(move.length, move.from, move.to, move.shape, move.glide);
        }
        if (const std::optional<Oscillator>& lfo = signal.oscillator) {
            addTime(lfo->start);
            hash.add(lfo->wave, lfo->cyclesPerFrame, lfo->startPhaseCycles, lfo->depth,
                     lfo->pulseWidth, lfo->smoothing, lfo->attack, lfo->seed);
        }
    }

    const SeamWindow& window_;
    bool usesControlGrid_ = false;
};

} // namespace

std::uint64_t fingerprintOf(const SeamWindow& window,
                            const std::function<std::uint64_t(const MediaSource&)>& ofMedia) {
    WindowHasher hasher(window);
    // The judges treat all seams between segments alike.
    hasher.hash.add(window.kind == Seam::Kind::clipEdge, window.kind == Seam::Kind::soundLoop,
                    window.kind == Seam::Kind::soundStep, window.continuous, window.ownsOverlap,
                    window.timeline.rate.hertz, window.parts.size());
    for (const FrameRange range : {window.range, window.context}) {
        hasher.addTime(range.empty() ? window.at : range.begin);
        hasher.addTime(range.empty() ? window.at : range.end);
    }
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        const Voice& voice = window.timeline.voices[index];
        const SeamWindow::Part& part = window.parts[index];
        hasher.hash.add(ofMedia(*voice.media), part.side, part.meets, part.ownStart, part.ownStop);
        hasher.addVoice(voice);
    }
    for (const BusStrip& bus : window.timeline.busses) {
        hasher.addStrip(bus);
    }
    hasher.addGridPhase();
    return hasher.hash.value();
}

} // namespace segue
