#include "readers/project/object_readers.hpp"

#include <fmt/format.h>

#include <array>

namespace segue::project {
namespace {

/// Wwise 2025.1 went from three bands to eight, and changed what an omitted value means.
std::vector<PluginParameter> equalizerParameters(const Fields& fields) {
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
    std::vector<PluginParameter> parameters{{"NumBands", 3}, {"OutputLevel", 0}};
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

void readParameters(const Fields& fields, const StockPlugin& plugin, Effect& effect) {
    const auto parameters =
        plugin.effect == EffectType::parametricEq ? equalizerParameters(fields) : plugin.parameters;
    auto moving = readMovingProperties(fields);
    for (const auto& [name, fallback, exclusive] : parameters) {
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

const StockPlugin& pluginOf(pugi::xml_node element) {
    const bool isStock = element.attribute("CompanyID").as_int() == 0;
    return stockPlugin(isStock ? element.attribute("PluginID").as_uint() : 0);
}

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
    const StockPlugin& plugin = pluginOf(element);
    Effect effect{.identity = pluginIdentity(element, id, reading),
                  .type = plugin.effect,
                  .plugin = std::string(attributeOf(element, "PluginName"))};
    if (effect.plugin.empty()) {
        effect.plugin = fmt::format("plug-in {}", attributeOf(element, "PluginID"));
    }
    if (effect.type != EffectType::other) {
        readParameters(Fields(element, reading), plugin, effect);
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
    Modulator result{.identity = pluginIdentity(modulator, id, reading)};
    if (tag == "ModulatorLfo") {
        result.body = readLfo(fields);
    } else {
        result.body = readEnvelope(fields);
    }
    auto* lfo = std::get_if<Lfo>(&result.body);
    for (const auto& [property, rtpc] : rtpcsOf(fields)) {
        const auto input = midiInputOf(attributeOf(rtpc.reference("ControlInput"), "ID"));
        if (lfo != nullptr && input && (property == "LfoDepth" || property == "LfoFrequency")) {
            (property == "LfoDepth" ? lfo->depthByMidi : lfo->hertzByMidi) = {*input,
                                                                              curveOf(rtpc)};
        } else {
            reading.leaveOut(
                fmt::format("an RTPC on modulator \"{}\"", attributeOf(modulator, "Name")));
        }
    }
    reading.score.modulators.try_emplace(id, std::move(result));
    return id;
}

} // namespace segue::project
