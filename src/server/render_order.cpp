#include "server/render_order.hpp"

#include "app/options.hpp"
#include "app/typed_path.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "server/requests.hpp"

#include <fmt/format.h>

namespace segue::server {
namespace {

/// The options that a request may give, each with what the page calls it.
const std::map<std::string_view, std::string_view> optionLabels{
    {"rate", "the sample rate"},
    {"resample", "the resampling"},
    {"loop", "looping"},
    {"no-intro", "leaving out the intro"},
    {"log", "the log"},
    {"log-offset", "the log's start"},
    {"fps", "the frame rate"},
    {"timestamp", "the time stamp"},
    {"format", "the bit depth"},
    {"type", "the kind of file"},
    {"stems", "stems"},
    {"group", "a group of stems"},
    {"video", "the video"},
    {"markers", "a marker file"},
    {"loudness", "measuring the loudness"},
    {"normalize", "the loudness"}};

std::filesystem::path absoluteTypedPath(std::string_view text) {
    return std::filesystem::absolute(typedPath(text)).lexically_normal();
}

/// In the order of app's table, which is also the order in which the command line applies them.
std::vector<GivenOption> givenOptionsFrom(const Json& json) {
    for (const auto& [name, values] : json.items()) {
        if (!optionLabels.contains(name)) {
            throw Error({.kind = DiagnosticKind::badRequest,
                         .message = fmt::format("a render has no option \"{}\"", name)});
        }
    }
    std::vector<GivenOption> options;
    for (const OptionSetter& setter : optionSetters()) {
        const std::string name(setter.name);
        // A single value is a range of one.
        for (const Json& value : json.value(name, Json::array())) {
            const std::string text(
                trim(value.is_string() ? value.get<std::string>() : toText(value)));
            if (!text.empty()) {
                const bool isPath = name == "log" || name == "video";
                options.push_back({name, isPath ? toUtf8(absoluteTypedPath(text)) : text});
            }
        }
    }
    return options;
}

} // namespace

Order orderFrom(const Source& source, const Json& arguments) {
    Order order{.options = givenOptionsFrom(arguments.value("options", Json::object()))};
    Options options{.job = {.script = scriptFrom(arguments.value("script", Json::object()))}};
    for (const auto& [name, text] : order.options) {
        setOption(options, name, {std::string(optionLabels.at(name)), text});
    }
    order.job = std::move(options.job);
    if (arguments.contains("onlyFor")) {
        order.leftOut = fitScript(source.names(), targetsFrom(source.score(), arguments["onlyFor"]),
                                  order.job.script);
    }
    return order;
}

RenderOrder renderOrderFrom(std::shared_ptr<const Source> source, const Json& arguments,
                            const std::filesystem::path& usualFolder) {
    const std::vector<Target> targets = targetsFrom(source->score(), arguments.at("targets"));
    if (targets.empty()) {
        throw Error({.kind = DiagnosticKind::badRequest, .message = "a render needs a target"});
    }
    Json whole = arguments;
    if (const std::string extension = arguments.value("extension", ".wav"); extension != ".wav") {
        // An empty one is a mistake, and does not mean the usual kind.
        whole["options"]["type"] = extension.size() > 1 && extension.front() == '.'
                                       ? extension.substr(1)
                                       : (extension.empty() ? "." : extension);
    }
    Order order = orderFrom(*source, whole);
    const std::string typedFolder(trim(arguments.value("folder", "")));
    const auto folder = typedFolder.empty() ? usualFolder : absoluteTypedPath(typedFolder);
    RenderRequest request{.job = order.job,
                          .output = outputIn(folder, arguments.value("name", ""), *source, targets,
                                             order.job.renderOptions)};
    for (const Target& target : targets) {
        request.targets.push_back(spellTarget(source->names(), target));
    }
    RenderOrder render{.batch = batchOf(*source, request),
                       .opensResult = arguments.value("open", false),
                       .title = nameForOutput(*source, targets.front()),
                       .command = renderCommandLine(*source, targets, order.job.script,
                                                    order.options, request.output),
                       .leftOut = std::move(order.leftOut)};
    render.title += targets.size() > 1 ? " and " + counted(targets.size() - 1, "other") : "";
    render.command += render.opensResult ? " --open" : "";
    render.source = std::move(source);
    return render;
}

Delivery deliver(RenderOrder order, const Progress& progress) {
    // The editor comes from the preferences, and the files from the render: no request names
    // either.
    order.batch.editor = order.opensResult ? chooseEditor("") : "";
    Delivery delivery{renderBatch(*order.source, order.batch, progress)};
    delivery.diagnostics = diagnosticsOf(delivery.results);
    std::ranges::transform(order.leftOut, std::back_inserter(delivery.diagnostics),
                           &LeftOut::reason);
    if (order.opensResult) {
        std::ranges::copy(openResults(order.batch, delivery.results),
                          std::back_inserter(delivery.diagnostics));
    }
    return delivery;
}

} // namespace segue::server
