#include "server/routes/routes.hpp"

#include "app/preferences.hpp"
#include "app/rendering/batch.hpp"
#include "app/rendering/file_namer.hpp"
#include "app/script/command_line.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "server/json/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue::server {
namespace {

Reply planTake(Desk& desk, const Json& arguments) {
    Tasks::Running task(desk.tasks, arguments.value("task", ""));
    const auto source = desk.workspace.source();
    const Score& score = source->score();
    const Target target = targetFrom(score, arguments.at("target"));
    Plan plan = makePlan(*source, target, scriptFrom(arguments.value("script", Json::object())), {},
                         task.progress());
    const Json assumed = scriptJson({.set = plan.assumed}).at("set");
    Json json = shelveTake(desk, source, passageOf(score, std::move(plan)));
    json["assumed"] = assumed;
    json["drivers"] = driversJson(score, target);
    return jsonReply(json);
}

Reply sendBlock(Desk& desk, const Json& arguments) {
    Solo solo;
    if (const std::string side = arguments.value("side", "both"); side != "both") {
        solo = {static_cast<std::size_t>(countFrom(arguments.at("mark"))),
                side == "outgoing" ? SeamSide::outgoing : SeamSide::incoming};
    }
    const auto take = desk.takes.find(countFrom(arguments.at("take")));
    return floatsReply(*take->block(countFrom(arguments.at("block")), solo));
}

Reply sendPeaks(Desk& desk, const Json& arguments) {
    Tasks::Running task(desk.tasks, arguments.value("task", ""));
    return floatsReply(desk.takes.find(countFrom(arguments.at("take")))->scan(task.progress()));
}

/// What the Render button would do.
struct Order {
    std::shared_ptr<const Source> source;
    std::vector<Target> targets;
    Script script;
    std::filesystem::path folder;
    std::string extension;
    bool opensResult = false;
};

Order orderFrom(Desk& desk, const Json& arguments) {
    Order order{.source = desk.workspace.source(),
                .script = scriptFrom(arguments.value("script", Json::object())),
                .folder = desk.shown().opening.outputFolder,
                .extension = arguments.value("extension", ".wav"),
                .opensResult = arguments.value("open", false)};
    order.targets = targetsFrom(order.source->score(), arguments.at("targets"));
    // It becomes part of a path.
    const std::set<std::string> extensions{".wav", ".flac", ".ogg", ".opus", ".mp3"};
    if (!extensions.contains(order.extension) || order.targets.empty()) {
        throw Error({.kind = DiagnosticKind::badRequest,
                     .message = "a render needs a target and a format"});
    }
    return order;
}

Reply describeOrder(Desk& desk, const Json& arguments) {
    const Order order = orderFrom(desk, arguments);
    RenderOptions options{.output = order.folder, .extension = order.extension};
    if (order.targets.size() == 1 && (!order.folder.empty() || order.extension != ".wav")) {
        options.output /= FileNamer().name(order.targets.front().identity.name, order.extension);
    }
    const std::string command =
        renderCommandLine(*order.source, order.targets, order.script, {}, options);
    return jsonReply({{"command", command + (order.opensResult ? " --open" : "")},
                      {"script", formatScript(order.script)}});
}

/// The editor comes from the preferences, and the files from the render: no request names either.
void openResults(std::span<const JobResult> results, Diagnostics& diagnostics) {
    constexpr std::size_t mostOpened = 12;
    try {
        const std::string editor = loadPreferences().editor;
        for (const JobResult& result : results.first(std::min(results.size(), mostOpened))) {
            for (const RenderedFile& file : result.rendered.files) {
                openInApplication(editor, std::filesystem::absolute(file.spec.path));
            }
        }
    } catch (const Error& error) {
        diagnostics.add(error.diagnostic);
    }
    if (results.size() > mostOpened) {
        diagnostics.add({.severity = Severity::note,
                         .kind = DiagnosticKind::open,
                         .message = fmt::format("only the first {} were opened", mostOpened)});
    }
}

Reply renderOrder(Desk& desk, const Json& arguments) {
    Tasks::Running task(desk.tasks, arguments.value("task", ""));
    const Order order = orderFrom(desk, arguments);
    Batch batch{.folder = order.folder};
    for (const Target& target : order.targets) {
        batch.jobs.push_back({.target = spellTarget(order.source->names(), target),
                              .script = order.script,
                              .renderOptions = {.extension = order.extension}});
    }
    const std::vector<JobResult> results = renderBatch(*order.source, batch, task.progress());

    std::vector<std::string> files;
    Diagnostics diagnostics;
    for (const JobResult& result : results) {
        for (const RenderedFile& file : result.rendered.files) {
            files.push_back(toUtf8(std::filesystem::absolute(file.spec.path)));
        }
        for (const Diagnostic& diagnostic : result.rendered.diagnostics) {
            diagnostics.add(diagnostic);
        }
        if (result.failure) {
            diagnostics.add(*result.failure);
        }
    }
    if (order.opensResult) {
        openResults(results, diagnostics);
    }
    return jsonReply({{"files", files}, {"diagnostics", diagnosticListJson(diagnostics.all())}});
}

Reply parseScriptText(Desk& /*desk*/, const Json& arguments) {
    return jsonReply(scriptJson(
        parseScript(arguments.at("text").get<std::string>(), toPath(arguments.value("name", "")))));
}

} // namespace

std::vector<Route> renderRoutes() {
    return {{"POST", "api/take", planTake},      {"GET", "api/audio", sendBlock},
            {"POST", "api/peaks", sendPeaks},    {"POST", "api/command", describeOrder},
            {"POST", "api/render", renderOrder}, {"POST", "api/script", parseScriptText}};
}

} // namespace segue::server
