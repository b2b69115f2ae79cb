#include "server/routes/routes.hpp"

#include "bridge/connect.hpp"
#include "bridge/save_event.hpp"
#include "server/json/json.hpp"

#include <nlohmann/json.hpp>

namespace segue::server {
namespace {

wwise::Authoring connectToWwise(Desk& desk) {
    const std::optional<int> port = desk.shown().opening.wwisePort;
    if (!port) {
        throw Error({.kind = DiagnosticKind::noWwise,
                     .message = "Segue was not started with a link to Wwise",
                     .cure = "run segue ui with --wwise"});
    }
    return connectToProject(*port, desk.workspace.source()->path());
}

/// Of the object that a finding names, else of the owner of its worst seam.
std::string guidOf(const Review::Result& result, const Finding& finding) {
    const Score& score = result.source->score();
    const auto search = [&](const auto& objects) -> const Identity* {
        for (const auto& [id, object] : objects) {
            if (object.identity.label() == finding.object) {
                return &object.identity;
            }
        }
        return nullptr;
    };
    const Node* owner = finding.seams.empty()
                            ? nullptr
                            : score.node(result.report.seams.at(finding.seams.front()).seam.owner);
    for (const Identity* identity : {search(score.nodes), search(score.events),
                                     search(score.busses), owner ? &owner->identity : nullptr}) {
        if (identity != nullptr && !identity->guid.empty()) {
            return identity->guid;
        }
    }
    throw Error({.kind = DiagnosticKind::noObject,
                 .message = "this finding belongs to no object in Wwise"});
}

Reply revealFinding(Desk& desk, const Json& arguments) {
    const auto id = arguments.at("finding").get<std::string>();
    std::string guid;
    desk.review.read([&](const Review::Result& result) {
        guid = guidOf(result, findingWithId(result.report, id));
    });
    connectToWwise(desk).reveal(guid);
    return jsonReply(Json::object());
}

Reply sendUnsaved(Desk& desk, const Json& /*arguments*/) {
    return jsonReply({{"hasUnsavedEdits", connectToWwise(desk).hasUnsavedEdits()}});
}

Reply saveProject(Desk& desk, const Json& /*arguments*/) {
    connectToWwise(desk).save();
    return jsonReply(Json::object());
}

Reply saveEvent(Desk& desk, const Json& arguments) {
    const auto source = desk.workspace.source();
    const Target target = targetFrom(source->score(), arguments.at("target"));
    Diagnostics diagnostics;
    const wwise::Object event =
        saveAsEvent(connectToWwise(desk), *source, target, scriptFrom(arguments.at("script")),
                    arguments.at("name").get<std::string>(), diagnostics);
    return jsonReply(
        {{"name", event.name}, {"diagnostics", diagnosticListJson(diagnostics.all())}});
}

} // namespace

std::vector<Route> wwiseRoutes() {
    return {{"POST", "api/wwise/reveal", revealFinding},
            {"GET", "api/wwise/unsaved", sendUnsaved},
            {"POST", "api/wwise/save", saveProject},
            {"POST", "api/wwise/event", saveEvent}};
}

} // namespace segue::server
