#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

#include <fmt/format.h>

#include <array>

namespace segue::project {
namespace {

constexpr std::size_t slotsWithBypass = 4;

void dropTrailingEmptySlots(std::vector<ShortId>& slots) {
    while (!slots.empty() && slots.back() == 0) {
        slots.pop_back();
    }
}

/// From 2023.1, each effect sits in an EffectSlot that has its own bypass.
ShortId readEffectSlot(const Fields& slot, std::size_t position, Settings& settings) {
    auto own = readSettings(slot);
    if (const auto bypass = own.find(Property::bypassEffect0); bypass != own.end()) {
        if (position < slotsWithBypass) {
            const auto first = static_cast<std::size_t>(Property::bypassEffect0);
            settings[static_cast<Property>(first + position)] = std::move(bypass->second);
        } else if (!bypass->second.rtpcs.empty() || !bypass->second.states.empty()) {
            slot.reading.leaveOut(fmt::format("the moving bypass of effect {}", position + 1));
        }
    }
    const bool off = position >= slotsWithBypass && slot.flag("Bypass");
    return off ? 0 : readEffect(slot.reference("Effect"), slot.reading);
}

std::vector<ShortId> readEffects(const Fields& fields, Settings& settings) {
    std::vector<ShortId> effects;
    for (const auto slot : fields.list("Effects")) {
        effects.push_back(readEffectSlot(Fields(slot, fields.reading), effects.size(), settings));
    }
    if (effects.empty()) {
        for (const auto* name : {"Effect0", "Effect1", "Effect2", "Effect3"}) {
            effects.push_back(readEffect(fields.reference(name), fields.reading));
        }
    }
    dropTrailingEmptySlots(effects);
    return effects;
}

std::vector<ShortId> readAuxSends(const Fields& fields) {
    std::vector<ShortId> sends;
    for (const auto* name : {"UserAuxSend0", "UserAuxSend1", "UserAuxSend2", "UserAuxSend3"}) {
        sends.push_back(fields.reading.idOf(fields.reference(name), Kind::bus));
    }
    dropTrailingEmptySlots(sends);
    return sends;
}

Positioning readPositioning(const Fields& fields, bool routedByDefault, Settings& settings) {
    const int panning = fields.choiceIndex("SpeakerPanning", 0, 2);
    // PositioningType and EnablePanner are the spellings before 2018.1.
    const bool was3d = fields.integer("PositioningType") == 1;
    const Positioning positioning{
        .balanceFade = panning == 1 || (!was3d && fields.flag("EnablePanner")),
        .spatialized = was3d || (fields.flag("ListenerRelativeRouting", routedByDefault) &&
                                 fields.integer("3DSpatialization") != 0)};
    if (panning == 2) {
        fields.reading.leaveOut("3D positioning by the steering panner");
    }
    if (positioning.balanceFade) {
        settings.merge(readSettings(
            Fields(fields.element.child("PositioningInfo").child("Panner"), fields.reading)));
    }
    return positioning;
}

void readMixable(const Fields& fields, Mixable& mixable) {
    mixable.settings = readSettings(fields);
    mixable.stateSyncs = readStateSyncs(fields);
    mixable.limit.ignoreParent = fields.flag("IgnoreParentMaxSoundInstance");
    if (fields.flag("UseMaxSoundPerInstance")) {
        mixable.limit.voices = std::max(0, fields.integer("MaxSoundPerInstance", 50));
        mixable.limit.discardNewest = fields.flag("MaxReachedBehavior");
        mixable.limit.useVirtualVoice = fields.flag("OverLimitBehavior");
    }
}

bool removesDcOffset(const Fields& fields) {
    pugi::xml_node conversion = fields.reference("Conversion");
    if (conversion && !isCustom(conversion)) {
        // Where the settings are not there, nothing else is lost, so that is no missing work unit.
        const Object* shared = fields.reading.index.find(keyOf(attributeOf(conversion, "ID")));
        conversion = shared != nullptr && shared->kind == Kind::conversion ? shared->element
                                                                           : pugi::xml_node();
    }
    return Fields(conversion, fields.reading)
        .flag("RemoveDCOffset", fields.reading.project.removesDcOffset);
}

MidiResponse readMidiResponse(const Fields& fields) {
    const auto within = [&](std::string_view name, int fallback, int least) {
        return std::clamp(fields.integer(name, fallback), least, 127);
    };
    return {.minKey = within("MidiKeyFilterMin", 0, 0),
            .maxKey = within("MidiKeyFilterMax", 127, 0),
            .minVelocity = within("MidiVelocityFilterMin", 0, 0),
            .maxVelocity = within("MidiVelocityFilterMax", 127, 0),
            .channels = static_cast<unsigned>(fields.integer("MidiChannelFilter", 0xFFFF)),
            .transposition = within("MidiTransposition", 0, -127),
            .velocityOffset = within("MidiVelocityOffset", 0, -127),
            .breakOnNoteOff = fields.flag("MidiBreakOnNoteOff")};
}

Ducking readDucking(pugi::xml_node item, Reading& reading) {
    const auto parameters = item.child("DuckingParam");
    const bool onBus = textOf(parameters.child("TargetProp")) == "BusVolume";
    return {.bus = reading.idOf(item.child("BusRef"), Kind::bus),
            .volume = {reading.number(parameters, "Volume", -6)},
            .fadeOut = fromSeconds(reading.number(parameters, "FadeOutTime", 1)),
            .fadeIn = fromSeconds(reading.number(parameters, "FadeInTime", 1)),
            .shape = shapeNamed(textOf(parameters.child("FadeCurve"))),
            .target = onBus ? Property::busVolume : Property::volume};
}

} // namespace

void readNodeMix(const Fields& fields, Node& node) {
    readMixable(fields, node);
    node.midi = readMidiResponse(fields);

    // A node keeps stale values for the blocks that it inherits, so those are not even read.
    const auto own = [&](auto& block, std::string_view gate, auto read) {
        if (node.parent == 0 || fields.flag(gate)) {
            block.value = read();
            block.owner = node.identity.id;
        }
    };
    Reading& reading = fields.reading;
    own(node.outputBus, "OverrideOutput",
        [&] { return reading.idOf(fields.reference("OutputBus"), Kind::bus); });
    own(node.effects, "OverrideEffect", [&] { return readEffects(fields, node.settings); });
    own(node.auxSends, "OverrideUserAuxSends", [&] { return readAuxSends(fields); });
    own(node.positioning, "OverridePositioning",
        [&] { return readPositioning(fields, true, node.settings); });
    own(node.normalization, "OverrideAnalysis", [&] {
        return Normalization{.enabled = fields.flag("EnableLoudnessNormalization"),
                             .measure = fields.choice("LoudnessNormalizationType",
                                                      LoudnessMeasure::integrated,
                                                      LoudnessMeasure::momentaryMax),
                             .target = {fields.number("LoudnessNormalizationTarget", -23)}};
    });
    own(node.removesDcOffset, "OverrideConversion", [&] { return removesDcOffset(fields); });
    own(node.priority, "OverridePriority", [&] { return fields.number("Priority", 50); });
    own(node.clock, "OverrideClockSettings", [&] { return readClock(fields); });
    // A tempo that was typed in vain is worth telling of.
    const bool isTyped = fields.property("Tempo") || fields.property("TimeSignatureUpper");
    node.ownClock = node.clock.owner == 0 && isTyped ? readClock(fields) : node.clock.value;
    own(node.midiTarget, "OverrideMidiTarget",
        [&] { return reading.nodeId(fields.reference("MidiTarget")); });
    own(node.midiTempoSource, "OverrideMidiTempo", [&] {
        return fields.choice("MidiTempoSource", MidiTempoSource::hierarchy, MidiTempoSource::file);
    });
    own(node.midiNoteTracking, "OverrideMidiNoteTracking", [&] {
        return MidiNoteTracking{fields.flag("EnableMidiNoteTracking"),
                                std::clamp(fields.integer("MidiTrackingRootNote", 60), 0, 127)};
    });
    own(node.midiEvents, "OverrideMidiEventsBehavior",
        [&] { return MidiEvents{fields.integer("MidiPlayOnNoteType", 1) == 2}; });
}

void readBusMix(const Fields& fields, Bus& bus) {
    readMixable(fields, bus);
    bus.effects = readEffects(fields, bus.settings);
    bus.auxSends = readAuxSends(fields);
    bus.positioning = readPositioning(fields, false, bus.settings);
    bus.duckRecovery = fields.seconds("RecoveryTime", 1);
    bus.maxDuck = {fields.number("MaxDuckVolume", -96)};
    for (const auto item : fields.element.child("DuckingList")) {
        if (const auto duck = readDucking(item, fields.reading); duck.bus != 0) {
            bus.ducks.push_back(duck);
        }
    }
    if (fields.flag("HdrEnable")) {
        fields.reading.leaveOut("HDR");
    }
    // The low byte is the number of channels. More than two still end as stereo.
    if ((fields.integer("BusChannelConfig") & 0xFF) == 1) {
        fields.reading.leaveOut("a mono bus configuration");
    }
}

} // namespace segue::project
