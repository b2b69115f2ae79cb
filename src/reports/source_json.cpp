#include "reports/reports.hpp"

#include "reports/json.hpp"

#include "app/listing.hpp"
#include "app/planning/voice_facts.hpp"
#include "base/files.hpp"

namespace segue {
namespace {

template <typename Range, typename Convert>
Json arrayOf(const Range& items, Convert convert) {
    Json array = Json::array();
    for (const auto& item : items) {
        array.push_back(convert(item));
    }
    return array;
}

Json jsonOfIdentity(const Identity& identity) {
    return {{"name", identity.name},
            {"path", identity.label()},
            {"id", identity.id},
            {"guid", identity.guid}};
}

Json jsonOfTarget(const Target& target) {
    Json json = jsonOfIdentity(target.identity);
    json["type"] = nameOf(target.type);
    return json;
}

Json jsonOfRange(const std::optional<FrameRange>& range) {
    return range ? Json{{"begin", range->begin.index}, {"end", range->end.index}} : Json();
}

Json jsonOfChanges(const std::vector<Change>& changes) {
    Json json = Json::object();
    for (const Change& change : changes) {
        json[change.name] = change.value.value_or("");
    }
    return json;
}

Json jsonOfObjects(const Source& source) {
    const Score& score = source.score();
    Json objects = Json::array();
    for (const Target& target : listTargets(score)) {
        const Identity& identity = target.identity;
        Json object = jsonOfTarget(target);
        object["target"] = spellTarget(source.names(), target);
        object["file"] = identity.file;
        if (target.type == ObjectType::event) {
            object["parent"] = 0;
            object["plays"] = nodesPlayedBy(score, target);
        } else {
            object["parent"] = score.node(identity.id)->parent;
        }
        objects.push_back(std::move(object));
    }
    return objects;
}

Json jsonOfGroup(const std::pair<const GroupRef, Group>& entry) {
    const auto& [ref, group] = entry;
    Json json = jsonOfIdentity(group.identity);
    json["type"] = ref.kind == GroupRef::Kind::stateGroup ? "state" : "switch";
    json["values"] = arrayOf(group.values, [](const Identity& value) { return value.name; });
    json["drivenBy"] = group.drivenBy;
    return json;
}

Json jsonOfParameter(const std::pair<const ShortId, GameParameter>& entry) {
    const GameParameter& parameter = entry.second;
    Json json = jsonOfIdentity(parameter.identity);
    json["min"] = parameter.min ? Json(*parameter.min) : Json();
    json["max"] = parameter.max ? Json(*parameter.max) : Json();
    json["default"] = parameter.initial;
    return json;
}

Json jsonOfLabel(FramePos at, const std::string& label, SampleRate rate) {
    return {{"frame", at.index}, {"seconds", toMilliseconds(at, rate).seconds()}, {"label", label}};
}

Json jsonOfSegments(const Score& score, const Plan& plan) {
    constexpr std::array roles{"music", "transition", "stinger"};
    Json segments = Json::array();
    for (const SegmentPlay& play : plan.timeline.plays) {
        if (plan.hears(play.audible) || plan.hears(play.active)) {
            segments.push_back(
                {{"name", score.nodeName(play.segment)},
                 {"id", play.segment},
                 {"role",
                  play.isOutgoing() ? "outgoing" : roles.at(static_cast<std::size_t>(play.role))},
                 {"entry", play.cues.begin.index},
                 {"exit", play.cues.end.index},
                 {"active", jsonOfRange(play.active)},
                 {"audible", jsonOfRange(play.audible)}});
        }
    }
    return segments;
}

Json jsonOfFade(const Fade& fade) {
    return {{"begin", fade.range.begin.index},
            {"end", fade.range.end.index},
            {"from", fade.from},
            {"to", fade.to},
            {"shape", nameOf(fade.shape)}};
}

Json jsonOfVoices(const Source& source, const Plan& plan) {
    Json voices = Json::array();
    for (const Voice& voice : plan.timeline.voices) {
        if (plan.hears(voice.span)) {
            const std::filesystem::path file = fileOf(*voice.media);
            voices.push_back(
                {{"name", source.score().nodeName(voice.node)},
                 {"id", voice.node},
                 {"media", voice.media->name},
                 {"begin", voice.span.begin.index},
                 {"end", std::min(voice.span.end, plan.range.end).index},
                 {"path", file.empty() ? Json() : Json(toUtf8(file))},
                 {"offsetSeconds", fileTimeOf(voice, source.media().info(*voice.media),
                                              plan.timeline.rate, voice.span.begin)
                                       .seconds()},
                 {"gainDecibels", levelOf(plan.timeline, voice, voice.span.begin).value},
                 {"fades", arrayOf(voice.fades, jsonOfFade)}});
        }
    }
    return voices;
}

Json jsonOfFile(const RenderedFile& file) {
    const OutputSpec& spec = file.spec;
    Json json{{"path", toUtf8(spec.path)},
              {"rate", spec.rate.hertz},
              {"frames", spec.length.count},
              {"seconds", toMilliseconds(spec.length, spec.rate).seconds()},
              {"loop", jsonOfRange(spec.loop)},
              {"sidecars", arrayOf(file.sidecars, toUtf8)},
              {"clippedSamples", file.clipping.samples},
              {"clipped", arrayOf(file.clipping.places, jsonOfRange)}};
    json["markers"] = arrayOf(spec.labels, [&](const Label& label) {
        return jsonOfLabel(label.at, label.text, spec.rate);
    });
    if (const auto& loudness = file.loudness) {
        json["lufs"] = loudness->integrated ? Json(loudness->integrated->value) : Json();
        json["truePeak"] = loudness->truePeak.value;
    }
    return json;
}

Json jsonOfResult(const JobResult& result) {
    auto diagnostics = result.rendered.diagnostics;
    if (result.failure) {
        diagnostics.push_back(*result.failure);
    }
    return {{"name", result.name},
            {"target", result.target ? jsonOfTarget(*result.target) : Json()},
            {"failed", result.failure.has_value()},
            {"assumed", jsonOfChanges(result.assumed)},
            {"files", arrayOf(result.rendered.files, jsonOfFile)},
            {"diagnostics", diagnosticListJson(diagnostics)}};
}

Json headingFor(const Source& source) {
    return {{"version", 1}, {"source", toUtf8(source.path())}, {"kind", nameOf(source.kind())}};
}

} // namespace

std::string listJson(const Source& source) {
    const Score& score = source.score();
    Json json = headingFor(source);
    json["objects"] = jsonOfObjects(source);
    json["groups"] = arrayOf(score.groups, jsonOfGroup);
    json["parameters"] = arrayOf(score.gameParameters, jsonOfParameter);
    json["triggers"] =
        arrayOf(score.triggers, [](const auto& entry) { return jsonOfIdentity(entry.second); });
    json["loops"] = arrayOf(loopedFiles(source), [&](const LoopedFile& file) {
        Json loop = jsonOfRange(file.loop);
        loop.update({{"layer", score.nodeName(file.layer)},
                     {"media", file.media->name},
                     {"rate", file.info->rate.hertz},
                     {"origin", file.origin}});
        return loop;
    });
    json["diagnostics"] = diagnosticListJson(listingDiagnostics(source));
    return prettyText(json);
}

std::string planJson(const Source& source, const Plan& plan) {
    constexpr std::array endings{"asked", "ended", "returned", "capped", "loops", "loop"};
    const SampleRate rate = plan.timeline.rate;
    Json json = headingFor(source);
    json["target"] = jsonOfTarget(plan.target);
    json["rate"] = rate.hertz;
    json["seed"] = plan.script.seed;
    json.update(jsonOfRange(plan.range));
    json["ending"] = endings.at(static_cast<std::size_t>(plan.ending));
    json["loop"] = jsonOfRange(plan.loop);
    json["assumed"] = jsonOfChanges(plan.assumed);
    json["markers"] = arrayOf(plan.markers(), [&](const Marker& marker) {
        Json one = jsonOfLabel(marker.at, marker.label(), rate);
        one["reason"] = marker.reason;
        return one;
    });
    json["segments"] = jsonOfSegments(source.score(), plan);
    json["voices"] = jsonOfVoices(source, plan);
    auto diagnostics = source.diagnostics();
    diagnostics.insert(diagnostics.end(), plan.diagnostics.begin(), plan.diagnostics.end());
    json["diagnostics"] = diagnosticListJson(diagnostics);
    return prettyText(json);
}

std::string renderJson(const Source& source, std::span<const JobResult> results) {
    Json json = headingFor(source);
    json["renders"] = arrayOf(results, jsonOfResult);
    json["diagnostics"] = diagnosticListJson(source.diagnostics());
    return prettyText(json);
}

} // namespace segue
