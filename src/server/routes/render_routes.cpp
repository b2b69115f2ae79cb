#include "server/routes/routes.hpp"

#include "app/listing.hpp"
#include "app/names/picks.hpp"
#include "base/files.hpp"
#include "server/requests.hpp"

namespace segue::server {
namespace {

Reply planTake(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto source = page.workspace.source();
    const Score& score = source->score();
    const Target target = targetFrom(score, arguments.at("target"));
    const Order order = orderFrom(*source, arguments);
    Plan plan = makePlan(*source, target, order.job.script, order.job.planOptions, task.progress());
    std::ranges::transform(order.leftOut, std::back_inserter(plan.diagnostics), &LeftOut::reason);
    const Json assumed = scriptJson({.set = plan.assumed}).at("set");
    Json json = shelveTake(page, source, passageOf(score, std::move(plan)));
    json["assumed"] = assumed;
    json["drivers"] = driversJson(score, target);
    return jsonReply(json);
}

RenderOrder renderOrderOf(PageState& page, const Json& arguments) {
    return renderOrderFrom(page.workspace.source(), arguments, page.shown().opening.outputFolder);
}

std::string fullPathText(const std::filesystem::path& path) {
    return toUtf8(std::filesystem::absolute(path.empty() ? "." : path).lexically_normal());
}

Reply describeRender(PageState& page, const Json& arguments) {
    const RenderOrder order = renderOrderOf(page, arguments);
    Json leftOut = Json::array();
    for (const auto& [change, reason] : order.leftOut) {
        leftOut.push_back({{"name", change.name},
                           {"value", change.value ? Json(*change.value) : Json()},
                           {"reason", diagnosticJson(reason)}});
    }
    const auto replaced = foreignFileIn(order.batch);
    return jsonReply({{"command", order.command},
                      {"script", formatScript(order.batch.jobs.front().script)},
                      {"title", order.title},
                      {"usualFolder", fullPathText(page.shown().opening.outputFolder)},
                      {"replaces", replaced ? Json(fullPathText(*replaced)) : Json()},
                      {"leftOut", std::move(leftOut)}});
}

Reply renderFiles(PageState& page, const Json& arguments) {
    Tasks::Running task(page.tasks, arguments.value("task", ""));
    const auto [results, diagnostics] = deliver(renderOrderOf(page, arguments), task.progress());
    std::vector<std::string> files;
    for (const JobResult& result : results) {
        for (const RenderedFile& file : result.rendered.files) {
            files.push_back(toUtf8(std::filesystem::absolute(file.spec.path)));
        }
    }
    return jsonReply({{"files", files}, {"diagnostics", diagnosticListJson(diagnostics)}});
}

Json writtenFileJson(const RenderedFile& file) {
    const OutputSpec& spec = file.spec;
    const auto& loudness = file.loudness;
    Json json{
        {"path", fullPathText(spec.path)},
        {"seconds", toMilliseconds(spec.length, spec.rate).seconds()},
        {"loopSeconds",
         spec.loop ? Json(toMilliseconds(spec.loop->begin, spec.rate).seconds()) : Json()},
        {"lufs", loudness && loudness->integrated ? Json(loudness->integrated->value) : Json()},
        {"truePeak", loudness ? Json(loudness->truePeak.value) : Json()},
        {"sidecars", Json::array()}};
    std::ranges::transform(file.sidecars, std::back_inserter(json["sidecars"]), fullPathText);
    return json;
}

Reply sendRenders(PageState& page, const Json& /*arguments*/) {
    const OptionWords states{"waiting", "rendering", "done", "failed", "cancelled"};
    Json list = Json::array();
    for (const RenderQueue::Entry& entry : page.renders.entries()) {
        Json files = Json::array();
        std::ranges::transform(entry.files, std::back_inserter(files), writtenFileJson);
        list.push_back({{"id", entry.id},
                        {"title", entry.title},
                        {"command", entry.command},
                        {"state", wordFor(entry.state, states)},
                        {"task", entry.task()},
                        {"files", std::move(files)},
                        {"diagnostics", diagnosticListJson(entry.diagnostics)}});
    }
    return jsonReply(list);
}

Reply queueRender(PageState& page, const Json& arguments) {
    return jsonReply({{"id", page.renders.add(renderOrderOf(page, arguments))}});
}

Reply cancelRender(PageState& page, const Json& arguments) {
    page.renders.cancel(static_cast<int>(countFrom(arguments.at("id"))));
    return jsonReply(Json::object());
}

Reply clearRenders(PageState& page, const Json& /*arguments*/) {
    page.renders.clear();
    return jsonReply(Json::object());
}

Reply sendPicks(PageState& page, const Json& arguments) {
    const auto source = page.workspace.source();
    const Score& score = source->score();
    const auto nodes = nodesPlayedBy(score, targetFrom(score, arguments.at("target")));
    return jsonReply(scriptJson({.picks = possiblePicks(source->names(), nodes)}).at("picks"));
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
            {"POST", "api/script", parseScriptText},
            {"GET", "api/renders", sendRenders},
            {"POST", "api/renders", queueRender},
            {"POST", "api/renders/cancel", cancelRender},
            {"POST", "api/renders/clear", clearRenders},
            {"GET", "api/picks", sendPicks}};
}

} // namespace segue::server
