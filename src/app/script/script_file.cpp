#include "app/script/script_table.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"

#include <fmt/format.h>

#include <limits>

namespace segue {
namespace {

std::vector<std::string> textsOf(const TomlValue& list) {
    std::vector<std::string> texts;
    for (const TomlValue& item : list.items()) {
        texts.push_back(item.asText());
    }
    if (texts.empty()) {
        throw list.error("is empty", "list at least one value");
    }
    return texts;
}

void readTimedTable(const TomlValue& table, Script& script) {
    table.allowOnly({"time", "set", "over", "post"});
    const Milliseconds time = table.require("time").time();
    const TomlValue* set = table.find("set");
    const TomlValue* over = table.find("over");
    const TomlValue* post = table.find("post");
    if (set == nullptr && (post == nullptr || over != nullptr)) {
        throw table.error("has nothing to " + std::string(over != nullptr ? "ramp" : "do"),
                          R"(add set = { NAME = "VALUE" }, or post = "EVENT")");
    }
    for (const TomlValue& entry : set != nullptr ? set->entries() : std::span<const TomlValue>{}) {
        script.at.push_back(
            {time, {entry.key(), entry.asText()}, over != nullptr ? over->time() : Milliseconds{}});
    }
    if (post != nullptr) {
        if (script.at.size() + post->items().size() > limits::voicesPerRender) {
            throw post->error(fmt::format("takes the script past the limit of {} changes",
                                          limits::voicesPerRender),
                              "divide it among several renders");
        }
        for (std::string& name : textsOf(*post)) {
            script.at.push_back({time, {std::move(name)}});
        }
    }
}

void readExtent(const TomlValue& table, Script& script) {
    const TomlValue* length = table.find("length");
    const TomlValue* loops = table.find("loops");
    if (length != nullptr && loops != nullptr) {
        throw loops->error("cannot be given with a length", "keep one of the two");
    }
    if (length != nullptr || loops != nullptr) {
        script.length = length != nullptr ? std::optional(length->time()) : std::nullopt;
        script.loops = loops != nullptr
                           ? std::optional(static_cast<int>(loops->integer(1, mostLoops)))
                           : std::nullopt;
    }
    if (const TomlValue* from = table.find("from")) {
        script.from = from->time();
    }
    if (const TomlValue* fade = table.find("fade_out")) {
        script.fadeOut = fade->time();
    }
}

std::string tomlTime(Milliseconds time) {
    return quoteToml(formatExactTime(time));
}

std::string tomlList(const std::vector<std::string>& texts) {
    std::vector<std::string> quoted;
    std::ranges::transform(texts, std::back_inserter(quoted), quoteToml);
    return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::string formatTimed(const TimedChange& timed) {
    auto text = fmt::format("\n[[at]]\ntime = {}\n", tomlTime(timed.at));
    const auto name = quoteToml(timed.change.name);
    if (!timed.change.value) {
        return text + fmt::format("post = {}\n", name);
    }
    text += fmt::format("set = {{ {} = {} }}\n", name, quoteToml(*timed.change.value));
    return timed.ramp.count > 0 ? text + fmt::format("over = {}\n", tomlTime(timed.ramp)) : text;
}

} // namespace

std::vector<std::string> scriptKeys() {
    return {"length", "from", "loops", "fade_out", "seed", "set", "at", "cycle", "pick"};
}

void readScriptKeys(const TomlValue& table, Script& script) {
    const auto each = [&](std::string_view key, auto children) {
        const TomlValue* value = table.find(key);
        return value != nullptr ? (value->*children)() : std::span<const TomlValue>{};
    };
    Script more;
    for (const TomlValue& entry : each("set", &TomlValue::entries)) {
        more.set.push_back({entry.key(), entry.asText()});
    }
    for (const TomlValue& item : each("at", &TomlValue::items)) {
        readTimedTable(item, more);
    }
    for (const TomlValue& item : each("cycle", &TomlValue::items)) {
        item.allowOnly({"name", "values", "every"});
        more.cycles.push_back({item.require("name").asText(), textsOf(item.require("values")),
                               item.require("every").time()});
    }
    for (const TomlValue& entry : each("pick", &TomlValue::entries)) {
        more.picks.push_back({entry.key(), textsOf(entry)});
    }
    addChanges(script, more);
    readExtent(table, script);
    if (const TomlValue* seed = table.find("seed")) {
        script.seed = seed->integer(0, std::numeric_limits<std::int64_t>::max());
    }
}

Script parseScript(std::string_view text, const std::filesystem::path& file) {
    const TomlValue table = TomlValue::parse(text, file);
    table.checkVersion();
    if (const TomlValue* job = table.find("job")) {
        throw job->error("makes this a job file, and not a script", "render it as a job file");
    }
    if (const TomlValue* layers = table.find("layers")) {
        throw layers->error("makes this a scene, and not a script", "give it as the SOURCE");
    }
    auto keys = scriptKeys();
    keys.emplace_back("version");
    table.allowOnly(keys);
    Script script;
    readScriptKeys(table, script);
    return script;
}

Script readScript(const std::filesystem::path& file) {
    return parseScript(readFile(file), file);
}

std::string formatScript(const Script& given) {
    // TOML allows each key once.
    Script script;
    addChanges(script, given);

    std::string text = "version = 1\n";
    text += given.seed != 0 ? fmt::format("seed = {}\n", given.seed) : "";
    text += given.from.count > 0 ? fmt::format("from = {}\n", tomlTime(given.from)) : "";
    text += given.length ? fmt::format("length = {}\n", tomlTime(*given.length)) : "";
    text += given.loops ? fmt::format("loops = {}\n", *given.loops) : "";
    text += given.fadeOut.count > 0 ? fmt::format("fade_out = {}\n", tomlTime(given.fadeOut)) : "";
    text += script.set.empty() ? "" : "\n[set]\n";
    for (const auto& [name, value] : script.set) {
        text += fmt::format("{} = {}\n", quoteToml(name), quoteToml(value.value_or("")));
    }
    text += script.picks.empty() ? "" : "\n[pick]\n";
    for (const auto& [object, choices] : script.picks) {
        text += fmt::format("{} = {}\n", quoteToml(object), tomlList(choices));
    }
    for (const auto& [name, values, every] : script.cycles) {
        text += fmt::format("\n[[cycle]]\nname = {}\nvalues = {}\nevery = {}\n", quoteToml(name),
                            tomlList(values), tomlTime(every));
    }
    for (const TimedChange& timed : script.at) {
        text += formatTimed(timed);
    }
    return text;
}

} // namespace segue
