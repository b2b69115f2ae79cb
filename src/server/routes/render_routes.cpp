#include "server/routes/routes.hpp"

#include "app/options.hpp"
#include "app/rendering/request.hpp"
#include "app/script/command_line.hpp"
#include "base/files.hpp"
#include "server/requests.hpp"

#include <fmt/format.h>

namespace segue::server {
namespace {

Reply planTake(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto source = page.workspace.source();
    const Score& score = source->score();
    const Target target = targetFrom(score, arguments.at("target"));
    Plan plan = makePlan(*source, target, scriptFrom(arguments.value("script", Json::object())), {},
                         task.progress());
    const Json assumed = scriptJson({.set = plan.assumed}).at("set");
    Json json = shelveTake(page, source, passageOf(score, std::move(plan)));
    json["assumed"] = assumed;
    json["drivers"] = driversJson(score, target);
    return jsonReply(json);
}

/// What the Render button would do.
RenderRequest requestFrom(PageState& page, const Source& source, const Json& arguments) {
    Options options{.job = {.script = scriptFrom(arguments.value("script", Json::object()))}};
    const std::string extension = arguments.value("extension", ".wav");
    setOption(options, "type",
              {"the kind of file", extension.substr(extension.starts_with('.') ? 1 : 0)});
    // The slash makes it a folder, whatever its name.
    RenderRequest request{.job = options.job, .output = page.shown().opening.outputFolder / ""};
    for (const Target& target : targetsFrom(source.score(), arguments.at("targets"))) {
        request.targets.push_back(spellTarget(source.names(), target));
    }
    if (request.targets.empty()) {
        throw Error({.kind = DiagnosticKind::badRequest, .message = "a render needs a target"});
    }
    return request;
}

Reply describeRender(PageState& page, const Json& arguments) {
    const auto source = page.workspace.source();
    const RenderRequest request = requestFrom(page, *source, arguments);
    RenderOptions options = request.job.renderOptions;
    options.output = request.output;
    const std::string command =
        renderCommandLine(*source, targetsFrom(source->score(), arguments.at("targets")),
                          request.job.script, {}, options);
    return jsonReply({{"command", command + (arguments.value("open", false) ? " --open" : "")},
                      {"script", formatScript(request.job.script)}});
}

Reply renderFiles(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto source = page.workspace.source();
    const bool opens = arguments.value("open", false);
    Batch batch = batchOf(*source, requestFrom(page, *source, arguments));
    // The editor comes from the preferences, and the files from the render: no request names
    // either.
    batch.editor = opens ? chooseEditor("") : "";
    const std::vector<JobResult> results = renderBatch(*source, batch, task.progress());
    std::vector<std::string> files;
    for (const JobResult& result : results) {
        for (const RenderedFile& file : result.rendered.files) {
            files.push_back(toUtf8(std::filesystem::absolute(file.spec.path)));
        }
    }
    std::vector<Diagnostic> diagnostics = diagnosticsOf(results);
    if (opens) {
        std::ranges::copy(openResults(batch, results), std::back_inserter(diagnostics));
    }
    return jsonReply({{"files", files}, {"diagnostics", diagnosticListJson(diagnostics)}});
}

Reply parseScriptText(PageState& /*page*/, const Json& arguments) {
    return jsonReply(scriptJson(
        parseScript(arguments.at("text").get<std::string>(), toPath(arguments.value("name", "")))));
}

} // namespace

std::vector<Route> renderRoutes() {
    return {{"POST", "api/take", planTake},
            {"POST", "api/command", describeRender},
            {"POST", "api/render", renderFiles},
            {"POST", "api/script", parseScriptText}};
}

} // namespace segue::server
