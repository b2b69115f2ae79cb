#include "server/requests.hpp"

#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace segue::server {
namespace {

template <typename Number>
Number wholeNumberFrom(std::string_view text, std::string_view what) {
    Number number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc{} || stop != end) {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = fmt::format("\"{}\" is not {}", text, what),
                     .cure = "type a whole number"});
    }
    return number;
}

std::string timeText(Milliseconds time) {
    return time.count > 0 ? formatExactTime(time) : "";
}

Json changeJson(const Change& change) {
    return {{"name", change.name}, {"value", change.value ? Json(*change.value) : Json()}};
}

Change changeFrom(const Json& json) {
    Change change{json.at("name").get<std::string>()};
    if (const Json value = json.value("value", Json()); !value.is_null()) {
        change.value = value.get<std::string>();
    }
    return change;
}

Milliseconds timeOrZero(const Json& json, const char* key) {
    return timeFrom(json.value(key, "")).value_or(Milliseconds{});
}

std::string absoluteText(const std::filesystem::path& path) {
    return path.empty() ? "" : toUtf8(std::filesystem::absolute(path));
}

} // namespace

Diagnostic diagnosticFrom(const Json& json) {
    return {.message = json.value("message", ""),
            .file = json.value("file", ""),
            .line = json.value("line", 0),
            .object = json.value("object", ""),
            .cure = json.value("cure", "")};
}

std::string keyOf(const Target& target) {
    return fmt::format("{}{}", target.type == ObjectType::event ? 'e' : 'n', target.identity.id);
}

Target targetFrom(const Score& score, const Json& key) {
    const auto text = key.get<std::string>();
    const auto id = wholeNumberFrom<ShortId>(text.substr(text.empty() ? 0 : 1), "an object's id");
    const bool isEvent = text.starts_with('e');
    if (isEvent ? !score.events.contains(id) : score.node(id) == nullptr) {
        throw Error({.kind = DiagnosticKind::unknownName,
                     .message = "what was selected is no longer in the source",
                     .cure = "bring its file back, or select something else"});
    }
    return isEvent ? eventTarget(score, id) : nodeTarget(score, id);
}

std::vector<Target> targetsFrom(const Score& score, const Json& keys) {
    std::vector<Target> targets;
    for (const Json& key : keys) {
        targets.push_back(targetFrom(score, key));
    }
    return targets;
}

std::optional<Milliseconds> timeFrom(const Json& text) {
    const std::string typed(trim(text.get<std::string>()));
    const std::optional<Milliseconds> time = parseTime(typed);
    if (!time && !typed.empty()) {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = fmt::format("\"{}\" is not a time", typed),
                     .cure = "write one such as 15s, 2m or 1:30"});
    }
    return time;
}

Json scriptJson(const Script& script) {
    Json json{{"set", Json::array()},
              {"at", Json::array()},
              {"cycles", Json::array()},
              {"picks", Json::array()},
              {"seed", script.seed != 0 ? std::to_string(script.seed) : ""},
              {"from", timeText(script.from)},
              {"length", timeText(script.length.value_or(Milliseconds{}))},
              {"loops", script.loops ? std::to_string(*script.loops) : ""},
              {"fadeOut", timeText(script.fadeOut)}};
    std::ranges::transform(script.set, std::back_inserter(json["set"]), changeJson);
    for (const TimedChange& timed : script.at) {
        Json entry = changeJson(timed.change);
        entry["time"] = formatExactTime(timed.at);
        entry["ramp"] = timeText(timed.ramp);
        json["at"].push_back(std::move(entry));
    }
    for (const Cycle& cycle : script.cycles) {
        json["cycles"].push_back(
            {{"name", cycle.name}, {"values", cycle.values}, {"every", timeText(cycle.every)}});
    }
    for (const Pick& pick : script.picks) {
        json["picks"].push_back({{"object", pick.object}, {"choices", pick.choices}});
    }
    return json;
}

Script scriptFrom(const Json& json) {
    using Texts = std::vector<std::string>;
    Script script{.from = timeOrZero(json, "from"),
                  .length = timeFrom(json.value("length", "")),
                  .fadeOut = timeOrZero(json, "fadeOut")};
    if (const std::string seed = json.value("seed", ""); !trim(seed).empty()) {
        script.seed = wholeNumberFrom<std::uint64_t>(trim(seed), "a seed");
    }
    if (const std::string loops = json.value("loops", ""); !trim(loops).empty()) {
        script.loops = wholeNumberFrom<int>(trim(loops), "a number of loops");
    }
    for (const Json& entry : json.value("set", Json::array())) {
        script.set.push_back(changeFrom(entry));
    }
    for (const Json& entry : json.value("at", Json::array())) {
        script.at.push_back(
            {timeOrZero(entry, "time"), changeFrom(entry), timeOrZero(entry, "ramp")});
    }
    for (const Json& entry : json.value("cycles", Json::array())) {
        script.cycles.push_back({entry.at("name").get<std::string>(),
                                 entry.at("values").get<Texts>(), timeOrZero(entry, "every")});
    }
    for (const Json& entry : json.value("picks", Json::array())) {
        script.picks.push_back(
            {entry.at("object").get<std::string>(), entry.at("choices").get<Texts>()});
    }
    return script;
}

Json openingJson(const Opening& opening) {
    Json json{{"source", absoluteText(opening.source)},
              {"platform", opening.sourceOptions.platform},
              {"language", opening.sourceOptions.language},
              {"media", Json::array()},
              {"targets", opening.targets},
              {"script", scriptJson(opening.script)},
              {"check", opening.check},
              {"output", absoluteText(opening.outputFolder)},
              {"baseline", absoluteText(opening.baseline)},
              {"wwisePort", opening.wwisePort.value_or(0)}};
    std::ranges::transform(opening.sourceOptions.mediaFolders, std::back_inserter(json["media"]),
                           absoluteText);
    return json;
}

Opening openingFrom(const Json& json) {
    Opening opening{.source = toPath(json.value("source", "")),
                    .sourceOptions = {json.value("platform", ""), json.value("language", "")},
                    .targets = json.value("targets", std::vector<std::string>{}),
                    .script = scriptFrom(json.value("script", Json::object())),
                    .check = json.value("check", false),
                    .outputFolder = toPath(json.value("output", "")),
                    .baseline = toPath(json.value("baseline", ""))};
    for (const Json& folder : json.value("media", Json::array())) {
        opening.sourceOptions.mediaFolders.push_back(toPath(folder.get<std::string>()));
    }
    if (const int port = json.value("wwisePort", 0); port != 0) {
        opening.wwisePort = port;
    }
    return opening;
}

} // namespace segue::server
