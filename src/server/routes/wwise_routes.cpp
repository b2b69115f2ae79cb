#include "server/routes/routes.hpp"

#include "bridge/connect.hpp"
#include "bridge/save_event.hpp"
#include "server/requests.hpp"

namespace segue::server {
namespace {

wwise::Authoring connectToWwise(PageState& page) {
    const std::optional<int> port = page.shown().opening.wwisePort;
    if (!port) {
        throw Error({.kind = DiagnosticKind::noWwise,
                     .message = "Segue was not started with a link to Wwise",
                     .cure = "open this page from the Segue menu in Wwise"});
    }
    return connectToProject(*port, page.workspace.source()->path());
}

Reply revealFinding(PageState& page, const Json& arguments) {
    const std::string guid = findingFrom(page, arguments).finding.guid;
    if (guid.empty()) {
        throw Error({.kind = DiagnosticKind::noObject,
                     .message = "this finding belongs to no object in Wwise"});
    }
    connectToWwise(page).reveal(guid);
    return jsonReply(Json::object());
}

Reply sendUnsaved(PageState& page, const Json& /*arguments*/) {
    return jsonReply({{"hasUnsavedEdits", connectToWwise(page).hasUnsavedEdits()}});
}

Reply saveProject(PageState& page, const Json& /*arguments*/) {
    connectToWwise(page).save();
    return jsonReply(Json::object());
}

Reply saveEvent(PageState& page, const Json& arguments) {
    const auto source = page.workspace.source();
    const Target target = targetFrom(source->score(), arguments.at("target"));
    Diagnostics diagnostics;
    const wwise::Object event =
        saveAsEvent(connectToWwise(page), *source, target, orderFrom(*source, arguments).job.script,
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
