#include "server/routes/routes.hpp"

#include "app/checking/accepting.hpp"
#include "app/checking/baseline.hpp"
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

Json servedCheckJson(const Review::Result& result,
                     const std::optional<std::set<std::string>>& onlyFindings = {}) {
    std::vector<Diagnostic> stale;
    std::vector<Diagnostic> others;
    std::ranges::partition_copy(
        result.diagnostics, std::back_inserter(stale), std::back_inserter(others),
        [](const Diagnostic& one) { return one.kind == DiagnosticKind::staleBaseline; });
    Json json = checkJson(*result.source, result.report, onlyFindings);
    json.update({{"staleEntries", diagnosticListJson(stale)},
                 {"diagnostics", diagnosticListJson(others)},
                 {"command", checkCommandLine(*result.source, result.targets, result.baseline)},
                 {"baseline", toUtf8(std::filesystem::absolute(result.baseline))},
                 {"reasons", result.reasons},
                 {"scope", scopeOf(result.targets)},
                 {"serial", result.serial},
                 {"reading", result.reading},
                 {"isPartial", result.isPartial}});
    if (const std::optional<FindingChanges>& changes = result.changes) {
        json["changes"] = {{"mended", changes->mended},
                           {"unheard", changes->unheard},
                           {"appeared", changes->appeared}};
    }
    return json;
}

Reply checkReply(PageState& page, const std::optional<Scope>& scope,
                 const std::optional<std::set<std::string>>& onlyFindings = {}) {
    Json json;
    page.review.read(
        scope, [&](const Review::Result& result) { json = servedCheckJson(result, onlyFindings); });
    return jsonReply(json);
}

Reply startCheck(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const Review::Request request = page.checkRequest(arguments.value("targets", Json::array()));
    if (const std::string reuse = arguments.value("reuse", ""); reuse == "any") {
        page.review.checkOnce(request, task.progress());
    } else if (reuse == "running") {
        page.review.shareCheck(request, task.progress());
    } else {
        page.review.check(request, task.progress());
    }
    Reply reply = checkReply(page, scopeOf(request.targets));
    returnFreedMemory();
    return reply;
}

Reply sendCheck(PageState& page, const Json& arguments) {
    return checkReply(page, scopeFrom(arguments));
}

Reply acceptFinding(PageState& page, const Json& arguments) {
    const FindingOfSource found = findingFrom(page, arguments);
    if (arguments.value("accepted", true)) {
        acceptFindings(*found.source, page.shown().baseline, {found.finding},
                       arguments.value("reason", ""));
    } else {
        Baseline::update(page.baselineFile(), [&](Baseline& entries) {
            entries.forget(found.finding, found.source->place());
        });
    }
    const std::optional<Scope> scope = scopeFrom(arguments);
    const std::set<std::string> changed = page.review.applyBaseline(page.baselineFile(), scope);
    return arguments.value("changesOnly", false) ? checkReply(page, scope, changed)
                                                 : checkReply(page, scope);
}

Reply sendMatrix(PageState& page, const Json& arguments) {
    const auto id = arguments.at("id").get<std::string>();
    Json matrices;
    page.review.read(scopeFrom(arguments), [&](const Review::Result& result) {
        matrices = matrixSeamsJson(result.source->score(), result.report, id);
    });
    return jsonReply(matrices.contains(id) ? matrices[id] : Json::array());
}

} // namespace

std::vector<Route> checkRoutes() {
    return {{"POST", "api/check", startCheck},
            {"GET", "api/check", sendCheck},
            {"POST", "api/accept", acceptFinding},
            {"GET", "api/matrix", sendMatrix}};
}

} // namespace segue::server
