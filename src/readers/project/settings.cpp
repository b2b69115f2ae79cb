#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace segue::project {
namespace {

std::optional<Property> propertyNamed(std::string_view name) {
    using enum Property;
    static constexpr auto names = std::to_array<std::pair<std::string_view, Property>>({
        {"Volume", volume},
        {"Pitch", pitch},
        {"Lowpass", lowpass},
        {"Highpass", highpass},
        {"MakeUpGain", makeUpGain},
        {"BusVolume", busVolume},
        {"OutputBusVolume", outputBusVolume},
        {"OutputBusLowpass", outputBusLowpass},
        {"OutputBusHighpass", outputBusHighpass},
        {"PlaybackSpeed", playbackSpeed},
        {"InitialDelay", initialDelay},
        {"PanX", panLeftRight},
        {"PanY", panFrontRear},
        {"UserAuxSendVolume0", auxSendVolume0},
        {"UserAuxSendVolume1", auxSendVolume1},
        {"UserAuxSendVolume2", auxSendVolume2},
        {"UserAuxSendVolume3", auxSendVolume3},
        {"MidiTransposition", midiTransposition},
        {"PlayMechanismSpecialTransitionsValue", transitionTime},
        {"MaxSoundPerInstance", voiceLimit},
        {"BypassEffect0", bypassEffect0},
        {"BypassEffect1", bypassEffect1},
        {"BypassEffect2", bypassEffect2},
        {"BypassEffect3", bypassEffect3},
        {"BypassEffect", bypassAllEffects},
    });
    for (const auto& [spelling, property] : names) {
        if (spelling == name) {
            return property;
        }
    }
    // An EffectSlot has only this one. Its owner moves it to the slot's number.
    return name == "Bypass" ? std::optional(bypassEffect0) : std::nullopt;
}

/// The others have a field of their own in the Score, and a Setting only for what moves them.
bool keepsSliderHere(Property property) {
    return property != Property::midiTransposition && property != Property::transitionTime &&
           property != Property::voiceLimit;
}

/// These matter only to a game that places emitters and feeds environments, or to a centre speaker.
bool isInaudibleOffline(std::string_view name) {
    constexpr std::array<std::string_view, 9> prefixes{
        "GameAuxSend", "Reflections", "Attenuation",      "EnableAttenuation",
        "Hdr",         "Priority",    "CenterPercentage", "SpeakerPanning3D",
        "PanZ"};
    return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

/// These change the sound whenever they are not 0, and the Score has no place for them.
bool isUnrenderedSlider(std::string_view name) {
    return name.starts_with("UserAuxSendLPF") || name.starts_with("UserAuxSendHPF") ||
           name == "OutputBusDualshelf";
}

void addRtpc(NamedSettings& moving, std::string_view property, const Fields& rtpc) {
    if (isInaudibleOffline(property)) {
        return;
    }
    auto curve = curveOf(rtpc);
    const auto input = readControlInput(rtpc.reference("ControlInput"), rtpc.reading);
    if (!input || curve.points.empty()) {
        return;
    }
    if (property.starts_with("Bypass")) {
        for (auto& point : curve.points) {
            point.shape = CurveShape::constant;
        }
    }
    moving[std::string(property)].rtpcs.push_back({*input, std::move(curve)});
}

void addStateOffsets(NamedSettings& moving, pugi::xml_node entry, Reading& reading) {
    const Object* state = reading.find(entry.child("StateRef"));
    if (state == nullptr) {
        return;
    }
    const ShortId group = groupRefOf(*state).id;
    const auto inner = entry.child("CustomState");
    const Fields offsets(inner ? inner : entry.child("State"), reading);
    for (const auto& [name, element] : offsets.properties()) {
        const double neutral = name == "PlaybackSpeed" ? 1 : 0;
        const double offset = offsets.number(name, neutral);
        if (offset == neutral || isInaudibleOffline(name)) {
            continue;
        }
        auto& states = moving[std::string(name)].states;
        auto known = std::ranges::find(states, group, &Setting::StateOffsets::group);
        if (known == states.end()) {
            known = states.insert(known, {.group = group});
        }
        known->byState[state->id] = offset;
    }
}

} // namespace

/// MIDI inputs are built into Wwise, under consecutive GUIDs that no work unit defines.
std::optional<ControlInput> midiInputOf(std::string_view guid) {
    constexpr ShortId firstController = 0xB618CBBD;
    constexpr ShortId velocity = 128;
    constexpr ShortId key = 130;
    if (guid.size() != 38 || !equalsIgnoringCase(guid.substr(9), "-04FA-4149-A36B-37B8A1F2B642}")) {
        return std::nullopt;
    }
    ShortId number = 0;
    std::from_chars(&guid[1], &guid[9], number, 16);
    number -= firstController;
    if (number == velocity || number == key) {
        return ControlInput{number == key ? ControlInput::Kind::midiKey
                                          : ControlInput::Kind::midiVelocity};
    }
    return number < velocity
               ? std::optional(ControlInput{ControlInput::Kind::midiController, number})
               : std::nullopt;
}

Curve curveOf(const Fields& rtpc) {
    return readCurve(rtpc.reference("Curve", rtpc.element.child("Curve")), rtpc.reading);
}

std::vector<std::pair<std::string_view, Fields>> rtpcsOf(const Fields& fields) {
    std::vector<std::pair<std::string_view, Fields>> rtpcs;
    for (const auto& [name, element] : fields.properties()) {
        for (const auto rtpc : element.child("RTPCList")) {
            const auto platform = attributeOf(rtpc, "Platform");
            if (platform.empty() || platform == fields.reading.project.platform) {
                rtpcs.emplace_back(name, Fields(rtpc, fields.reading));
            }
        }
    }
    for (const auto element : fields.list("RTPC")) {
        const Fields rtpc(element, fields.reading);
        // An RTPC's property is written out unless it is still to be chosen.
        if (const auto property = rtpc.text("PropertyName"); !property.empty()) {
            rtpcs.emplace_back(property, rtpc);
        }
    }
    return rtpcs;
}

std::optional<ControlInput> readControlInput(pugi::xml_node reference, Reading& reading) {
    using enum ControlInput::Kind;
    if (!reference) {
        return std::nullopt;
    }
    if (const auto midi = midiInputOf(attributeOf(reference, "ID"))) {
        return midi;
    }
    const Object* shared = isCustom(reference) ? nullptr : reading.find(reference);
    if (shared != nullptr && shared->kind == Kind::gameParameter) {
        return ControlInput{gameParameter, shared->id};
    }
    const auto element = shared != nullptr ? shared->element : reference;
    if (!std::string_view(element.name()).starts_with("Modulator")) {
        reading.leaveOut(fmt::format("an RTPC on \"{}\"", attributeOf(reference, "Name")));
        return std::nullopt;
    }
    const ShortId id =
        readModulator(element, shared != nullptr ? shared->id : shortIdOf(element), reading);
    return id != 0 ? std::optional(ControlInput{modulator, id}) : std::nullopt;
}

NamedSettings readMovingProperties(const Fields& fields) {
    NamedSettings moving;
    for (const auto& [property, rtpc] : rtpcsOf(fields)) {
        addRtpc(moving, property, rtpc);
    }
    for (const auto entry : fields.stateInfo.child("CustomStateList")) {
        addStateOffsets(moving, entry, fields.reading);
    }
    return moving;
}

Settings readSettings(const Fields& fields) {
    const auto neutralOf = [](Property property) {
        return property == Property::playbackSpeed ? 1.0 : 0.0;
    };
    Settings settings;
    for (auto& [name, setting] : readMovingProperties(fields)) {
        if (const auto property = propertyNamed(name)) {
            setting.slider.value = neutralOf(*property);
            settings[*property] = std::move(setting);
        } else {
            fields.reading.leaveOut(
                fmt::format("{} on {}", setting.rtpcs.empty() ? "a state" : "an RTPC", name));
        }
    }
    for (const auto& [name, element] : fields.properties()) {
        if (const auto property = propertyNamed(name); property && keepsSliderHere(*property)) {
            const auto slider = fields.randomized(name, neutralOf(*property));
            if (slider.value != neutralOf(*property) || slider.minOffset != 0 ||
                slider.maxOffset != 0) {
                settings[*property].slider = slider;
            }
        } else if (isUnrenderedSlider(name) && fields.number(name) != 0) {
            fields.reading.leaveOut(std::string(name));
        }
    }
    return settings;
}

std::map<ShortId, SyncPoint> readStateSyncs(const Fields& fields) {
    std::map<ShortId, SyncPoint> syncs;
    for (const auto info : fields.stateInfo.child("StateGroupList")) {
        Reading& reading = fields.reading;
        const double older = reading.number(attributeOf(info, "MusicSyncType"), "MusicSyncType", 0);
        const auto sync =
            Fields(info.child("StateGroupInfo"), reading)
                .choice("MusicSyncType",
                        static_cast<SyncPoint>(std::clamp(static_cast<int>(older), 0, 7)),
                        SyncPoint::exitCue);
        const Object* group = reading.find(info.child("StateGroupRef"));
        if (group != nullptr && sync != SyncPoint::immediate) {
            syncs[group->id] = sync;
        }
    }
    return syncs;
}

} // namespace segue::project
