#include "wwise/authoring.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "wwise/paths.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

namespace segue::wwise {
namespace {

using nlohmann::json;

/// Makes a call and hands its result to `read`, which may assume the documented shape.
template <typename Read>
auto ask(const Endpoint& endpoint, const std::string& function, const json& arguments,
         const json& options, const Read& read) {
    const json result = callWaapi(endpoint, function, arguments, options);
    try {
        return read(result);
    } catch (const json::exception& error) {
        throw Error({.kind = DiagnosticKind::wwiseGarbled,
                     .message = fmt::format("the answer to ak.wwise.{} is not as documented: {}",
                                            function, error.what()),
                     .cure = fmt::format("check that it is Wwise, with a project open, that "
                                         "listens on port {}",
                                         endpoint.port)});
    }
}

/// For a call that has work to do.
Endpoint waiting(Endpoint endpoint, std::chrono::minutes patience) {
    endpoint.patience = patience;
    return endpoint;
}

/// Every version takes "from"; WAQL came only with 2021.1.
json ofTypes(const json& types) {
    return {{"from", {{"ofType", types}}}};
}

json returning(const json& fields) {
    return {{"return", fields}};
}

json toJson(const EventAction& action) {
    json child{{"type", "Action"},
               {"name", ""},
               {"@ActionType", static_cast<int>(action.type)},
               {"@Target", action.target}};
    if (action.delay.count > 0) {
        child["@Delay"] = action.delay.seconds();
    }
    if (action.type == EventAction::Type::setGameParameter) {
        child["@GameParameterValue"] = action.value;
        child["@FadeTime"] = action.ramp.seconds();
    }
    return child;
}

/// "Default Work Unit", unless the project has done away with it.
std::string workUnitForEvents(const Endpoint& endpoint) {
    const json children{{"from", {{"path", json::array({"\\Events"})}}},
                        {"transform", json::array({{{"select", json::array({"children"})}}})}};
    return ask(
        endpoint, "core.object.get", children, returning({"id", "name"}), [](const json& result) {
            const json& units = result.at("return");
            const auto usual = std::find_if(units.begin(), units.end(), [](const json& unit) {
                return unit.at("name") == "Default Work Unit";
            });
            return (usual != units.end() ? *usual : units.at(0)).at("id").get<std::string>();
        });
}

/// The one that is chosen in Wwise comes first.
std::vector<Platform> platformsInProjectInfo(const json& info) {
    std::vector<Platform> platforms;
    for (const json& entry : info.at("platforms")) {
        const auto banks = entry.at("soundBankPath").get<std::string>();
        const bool chosen = entry.at("id") == info.at("currentPlatformId");
        platforms.insert(chosen ? platforms.begin() : platforms.end(),
                         {entry.at("name").get<std::string>(), fromWwisePath(banks),
                          fromWwisePath(entry.value("copiedMediaPath", banks))});
    }
    return platforms;
}

/// Before 2022.1 only the file tells where banks go, and nothing tells which platform is chosen.
/// Windows comes first.
std::vector<Platform> platformsInProjectFile(const std::filesystem::path& project) {
    const auto text = readFile(project);
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size());
    std::vector<Platform> platforms;
    for (const auto& match : document.select_nodes("//Property[@Name='SoundBankPaths']//Value")) {
        const std::string name = match.node().attribute("Platform").value();
        const auto banks = project.parent_path() / fromWwisePath(match.node().child_value());
        platforms.insert(name == "Windows" ? platforms.begin() : platforms.end(),
                         {name, banks.lexically_normal(), banks.lexically_normal()});
    }
    return platforms;
}

void reportGeneration(const json& result, Diagnostics& diagnostics) {
    for (const json& entry : result.value("logs", json::array())) {
        const auto severity = entry.value("severity", "");
        if (severity == "Warning" || severity.ends_with("Error")) {
            diagnostics.add(
                {.severity = severity == "Warning" ? Severity::warning : Severity::error,
                 .kind = DiagnosticKind::wwiseLog,
                 .message = "Wwise says: " + entry.value("message", "")});
        }
    }
    if (const auto error = result.value("error", ""); !error.empty()) {
        throw Error({.kind = DiagnosticKind::wwiseRefused,
                     .message = "Wwise could not generate the bank: " + error,
                     .cure = "see the SoundBank Generation log in Wwise"});
    }
}

} // namespace

Authoring::Authoring(Endpoint endpoint)
    : endpoint_(endpoint), year_(ask(endpoint, "core.getInfo", {}, {}, [](const json& info) {
          return info.at("version").at("year").get<int>();
      })) {}

std::filesystem::path Authoring::projectFile() const {
    if (isSince2022()) {
        return ask(endpoint_, "core.getProjectInfo", {}, {}, [](const json& info) {
            return fromWwisePath(info.at("path").get<std::string>());
        });
    }
    return ask(endpoint_, "core.object.get", ofTypes(json::array({"Project"})),
               returning(json::array({"filePath"})), [](const json& result) {
                   return fromWwisePath(
                       result.at("return").at(0).at("filePath").get<std::string>());
               });
}

bool Authoring::hasUnsavedEdits() const {
    if (isSince2022()) {
        return ask(endpoint_, "core.getProjectInfo", {}, {},
                   [](const json& info) { return info.at("isDirty").get<bool>(); });
    }
    // The older spelling of this field, which 2021.1 still takes.
    static constexpr const char* isDirty = "workunit:isDirty";
    return ask(endpoint_, "core.object.get", ofTypes(json::array({"Project", "WorkUnit"})),
               returning(json::array({isDirty})), [](const json& result) {
                   const json& files = result.at("return");
                   return std::any_of(files.begin(), files.end(),
                                      [](const json& file) { return file.value(isDirty, false); });
               });
}

void Authoring::save() const {
    callWaapi(waiting(endpoint_, std::chrono::minutes(5)), "core.project.save", {}, {});
}

std::vector<Object> Authoring::selection() const {
    return ask(endpoint_, "ui.getSelectedObjects", {}, returning({"id", "name", "type"}),
               [](const json& result) {
                   std::vector<Object> objects;
                   for (const json& object : result.at("objects")) {
                       objects.push_back({object.at("id").get<std::string>(),
                                          object.value("name", ""), object.value("type", "")});
                   }
                   return objects;
               });
}

void Authoring::reveal(const std::string& guid) const {
    const char* command = isSince2022() ? "FindInProjectExplorerSelectionChannel1"
                                        : "FindInProjectExplorerSyncGroup1";
    callWaapi(endpoint_, "ui.commands.execute",
              {{"command", command}, {"objects", json::array({guid})}}, {});
    callWaapi(endpoint_, "ui.bringToForeground", {}, {});
}

Object Authoring::createEvent(const std::string& name, std::span<const EventAction> actions,
                              const std::string& notes) const {
    json event{{"parent", workUnitForEvents(endpoint_)},
               {"type", "Event"},
               {"name", name},
               {"notes", notes},
               {"onNameConflict", "rename"},
               {"children", json::array()}};
    for (const EventAction& action : actions) {
        event["children"].push_back(toJson(action));
    }
    return ask(waiting(endpoint_, std::chrono::minutes(1)), "core.object.create", event, {},
               [](const json& made) {
                   return Object{made.at("id").get<std::string>(),
                                 made.at("name").get<std::string>(), "Event"};
               });
}

void Authoring::remove(const std::string& object) const {
    callWaapi(waiting(endpoint_, std::chrono::minutes(1)), "core.object.delete",
              {{"object", object}}, {});
}

std::vector<PropertyValue> Authoring::setProperties(std::span<const PropertyValue> values,
                                                    const std::string& name) const {
    const auto set = [&](const PropertyValue& each) {
        const json value = std::visit([](auto plain) { return json(plain); }, each.value);
        json arguments{{"object", each.object}, {"property", each.property}, {"value", value}};
        if (!each.platform.empty()) {
            arguments["platform"] = each.platform;
        }
        callWaapi(endpoint_, "core.object.setProperty", arguments, {});
    };
    const auto get = [&](PropertyValue each) {
        json options = returning(json::array({"@" + each.property}));
        if (!each.platform.empty()) {
            options["platform"] = each.platform;
        }
        return ask(endpoint_, "core.object.get", {{"from", {{"id", json::array({each.object})}}}},
                   options, [&](const json& result) {
                       std::visit(
                           [&](auto& value) {
                               result.at("return").at(0).at("@" + each.property).get_to(value);
                           },
                           each.value);
                       return each;
                   });
    };
    std::vector<PropertyValue> earlier;
    std::ranges::transform(values, std::back_inserter(earlier), get);
    callWaapi(endpoint_, "core.undo.beginGroup", {}, {});
    std::size_t done = 0;
    try {
        for (; done < values.size(); ++done) {
            set(values[done]);
        }
    } catch (const Error&) {
        // Cancelling a group keeps its edits in some versions, so they are set back first.
        while (done-- > 0) {
            set(earlier[done]);
        }
        callWaapi(endpoint_, "core.undo.cancelGroup", {}, {});
        throw;
    }
    callWaapi(endpoint_, "core.undo.endGroup", {{"displayName", name}}, {});
    return earlier;
}

Platform Authoring::platform(std::string_view name) const {
    const auto platforms =
        isSince2022() ? ask(endpoint_, "core.getProjectInfo", {}, {}, platformsInProjectInfo)
                      : platformsInProjectFile(projectFile());
    std::vector<std::string> names;
    for (const Platform& platform : platforms) {
        if (name.empty() || equalsIgnoringCase(platform.name, name)) {
            return platform;
        }
        names.push_back(platform.name);
    }
    throw Error({.kind = DiagnosticKind::unknownPlatform,
                 .message = fmt::format("has no SoundBank path for the platform \"{}\"", name),
                 .file = toUtf8(projectFile()),
                 .cure = names.empty() ? "set one in Project Settings"
                                       : fmt::format("choose from {}", fmt::join(names, ", "))});
}

void Authoring::generateBank(const std::string& name, std::span<const std::string> events,
                             const Platform& platform, Diagnostics& diagnostics) const {
    const json bank{{"name", name},
                    {"events", std::vector(events.begin(), events.end())},
                    {"inclusions", {"event", "structure", "media"}}};
    const json arguments{{"soundbanks", json::array({bank})},
                         {"platforms", json::array({platform.name})},
                         {"writeToDisk", true}};
    ask(waiting(endpoint_, std::chrono::hours(1)), "core.soundbank.generate", arguments, {},
        [&](const json& result) { reportGeneration(result, diagnostics); });
}

} // namespace segue::wwise
