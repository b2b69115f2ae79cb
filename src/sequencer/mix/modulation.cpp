#include "sequencer/mix/modulation.hpp"

namespace segue {
namespace {

/// A guess: the slider blends towards Wwise's logarithmic and exponential shapes, and the nearest
/// of those stands for it.
CurveShape attackShapeOf(double curvePercent) {
    constexpr std::array shapes{CurveShape::exp3, CurveShape::exp1, CurveShape::linear,
                                CurveShape::log1, CurveShape::log3};
    return shapes.at(static_cast<std::size_t>(
        std::clamp<std::int64_t>(nearestFrames(curvePercent / 25).count, 0, 4)));
}

} // namespace

int Note::controller(ShortId number) const {
    const auto last = std::find_if(
        controlChanges.rbegin(), controlChanges.rend(), [&](const MidiControlChange& change) {
            return change.channel == channel && static_cast<ShortId>(change.controller) == number;
        });
    return last != controlChanges.rend() ? last->value : 0;
}

std::optional<int> Modulation::valueOf(ControlInput input) const {
    if (input.kind == ControlInput::Kind::midiController) {
        return note ? note->controller(input.id) : 0;
    }
    if (!note) {
        return std::nullopt;
    }
    return input.kind == ControlInput::Kind::midiKey ? note->key : note->velocity;
}

std::optional<SignalIndex> Modulators::signalOf(ShortId id, Modulation& voice) {
    const auto modulator = stage_.score.modulators.find(id);
    if (modulator == stage_.score.modulators.end()) {
        return std::nullopt;
    }
    const auto* lfo = std::get_if<Lfo>(&modulator->second.body);
    const auto [entry, isNew] =
        (lfo != nullptr && lfo->global ? global_ : voice.signalByModulator).try_emplace(id);
    if (isNew && lfo != nullptr) {
        entry->second = start(id, *lfo, voice);
    } else if (isNew) {
        entry->second =
            voice.envelopes.emplace_back(start(id, std::get<Envelope>(modulator->second.body)))
                .signal;
    }
    return entry->second;
}

SignalIndex Modulators::start(ShortId id, const Lfo& lfo, const Modulation& voice) {
    const auto draw = [&](const auto& range) { return stage_.draw(range, id, Draw::modulation); };
    const auto follow = [&](const std::optional<Setting::Rtpc>& rtpc, const auto& slider) {
        const std::optional<int> input = rtpc ? voice.valueOf(rtpc->input) : std::nullopt;
        return rtpc && input ? rtpc->curve.at(*input) : draw(slider);
    };
    return signals_.add(
        {.oscillator = Oscillator{
             .wave = lfo.wave,
             .start = stage_.now,
             .cyclesPerFrame = follow(lfo.hertzByMidi, lfo.hertz) / stage_.options.rate.hertz,
             .startPhaseCycles = draw(lfo.phaseDegrees) / 360,
             .depth = std::clamp(follow(lfo.depthByMidi, lfo.depthPercent) / 100, 0.0, 1.0),
             .pulseWidth = lfo.pulseWidthPercent / 100,
             .smoothing = lfo.smoothingPercent / 100,
             .attack = stage_.frames(draw(lfo.attack)),
             .seed = stage_.stream(id, Draw::pick).next()}});
}

RunningEnvelope Modulators::start(ShortId id, const Envelope& envelope) {
    const auto draw = [&](const Randomized<Milliseconds>& range) {
        return std::max(stage_.frames(stage_.draw(range, id, Draw::modulation)), Frames{});
    };
    const Frames attack = draw(envelope.attack);
    const Frames decay = draw(envelope.decay);
    const double sustain = envelope.sustainPercent / 100;
    RunningEnvelope running{.release = draw(envelope.release),
                            .stopsPlayback = envelope.stopsPlayback};
    Signal signal{.moves = {{stage_.now, attack, 0, 1, attackShapeOf(envelope.attackCurvePercent)},
                            {stage_.now + attack, decay, 1, sustain}}};
    if (envelope.sustainTime) {
        running.releaseAt =
            stage_.now + attack + decay + std::max(stage_.frames(*envelope.sustainTime), Frames{});
        signal.moves.push_back({running.releaseAt, running.release, sustain, 0});
    }
    running.signal = signals_.add(std::move(signal));
    return running;
}

} // namespace segue
