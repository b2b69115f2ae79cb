#include "server/routes/routes.hpp"

#include "app/checking/seam_command.hpp"
#include "app/script/command_line.hpp"
#include "base/files.hpp"
#include "server/json/json.hpp"
#include "server/memory.hpp"

#include <nlohmann/json.hpp>

namespace segue::server {
namespace {

std::string checkCommandLine(const Source& source, std::span<const Target> targets,
                             const std::filesystem::path& baseline) {
    std::vector<std::string> arguments{"segue", "check"};
    std::ranges::move(sourceArguments(source), std::back_inserter(arguments));
    for (const Target& target : targets) {
        if (std::string spelt = spellTarget(source.names(), target); !spelt.empty()) {
            arguments.insert(arguments.end(), {"--only", std::move(spelt)});
        }
    }
    if (std::filesystem::exists(baseline)) {
        arguments.insert(arguments.end(), {"--baseline", toUtf8(baseline)});
    }
    return joinArguments(arguments);
}

Reply lastCheck(Desk& desk, const std::optional<std::set<std::string>>& onlyFindings = {}) {
    Json json;
    desk.review.read([&](const Review::Result& result) {
        json = checkJson(result.source->score(), result.report, onlyFindings);
        json["command"] = checkCommandLine(*result.source, result.targets, desk.baselineFile());
    });
    json["baseline"] = toUtf8(std::filesystem::absolute(desk.baselineFile()));
    return jsonReply(json);
}

Reply startCheck(Desk& desk, const Json& arguments) {
    Tasks::Running task(desk.tasks, arguments.value("task", ""));
    const auto source = desk.workspace.source();
    desk.review.check(source,
                      targetsFrom(source->score(), arguments.value("targets", Json::array())),
                      desk.baselineFile(), task.progress());
    Reply reply = lastCheck(desk);
    returnFreedMemory();
    return reply;
}

Reply acceptFinding(Desk& desk, const Json& arguments) {
    const std::set<std::string> changed =
        desk.review.setAccepted(arguments.at("finding").get<std::string>(),
                                arguments.value("accepted", true), desk.baselineFile());
    return arguments.value("changesOnly", false) ? lastCheck(desk, changed) : lastCheck(desk);
}

Reply sendMatrix(Desk& desk, const Json& arguments) {
    const auto id = arguments.at("id").get<std::string>();
    Json matrices;
    desk.review.read([&](const Review::Result& result) {
        matrices = matrixSeamsJson(result.source->score(), result.report, id);
    });
    return jsonReply(matrices.contains(id) ? matrices[id] : Json::array());
}

/// From the source as it is now, so that a fix is heard before the check has caught up with it.
Reply playSeam(Desk& desk, const Json& arguments) {
    std::optional<JudgedSeam> judged;
    desk.review.read([&](const Review::Result& result) {
        if (const JudgedSeam* found = result.report.seam(arguments.at("id").get<std::string>())) {
            judged = *found;
        }
    });
    if (!judged) {
        throw Error(
            {.kind = DiagnosticKind::noSeam, .message = "the last check does not have this seam"});
    }
    const auto source = desk.workspace.source();
    Json json = shelveTake(desk, source,
                           passageOf(source->score(), source->media(), *judged, fromSeconds(8)));
    json["command"] = commandFor(*source, judged->seam);
    return jsonReply(json);
}

} // namespace

std::vector<Route> checkRoutes() {
    return {{"POST", "api/check", startCheck},
            {"POST", "api/accept", acceptFinding},
            {"GET", "api/matrix", sendMatrix},
            {"POST", "api/seam", playSeam}};
}

} // namespace segue::server
