#include "stand_in.hpp"

#include <set>

// The names, types and enumerations that the published JSON Schemas allow, for the functions that
// Segue calls.
namespace segue::test {
namespace {

using nlohmann::json;
using Rule = std::function<bool(const json&)>;

const Rule isText = [](const json& value) { return value.is_string(); };
const Rule isFlag = [](const json& value) { return value.is_boolean(); };

Rule oneOf(const std::set<std::string>& words) {
    return [=](const json& value) { return value.is_string() && words.contains(value); };
}

Rule listOf(const Rule& item) {
    return [=](const json& value) {
        return value.is_array() && std::all_of(value.begin(), value.end(), item);
    };
}

/// A key of "@" stands for every "@Property".
Rule record(const std::map<std::string, Rule>& fields, const std::set<std::string>& required = {}) {
    return [=](const json& value) {
        if (!value.is_object()) {
            return false;
        }
        for (const auto& [key, field] : value.items()) {
            const auto rule = fields.find(key.starts_with('@') ? "@" : key);
            if (rule == fields.end() || !rule->second(field)) {
                return false;
            }
        }
        return std::ranges::all_of(required, [&](const auto& key) { return value.contains(key); });
    };
}

bool isObjectArgument(const json& value) {
    const std::string text = value.is_string() ? value.get<std::string>() : "";
    const bool isGuid = text.size() == 38 && text.starts_with('{') && text.ends_with('}');
    return isGuid || text.starts_with('\\') || text.starts_with("Event:");
}

Rule createRule() {
    const Rule isProperty = [](const json& value) { return value.is_primitive(); };
    const Rule child =
        record({{"type", isText}, {"name", isText}, {"notes", isText}, {"@", isProperty}},
               {"type", "name"});
    return record({{"parent", isObjectArgument},
                   {"type", isText},
                   {"name", isText},
                   {"notes", isText},
                   {"list", isText},
                   {"platform", isText},
                   {"autoAddToSourceControl", isFlag},
                   {"onNameConflict", oneOf({"rename", "replace", "fail", "merge"})},
                   {"children", listOf(child)},
                   {"@", isProperty}},
                  {"parent", "type", "name"});
}

Rule generateRule() {
    const Rule bank = record({{"name", isText},
                              {"events", listOf(isObjectArgument)},
                              {"auxBusses", listOf(isObjectArgument)},
                              {"inclusions", listOf(oneOf({"event", "structure", "media"}))},
                              {"rebuild", isFlag}},
                             {"name"});
    return record({{"soundbanks", listOf(bank)},
                   {"platforms", listOf(isText)},
                   {"languages", listOf(isText)},
                   {"skipLanguages", isFlag},
                   {"writeToDisk", isFlag},
                   {"rebuildSoundBanks", isFlag},
                   {"rebuildInitBank", isFlag},
                   {"clearAudioFileCache", isFlag}});
}

std::map<std::string, Rule> argumentRules(int year) {
    const Rule from = record(
        {{"id", listOf(isText)}, {"path", listOf(isObjectArgument)}, {"ofType", listOf(isText)}});
    const Rule step = record({{"select", listOf(oneOf({"parent", "children", "descendants"}))}});
    std::set<std::string> commands{"Inspect", "FindInProjectExplorerSyncGroup1"};

    std::map<std::string, Rule> rules{
        {"core.getInfo", record({})},
        {"core.project.save", record({})},
        {"core.object.get",
         record({{"waql", isText}, {"from", from}, {"transform", listOf(step)}})},
        {"core.object.create", createRule()},
        {"core.object.delete", record({{"object", isObjectArgument}}, {"object"})},
        {"core.object.setProperty",
         record({{"object", isObjectArgument},
                 {"property", isText},
                 {"platform", isText},
                 {"value", [](const json& value) { return value.is_primitive(); }}},
                {"object", "property", "value"})},
        {"core.undo.beginGroup", record({})},
        {"core.undo.cancelGroup", record({})},
        {"core.undo.endGroup", record({{"displayName", isText}}, {"displayName"})},
        {"core.soundbank.generate", generateRule()},
        {"ui.getSelectedObjects", record({})},
        {"ui.bringToForeground", record({})},
    };
    if (year >= 2025) {
        rules["core.getProjectInfo"] = record({});
        rules["core.project.save"] = record({{"autoCheckOutToSourceControl", isFlag}});
        commands.insert("FindInProjectExplorerSelectionChannel1");
    }
    rules["ui.commands.execute"] =
        record({{"command", oneOf(commands)}, {"objects", listOf(isObjectArgument)}}, {"command"});
    return rules;
}

} // namespace

std::string schemaViolation(int year, const std::string& function, const json& arguments,
                            const json& options) {
    const auto rules = argumentRules(year);
    const auto rule = rules.find(function);
    if (rule == rules.end()) {
        return "no such function: " + function;
    }
    if (!rule->second(arguments)) {
        return "bad arguments for " + function + ": " + arguments.dump();
    }
    const Rule builtIn = oneOf({"id", "name", "type", "path", "shortId", "filePath",
                                "workunitIsDirty", "workunit:isDirty"});
    const Rule field = [&](const json& value) {
        return builtIn(value) || (value.is_string() && value.get<std::string>().starts_with('@'));
    };
    const bool returnsObjects =
        function == "core.object.get" || function == "ui.getSelectedObjects";
    const Rule optionRule =
        returnsObjects ? record({{"return", listOf(field)}, {"platform", isText}}) : record({});
    return optionRule(options) ? "" : "bad options for " + function + ": " + options.dump();
}

} // namespace segue::test
