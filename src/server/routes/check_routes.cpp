#include "server/routes/routes.hpp"

#include "app/checking/seam_command.hpp"
#include "app/script/command_line.hpp"
#include "base/files.hpp"
#include "server/memory.hpp"
#include "server/requests.hpp"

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

Reply lastCheck(PageState& page, const std::optional<std::set<std::string>>& onlyFindings = {}) {
    Json json;
    page.review.read([&](const Review::Result& result) {
        json = checkJson(result.source->score(), result.report, onlyFindings);
        json["staleEntries"] = diagnosticListJson(result.staleEntries);
        json["command"] = checkCommandLine(*result.source, result.targets, page.baselineFile());
    });
    json["baseline"] = toUtf8(std::filesystem::absolute(page.baselineFile()));
    return jsonReply(json);
}

Reply startCheck(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto source = page.workspace.source();
    page.review.check(source,
                      targetsFrom(source->score(), arguments.value("targets", Json::array())),
                      page.baselineFile(), task.progress());
    Reply reply = lastCheck(page);
    returnFreedMemory();
    return reply;
}

Reply acceptFinding(PageState& page, const Json& arguments) {
    const std::set<std::string> changed =
        page.review.setAccepted(arguments.at("finding").get<std::string>(),
                                arguments.value("accepted", true), page.baselineFile());
    return arguments.value("changesOnly", false) ? lastCheck(page, changed) : lastCheck(page);
}

Reply sendMatrix(PageState& page, const Json& arguments) {
    const auto id = arguments.at("id").get<std::string>();
    Json matrices;
    page.review.read([&](const Review::Result& result) {
        matrices = matrixSeamsJson(result.source->score(), result.report, id);
    });
    return jsonReply(matrices.contains(id) ? matrices[id] : Json::array());
}

/// From the source as it is now, so that a fix is heard before the check has caught up with it.
Reply playSeam(PageState& page, const Json& arguments) {
    std::optional<JudgedSeam> judged;
    page.review.read([&](const Review::Result& result) {
        if (const JudgedSeam* found = result.report.seam(arguments.at("id").get<std::string>())) {
            judged = *found;
        }
    });
    if (!judged) {
        throw Error(
            {.kind = DiagnosticKind::noSeam, .message = "the last check does not have this seam"});
    }
    const auto source = page.workspace.source();
    Json json = shelveTake(page, source,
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
