#include "readers/scene/scene_reader.hpp"

#include "base/files.hpp"
#include "readers/scene/layers.hpp"
#include "readers/scene/parameters.hpp"
#include "readers/scene/scene_values.hpp"

#include <set>

namespace segue {
namespace scene {
namespace {

bool isMusicLayer(const TomlValue& table) {
    return table.find("switch") != nullptr || table.find("when") != nullptr;
}

void checkLayerKeys(const TomlValue& table) {
    auto keys = isMusicLayer(table) ? musicLayerKeys() : soundLayerKeys();
    keys.insert(keys.end(), {"volume", "pan", "lowpass", "follow", "swell", "on", "stop_on",
                             "autostart", "delay", "fade_in", "fade_out"});
    if (isMusicLayer(table)) {
        for (const char* key : {"file", "files", "intro", "loop"}) {
            if (const TomlValue* misplaced = table.find(key)) {
                throw misplaced->error("cannot be on a layer that follows a switch",
                                       "move it under one of the values of \"when\"");
            }
        }
    } else {
        refuseIdleKeys(table, {"tempo", "beats_per_bar", "sync", "initial", "keep_position"},
                       "\"switch\" and \"when\"");
        // Only so that a slip for one of these is recognised.
        keys.insert(keys.end(), {"switch", "when"});
    }
    table.allowOnly(keys);
}

void readSwell(const TomlValue& swell, Node& layer, Builder& builder) {
    swell.allowOnly({"volume", "period", "shape"});
    const auto period = timeRange(swell.require("period"));
    if (period.value < Milliseconds{50}) {
        throw swell.require("period").error("is shorter than 50 ms", "choose a longer time");
    }
    const double slowest = 1 / (period.value + period.maxOffset).seconds();
    Lfo lfo{.hertz = {slowest, 0, 1 / period.value.seconds() - slowest}, .global = true};
    if (const TomlValue* shape = swell.find("shape");
        shape && shape->choice({"sine", "random"}) == 1) {
        lfo.wave = Lfo::Wave::random;
        lfo.smoothingPercent = 100;
    }

    // One volume is how far it dips.
    const auto ends = rangeEnds(swell.require("volume"));
    const double from = volumeDecibels(ends.front()).value;
    const double to = ends.size() > 1 ? volumeDecibels(ends.back()).value : 0;
    layer.settings[Property::volume].rtpcs.push_back(
        {{ControlInput::Kind::modulator, builder.addLfo(layer, lfo)},
         {{{0, from}, {1, to}}, CurveScaling::decibels}});
}

void readMix(const TomlValue& table, Node& layer, Builder& builder) {
    if (const TomlValue* volume = table.find("volume")) {
        layer.settings[Property::volume].slider = volumeDecibels(*volume);
    }
    if (const TomlValue* pan = table.find("pan")) {
        layer.settings[Property::panLeftRight].slider = panPercent(*pan);
        layer.positioning = {{.balanceFade = true}, layer.identity.id};
    }
    if (const TomlValue* swell = table.find("swell")) {
        readSwell(*swell, layer, builder);
    }
    if (const TomlValue* lowpass = table.find("lowpass")) {
        layer.settings[Property::lowpass].slider = lowpassAmount(*lowpass);
    }
    if (const TomlValue* follow = table.find("follow")) {
        std::ranges::for_each(follow->items(),
                              [&](const TomlValue& each) { readFollow(each, layer, builder); });
    }
}

std::vector<Event*> eventsAt(const TomlValue& table, std::string_view key, Builder& builder) {
    std::vector<Event*> events;
    const TomlValue* names = table.find(key);
    for (const TomlValue& name : names != nullptr ? names->items() : std::span<const TomlValue>{}) {
        Event* event = &builder.event(checkedName(name.text(), name));
        if (std::ranges::count(events, event) == 0) {
            events.push_back(event);
        }
    }
    return events;
}

void readStartAndStop(const TomlValue& table, const Node& layer, const Playing& playing,
                      Builder& builder) {
    const TomlValue* delay = table.find("delay");
    const ShortId id = layer.identity.id;
    // A start in mid-wave would click.
    const bool needsDeclick = layer.as<Sound>() != nullptr && layer.as<Sound>()->startsAtRandom &&
                              table.find("fade_in") == nullptr;
    const Milliseconds fadeIn = needsDeclick ? declick : timeOf(table, "fade_in");
    // The actions' ids key their random streams, which must differ from the layer's own.
    const Action play{.type = Action::Type::play,
                      .target = id,
                      .id = hashName(layer.identity.path + " play"),
                      .delay = delay != nullptr ? timeRange(*delay) : playing.firstWait,
                      .fade = {playing.fadesEachFile ? Milliseconds{} : fadeIn},
                      .fadeShape = CurveShape::sine};
    const Action stop{
        .type = Action::Type::stop,
        .target = id,
        .id = hashName(layer.identity.path + " stop"),
        .fade = {table.find("fade_out") != nullptr ? timeOf(table, "fade_out") : declick},
        .fadeShape = CurveShape::sine};

    for (Event* event : eventsAt(table, "stop_on", builder)) {
        event->actions.push_back(stop);
    }
    const auto starters = eventsAt(table, "on", builder);
    for (Event* event : starters) {
        // A layer that goes on starts afresh, instead of playing twice at once.
        if (playing.goesOn) {
            event->actions.push_back(stop);
        }
        event->actions.push_back(play);
    }
    const TomlValue* autostart = table.find("autostart");
    if (autostart != nullptr ? autostart->boolean() : starters.empty()) {
        builder.startEvent().actions.push_back(play);
    }
}

} // namespace
} // namespace scene

Score readScene(const std::filesystem::path& path, MediaCatalog& media, Diagnostics& diagnostics) {
    return parseScene(readFile(path), path, media, diagnostics);
}

Score parseScene(std::string_view text, const std::filesystem::path& path, MediaCatalog& media,
                 Diagnostics& diagnostics) {
    const TomlValue top = TomlValue::parse(text, path);
    top.checkVersion();
    top.allowOnly({"version", "layers", "parameters"});
    const TomlValue* layers = top.find("layers");
    if (layers == nullptr || layers->isList() || layers->entries().empty()) {
        throw top.error("has no named layers",
                        R"(start each with a line such as [layers.rain], then file = "rain.ogg")");
    }

    scene::Builder builder(path);
    std::set<ShortId> names;
    for (const TomlValue& table : layers->entries()) {
        scene::checkLayerKeys(table);
        Node& layer = builder.addNode(nullptr, scene::checkedName(table.key(), table));
        if (!names.insert(hashName(layer.identity.name)).second) {
            throw table.error("differs from an earlier layer only in letter case", "rename it");
        }
        const scene::Playing playing =
            scene::isMusicLayer(table)
                ? scene::readMusicLayer(table, layer, builder, media, diagnostics)
                : scene::readSoundLayer(table, layer, builder);
        scene::readMix(table, layer, builder);
        scene::readStartAndStop(table, layer, playing, builder);
    }
    if (const TomlValue* parameters = top.find("parameters")) {
        scene::readParameters(*parameters, builder);
    }
    return builder.finish();
}

Score sceneOfAudioFile(const std::filesystem::path& path) {
    scene::Builder builder(path);
    Node& layer = builder.addNode(nullptr, toUtf8(path.stem()));
    layer.body = Sound{builder.addMedia({toUtf8(path.filename()), MediaFile{toUtf8(path)}}), {0}};
    builder.startEvent().actions.push_back(
        {.type = Action::Type::play, .target = layer.identity.id});
    return builder.finish();
}

} // namespace segue
