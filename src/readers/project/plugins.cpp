#include "readers/project/object_readers.hpp"

#include <fmt/format.h>

#include <array>

namespace segue::project {
namespace {

struct Parameter {
    std::string name;
    double fallback = 0;
    /// An RTPC on it replaces the slider instead of adding to it.
    bool exclusive = false;
};

EffectType effectTypeOf(pugi::xml_node effect) {
    if (effect.attribute("CompanyID").as_int() != 0) {
        return EffectType::other;
    }
    switch (effect.attribute("PluginID").as_int()) {
    case 105:
        return EffectType::parametricEq;
    case 106:
        return EffectType::delay;
    case 108:
        return EffectType::compressor;
    case 109:
        return EffectType::expander;
    case 110:
        return EffectType::peakLimiter;
    case 129:
        return EffectType::meter;
    case 135:
        return EffectType::stereoDelay;
    case 139:
        return EffectType::gain;
    default:
        return EffectType::other;
    }
}

/// Wwise 2025.1 went from three bands to eight, and changed what an omitted value means.
std::vector<Parameter> equalizerParameters(const Fields& fields) {
    struct Band {
        double type;
        double hertz;
        double on;
    };
    constexpr std::array<Band, 3> older{{{4, 120, 1}, {6, 1000, 1}, {5, 12000, 1}}};
    constexpr std::array<Band, 8> newer{{{4, 60, 1},
                                         {6, 90, 1},
                                         {6, 300, 0},
                                         {6, 600, 0},
                                         {6, 900, 0},
                                         {6, 3000, 0},
                                         {6, 6000, 0},
                                         {6, 9000, 0}}};
    const bool isNewer =
        fields.element.root().first_child().attribute("SchemaVersion").as_int() >= schema2025;
    const int count = isNewer ? std::clamp(fields.integer("NumBands", 3), 1, 8) : 3;
    std::vector<Parameter> parameters{{"NumBands", 3}, {"OutputLevel", 0}};
    for (int number = 1; number <= count; ++number) {
        const auto at = static_cast<std::size_t>(number - 1);
        const Band band = isNewer ? newer.at(at) : older.at(at);
        const auto name = [&](const char* stem) { return fmt::format("{}Band{}", stem, number); };
        parameters.insert(parameters.end(), {{name("OnOff"), band.on, true},
                                             {name("FilterType"), band.type, true},
                                             {name("Frequency"), band.hertz, true},
                                             {name("Gain"), 0, !isNewer},
                                             {name("QFactor"), 1, true}});
        const bool on = fields.flag(name("OnOff"), band.on != 0);
        if (on && fields.flag(name("DynamicsEnable"))) {
            fields.reading.leaveOut("the dynamics of a Parametric EQ band");
        }
        if (isNewer) {
            parameters.push_back({name("RolloffRate"), 12});
        }
    }
    return parameters;
}

std::vector<Parameter> parametersOf(EffectType type, const Fields& fields) {
    switch (type) {
    case EffectType::gain:
        return {{"FullBandGain", 0}, {"LFEGain", 0}};
    case EffectType::peakLimiter:
        return {{"Threshold", 0},           {"Ratio", 10, true}, {"LookAhead", 0.01},
                {"ReleaseTime", 0.1, true}, {"OutputGain", 0},   {"ChannelLink", 1}};
    case EffectType::compressor:
        return {{"Threshold", 0},     {"Ratio", 1.5, true}, {"AttackTime", 0.1},
                {"ReleaseTime", 0.1}, {"OutputGain", 0},    {"ChannelLink", 1}};
    case EffectType::expander:
        return {{"Threshold", -40},    {"Ratio", 3, true}, {"AttackTime", 0.1},
                {"ReleaseTime", 0.01}, {"OutputGain", 0},  {"ChannelLink", 1}};
    case EffectType::parametricEq:
        return equalizerParameters(fields);
    case EffectType::delay:
        return {{"DelayTime", 0.5},
                {"Feedback", 15},
                {"FeedbackEnabled", 1, true},
                {"WetDryMix", 25},
                {"OutputLevel", 0}};
    case EffectType::stereoDelay:
        return {{"LeftInputType", 0},
                {"LeftDelayTime", 0.1},
                {"LeftFeedback", -12},
                {"LeftCrossfeed", -12},
                {"RightInputType", 0},
                {"RightDelayTime", 0.1},
                {"RightFeedback", -12},
                {"RightCrossfeed", -12},
                {"EnableFeedback", 0, true},
                {"EnableCrossFeed", 0, true},
                {"FilterType", 0, true},
                {"FilterFrequency", 1000, true},
                {"FilterGain", 0},
                {"FilterQFactor", 1, true},
                {"DryLevel", 0},
                {"WetLevel", 0},
                {"FrontRearBalance", -100}};
    case EffectType::meter:
        return {{"MeterMode", 0},     {"AttackTime", 0},
                {"ReleaseTime", 0.1}, {"Hold", 0},
                {"Min", -48},         {"Max", 0},
                {"InfiniteHold", 0},  {"ApplyDownstreamVolume", 0}};
    case EffectType::other:
        break;
    }
    return {};
}

void readParameters(const Fields& fields, Effect& effect) {
    auto moving = readMovingProperties(fields);
    for (const auto& [name, fallback, exclusive] : parametersOf(effect.type, fields)) {
        Setting& setting = effect.parameters[name] = std::move(moving[name]);
        if (!exclusive || setting.rtpcs.empty()) {
            setting.slider = fields.randomized(name, fallback);
        }
    }
    if (effect.type == EffectType::meter) {
        effect.meterOutput = fields.reading.idOf(
            fields.reference("GameParameter",
                             fields.element.child("PluginData").child("GameParameter")),
            Kind::gameParameter);
    }
    if (fields.reference("SidechainRef")) {
        fields.reading.leaveOut(fmt::format("the side-chain input of {}", effect.plugin));
    }
}

Identity pluginIdentity(pugi::xml_node element, ShortId id, Reading& reading) {
    const auto name = attributeOf(element, "Name");
    const Object* shared = isCustom(element) ? nullptr : reading.find(element);
    return {.id = id,
            .name = name.empty() ? std::to_string(id) : std::string(name),
            .path = shared != nullptr ? shared->path() : std::string(),
            .guid = std::string(attributeOf(element, "ID")),
            .file = reading.unit.file};
}

Lfo readLfo(const Fields& fields) {
    constexpr int perGameObject = 2;
    return {.wave = fields.choice("LfoWaveform", Lfo::Wave::sine, Lfo::Wave::random),
            .hertz = fields.randomized("LfoFrequency", 1),
            .depthPercent = fields.randomized("LfoDepth", 100),
            .phaseDegrees = fields.randomized("LfoInitialPhase"),
            .attack = fields.randomizedSeconds("LfoAttack"),
            .pulseWidthPercent = fields.number("LfoPWM", 50),
            .smoothingPercent = fields.number("LfoSmoothing"),
            // A render has one game object.
            .global = fields.integer("ModulatorScope", 1) >= perGameObject};
}

Envelope readEnvelope(const Fields& fields) {
    if (fields.integer("EnvelopeTriggerOn", 1) != 1) {
        fields.reading.leaveOut("an envelope that starts on note-off");
    }
    return {.attack = fields.randomizedSeconds("EnvelopeAttackTime", 0.2),
            .attackCurvePercent = fields.number("EnvelopeAttackCurve", 50),
            .decay = fields.randomizedSeconds("EnvelopeDecayTime", 0.2),
            .sustainPercent = fields.number("EnvelopeSustainLevel", 100),
            .sustainTime = fields.flag("EnvelopeAutoRelease")
                               ? std::optional(fields.seconds("EnvelopeSustainTime"))
                               : std::nullopt,
            .release = fields.randomizedSeconds("EnvelopeReleaseTime", 0.5),
            .stopsPlayback = fields.flag("EnvelopeStopPlayback", true)};
}

} // namespace

ShortId readEffect(pugi::xml_node reference, Reading& reading) {
    auto element = reference;
    ShortId id = 0;
    if (isCustom(reference)) {
        id = shortIdOf(element);
    } else if (const Object* shared =
                   reading.resolve(reference, [](Kind kind) { return kind == Kind::effect; })) {
        element = shared->element;
        id = shared->id;
    } else {
        return 0;
    }
    Effect effect{.identity = pluginIdentity(element, id, reading),
                  .type = effectTypeOf(element),
                  .plugin = std::string(attributeOf(element, "PluginName"))};
    if (effect.plugin.empty()) {
        effect.plugin = fmt::format("plug-in {}", attributeOf(element, "PluginID"));
    }
    if (effect.type != EffectType::other) {
        readParameters(Fields(element, reading), effect);
    }
    reading.score.effects.try_emplace(id, std::move(effect));
    return id;
}

ShortId readModulator(pugi::xml_node modulator, ShortId id, Reading& reading) {
    const std::string_view tag = modulator.name();
    if (tag != "ModulatorLfo" && tag != "ModulatorEnvelope") {
        reading.leaveOut("a time modulator");
        return 0;
    }
    const Fields fields(modulator, reading);
    const bool moves = std::ranges::any_of(fields.properties(), [](const Fields::Named& property) {
        return !property.element.child("RTPCList").first_child().empty();
    });
    if (moves || !fields.list("RTPC").empty()) {
        reading.leaveOut(
            fmt::format("an RTPC on modulator \"{}\"", attributeOf(modulator, "Name")));
    }
    Modulator result{.identity = pluginIdentity(modulator, id, reading)};
    if (tag == "ModulatorLfo") {
        result.body = readLfo(fields);
    } else {
        result.body = readEnvelope(fields);
    }
    reading.score.modulators.try_emplace(id, std::move(result));
    return id;
}

} // namespace segue::project
