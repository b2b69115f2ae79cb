#include "check/diff/facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace segue::diff {
namespace {

struct PropertyWords {
    std::string_view name;
    std::string_view unit;
};

PropertyWords wordsFor(Property property) {
    switch (property) {
    case Property::volume:
        return {"volume", "dB"};
    case Property::makeUpGain:
        return {"make-up gain", "dB"};
    case Property::pitch:
        return {"pitch", "cents"};
    case Property::lowpass:
        return {"low-pass", "%"};
    case Property::highpass:
        return {"high-pass", "%"};
    case Property::busVolume:
        return {"bus volume", "dB"};
    case Property::outputBusVolume:
        return {"output bus volume", "dB"};
    case Property::outputBusLowpass:
    case Property::outputBusHighpass:
        return {"output bus filter"};
    case Property::playbackSpeed:
        return {"playback speed"};
    case Property::initialDelay:
        return {"initial delay", "s"};
    case Property::panLeftRight:
    case Property::panFrontRear:
        return {"panning"};
    default:
        break;
    }
    if (property >= Property::auxSendVolume0 && property <= Property::auxSendVolume3) {
        return {"send volume"};
    }
    const bool bypasses =
        property >= Property::bypassEffect0 && property <= Property::bypassAllEffects;
    return {bypasses ? "effect bypass" : "playback settings"};
}

void addModulator(const std::string& name, const Modulator& modulator, FactWriter& out) {
    if (const auto* lfo = std::get_if<Lfo>(&modulator.body)) {
        out.add(name, lfo->wave, lfo->hertz, lfo->depthPercent, lfo->phaseDegrees, lfo->attack,
                lfo->pulseWidthPercent, lfo->smoothingPercent, lfo->global);
        for (const auto& rtpc : {lfo->hertzByMidi, lfo->depthByMidi}) {
            if (rtpc) {
                out.add(name + " RTPC", rtpc->input.kind, rtpc->input.id, rtpc->curve);
            }
        }
        return;
    }
    const auto& envelope = std::get<Envelope>(modulator.body);
    out.add(name, envelope.attack, envelope.attackCurvePercent, envelope.decay,
            envelope.sustainPercent, envelope.sustainTime.value_or(Milliseconds{-1000}),
            envelope.release, envelope.stopsPlayback);
}

/// All but the slider.
void addMovement(const Score& score, const std::string& name, Setting setting, FactWriter& out) {
    if (setting.slider.minOffset != 0 || setting.slider.maxOffset != 0) {
        out.add(name + " randomiser", setting.slider.minOffset, setting.slider.maxOffset);
    }
    std::ranges::stable_sort(setting.rtpcs, {}, [](const auto& rtpc) { return rtpc.input.id; });
    for (const auto& [input, curve] : setting.rtpcs) {
        out.add(name + " RTPC", input.kind, input.id, curve);
        if (input.kind == ControlInput::Kind::modulator && score.modulators.contains(input.id)) {
            addModulator(name + " modulator", score.modulators.at(input.id), out);
        }
    }
    std::ranges::sort(setting.states, {}, &Setting::StateOffsets::group);
    for (const auto& [group, offsets] : setting.states) {
        for (const auto& [state, offset] : offsets) {
            if (offset != 0) {
                out.add(name + " by state", group, state, offset);
            }
        }
    }
}

void addEffects(const Score& score, const std::vector<ShortId>& slots, FactWriter& out) {
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        const auto found = score.effects.find(slots[slot]);
        if (found == score.effects.end()) {
            continue;
        }
        const auto name = fmt::format("effect {}", slot + 1);
        out.add(name, found->second.type, found->second.meterOutput);
        for (const auto& [parameter, setting] : found->second.parameters) {
            const auto full = fmt::format("{} {}", name, parameter);
            out.add(full, setting.slider.value);
            addMovement(score, full, setting, out);
        }
    }
}

void addSends(const std::vector<ShortId>& sends, FactWriter& out) {
    for (std::size_t slot = 0; slot < sends.size(); ++slot) {
        if (sends[slot] != 0) {
            out.add("aux sends", slot, sends[slot]);
        }
    }
}

void addMixable(const Score& score, const Mixable& object, FactWriter& out) {
    out.add("parent", object.parent);
    addSettingFacts(score, "", object.settings, out);
    for (const auto& [group, sync] : object.stateSyncs) {
        if (sync != SyncPoint::immediate) {
            out.add("state sync points", group, sync);
        }
    }
    if (const PlaybackLimit& limit = object.limit; limit.voices > 0) {
        out.add("playback limit", limit.voices, limit.discardNewest, limit.useVirtualVoice,
                limit.ignoreParent);
    }
}

/// What a node inherits is told once, at the node that it comes from.
void addOwnBlocks(const Score& score, const Node& node, FactWriter& out) {
    const auto owns = [&](const auto& block) { return block.owner == node.identity.id; };
    if (owns(node.outputBus)) {
        out.add("output bus", node.outputBus.value);
    }
    if (owns(node.effects)) {
        addEffects(score, node.effects.value, out);
    }
    if (owns(node.auxSends)) {
        addSends(node.auxSends.value, out);
    }
    if (owns(node.positioning) && node.positioning.value.balanceFade) {
        out.add("speaker panning", true);
    }
    if (const auto& loudness = node.normalization.value;
        owns(node.normalization) && loudness.enabled) {
        out.add("loudness normalisation", loudness.measure, loudness.target.value);
    }
    if (owns(node.priority) && node.priority.value != 50) {
        out.add("priority", node.priority.value);
    }
    if (const Clock& clock = node.clock.value; owns(node.clock) && node.isMusic()) {
        out.measure("tempo", clock.tempo, "bpm");
        out.add("time signature", clock.beatsPerBar, clock.beatValue);
        out.add("grid", clock.gridPeriod, clock.gridOffset);
    }
    if (owns(node.midiTarget) && node.midiTarget.value != 0) {
        out.add("MIDI target", node.midiTarget.value, node.midiTempoSource.value);
    }
    if (owns(node.midiNoteTracking) && node.midiNoteTracking.value.enabled) {
        out.add("MIDI root note", node.midiNoteTracking.value.rootNote);
    }
    const MidiResponse& midi = node.midi;
    out.add("MIDI response", midi.minKey, midi.maxKey, midi.minVelocity, midi.maxVelocity,
            midi.channels, midi.transposition, midi.velocityOffset, midi.breakOnNoteOff,
            owns(node.midiEvents) && node.midiEvents.value.playOnNoteOff);
}

bool sameNumbers(const Fact& a, const Fact& b) {
    return std::ranges::equal(a.numbers, b.numbers,
                              [&](double x, double y) { return std::abs(x - y) <= a.tolerance; });
}

} // namespace

std::vector<ShortId> ascending(std::vector<ShortId> ids) {
    std::ranges::sort(ids);
    return ids;
}

void FactWriter::append(std::vector<double>& numbers, const MusicFade& fade) {
    append(numbers, FadeShape{fade.length, fade.shape});
    append(numbers, fade.offset);
}

void FactWriter::append(std::vector<double>& numbers, const FadeShape& fade) {
    append(numbers, fade.length);
    append(numbers, fade.length.count > 0 ? fade.shape : CurveShape::linear);
}

void FactWriter::append(std::vector<double>& numbers, const Curve& curve) {
    // In the domains in which banks round them.
    const auto stored = [&](double y) {
        return curve.scaling == CurveScaling::decibels    ? decibelsToScaled(y)
               : curve.scaling == CurveScaling::frequency ? std::log10(std::max(y, 1e-10))
                                                          : y;
    };
    for (const CurvePoint& point : curve.points) {
        const bool isLast = &point == &curve.points.back();
        numbers.insert(numbers.end(), {point.x, stored(point.y)});
        append(numbers, isLast || point.y == (&point + 1)->y ? CurveShape::linear : point.shape);
    }
}

void addSettingFacts(const Score& score, const std::string& prefix, const Settings& settings,
                     FactWriter& out) {
    for (const auto& [property, setting] : settings) {
        const auto [word, unit] = wordsFor(property);
        const auto name = prefix + std::string(word);
        if (setting.slider.value != (property == Property::playbackSpeed ? 1 : 0)) {
            unit.empty() ? out.add(name, property, setting.slider.value)
                         : out.measure(name, setting.slider.value, unit);
        }
        addMovement(score, name, setting, out);
    }
}

Facts factsOf(const Score& score, const Node& node) {
    Facts facts;
    FactWriter out(true, facts);
    addMixable(score, node, out);
    addOwnBlocks(score, node, out);
    if (node.effects.owner != node.identity.id) {
        // Left over from when it had effects of its own; the owner's bypass is the one heard.
        std::erase_if(facts,
                      [](const auto& fact) { return fact.first.starts_with("effect bypass"); });
    }
    addBodyFacts(score, node, facts);
    return facts;
}

Facts factsOf(const Score& score, const Bus& bus) {
    Facts facts;
    FactWriter out(true, facts);
    addMixable(score, bus, out);
    addEffects(score, bus.effects, out);
    addSends(bus.auxSends, out);
    // It is heard on the bus that is ducked.
    for (const auto& [id, ducker] : score.busses) {
        for (const Ducking& duck : ducker.ducks) {
            if (duck.bus == bus.identity.id) {
                out.add("ducking", id, duck.volume.value, duck.fadeOut, duck.fadeIn, duck.shape,
                        duck.target, ducker.duckRecovery, bus.maxDuck.value);
            }
        }
    }
    return facts;
}

Facts factsOf(const Score& score, const Event& event) {
    Facts facts;
    FactWriter out(false, facts);
    out.add("limits", event.instanceLimit, event.cooldown);
    int number = 0;
    for (const Action& action : event.actions) {
        // Banks keep the Play of an object that is excluded.
        if (action.type == Action::Type::unsupported ||
            (action.type == Action::Type::play && score.node(action.target) == nullptr)) {
            continue;
        }
        const auto name = fmt::format("action {}", ++number);
        out.add(name, action.type, action.target, ascending(action.exceptions), action.probability,
                action.group.id, action.property, action.value, action.relative,
                action.bypassRamping, action.isMasterResume);
        out.add(name + " delay", action.delay);
        out.add(name + " fade", action.fade, FadeShape{action.fade.value, action.fadeShape});
    }
    return facts;
}

Facts factsOf(const Score& /*score*/, const Group& group) {
    Facts facts;
    FactWriter out(false, facts);
    out.measure("transition time", group.defaultTransition.seconds(), "s");
    auto transitions = group.transitions;
    std::ranges::sort(transitions, {}, [](const auto& one) { return std::pair(one.from, one.to); });
    for (const auto& [from, to, time] : transitions) {
        out.add("custom transition times", from, to, time);
    }
    for (const auto& [from, value] : group.steps) {
        out.add("game parameter ranges", group.drivenBy, from, value);
    }
    out.add("starting value", group.initialValue);
    return facts;
}

Facts factsOf(const Score& /*score*/, const GameParameter& parameter) {
    Facts facts;
    FactWriter out(false, facts);
    out.add("default", parameter.initial);
    if (parameter.ramping != GameParameter::Ramping::none) {
        out.add("interpolation", parameter.ramping, parameter.rampUp, parameter.rampDown);
    }
    return facts;
}

FactChanges compare(const Facts& before, const Facts& after) {
    FactChanges changes;
    const auto note = [&](const std::string& name, const Fact& fact) {
        const auto shown = [&](const Facts& facts) {
            return facts.contains(name) ? facts.at(name).numbers.front() : 0;
        };
        const auto* verb = !before.contains(name)  ? " added"
                           : !after.contains(name) ? " removed"
                                                   : "";
        changes.aspects.push_back(fact.unit.empty()
                                      ? name + verb
                                      : fmt::format("{} from {:.9g} to {:.9g} {}", name,
                                                    shown(before), shown(after), fact.unit));
        changes.flowsDown |= fact.flowsDown;
    };
    for (const auto& [name, fact] : before) {
        if (!after.contains(name) || !sameNumbers(fact, after.at(name))) {
            note(name, fact);
        }
    }
    for (const auto& [name, fact] : after) {
        if (!before.contains(name)) {
            note(name, fact);
        }
    }
    return changes;
}

} // namespace segue::diff
