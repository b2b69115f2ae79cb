#include "server/routes/routes.hpp"

#include "app/looping/loop_options.hpp"
#include "app/options.hpp"
#include "app/typed_path.hpp"
#include "base/files.hpp"
#include "media/open_media.hpp"

#include <fmt/format.h>

namespace segue::server {
namespace {

std::shared_ptr<LoopEditor> loopEditorOf(PageState& page) {
    return page.loopEditor.of(page.workspace.source());
}

/// Its keys are the options of `segue loop`. Null, false and an empty text leave one out.
LoopRequest loopOptionsFrom(const Json& options) {
    LoopRequest request;
    readLoopOptions(
        [&](std::string_view name) -> std::optional<std::string> {
            const Json value = options.value(std::string(name), Json());
            std::string text = value.is_string() ? value.get<std::string>() : toText(value);
            if (value.is_null() || value == false || text.empty()) {
                return std::nullopt;
            }
            return text;
        },
        "", request);
    return request;
}

LoopPoints loopPointsFrom(const Json& arguments) {
    const std::optional<LoopPoints> points = loopOptionsFrom(arguments.at("points")).points;
    if (!points) {
        throw Error({.kind = DiagnosticKind::badRequest, .message = "a loop needs its points"});
    }
    return *points;
}

Json loopSummaryJson(const Loop& loop, SampleRate rate) {
    const LoopPoints points = pointsOf(loop, rate);
    return {
        {"points",
         {{"begin", loop.range.begin.index},
          {"end", loop.range.end.index},
          {"intro-from", points.introFrom ? Json(points.introFrom->index) : Json()},
          {"no-intro", !points.introFrom},
          {"join", wordFor(points.join, loopJoinWords)},
          {"join-length", points.joinLength ? fmt::format("{}ms", points.joinLength->count) : ""},
          {"tempo", loop.tempo ? Json(loop.tempo->bpm) : Json()},
          {"beats-per-bar", loop.tempo.value_or(Tempo{}).beatsPerBar}}},
        {"confidence", loop.confidence},
        {"bars", describeBars(loop, rate)},
        {"method", describeMethod(loop, rate)}};
}

/// What the Export button would do.
LoopRequest exportFrom(PageState& page, const Source& source, const Json& arguments) {
    Options options;
    setOption(options, "type", {"the kind of file", arguments.value("type", "wav")});
    setOption(options, "format", {"the bit depth", arguments.value("format", "s24")});
    const RenderOptions& kind = options.job.renderOptions;
    // With no name it ends in a slash, which makes it a folder.
    std::filesystem::path output =
        page.shown().opening.outputFolder / typedPath(arguments.value("name", ""));
    output = output.empty() ? "./" : output;
    if (output.has_filename() && !hasAudioExtension(output)) {
        output += kind.extension;
    }
    return {.inputs = {source.place()},
            .output = output,
            .extension = kind.extension,
            .format = kind.format,
            .points = loopPointsFrom(arguments)};
}

Reply describeRecording(PageState& page, const Json& /*arguments*/) {
    const auto editor = loopEditorOf(page);
    return jsonReply({{"rate", editor->rate().hertz},
                      {"length", editor->length().count},
                      {"blockLength", blockLength.count},
                      {"peaks", editor->peaks(2048)}});
}

Reply listLoops(PageState& page, const Json& arguments) {
    const auto editor = loopEditorOf(page);
    Json loops = Json::array();
    for (const Loop& loop : editor->find(loopOptionsFrom(arguments).hints)) {
        loops.push_back(loopSummaryJson(loop, editor->rate()));
    }
    return jsonReply(loops);
}

Reply describeExport(PageState& page, const Json& arguments) {
    const auto editor = loopEditorOf(page);
    const LoopPoints points = loopPointsFrom(arguments);
    const LoopRequest request = exportFrom(page, editor->source(), arguments);
    return jsonReply(
        {{"bars", describeBars(editor->loopOf(points), editor->rate())},
         {"gain", editor->gainOf(points).value},
         {"command", loopCommandLine(request)},
         {"replaces", replacesForeignFile(request) ? Json(toUtf8(request.output)) : Json()}});
}

Reply judgeLoop(PageState& page, const Json& arguments) {
    return jsonReply(diagnosticListJson(loopEditorOf(page)->faultsOf(loopPointsFrom(arguments))));
}

Reply sendLoopBlock(PageState& page, const Json& arguments) {
    const auto editor = loopEditorOf(page);
    const std::int64_t block = countFrom(arguments.at("block"));
    if (block > INT32_MAX) {
        throw Error({.kind = DiagnosticKind::badRequest, .message = "there is no such block"});
    }
    const FrameRange range{FramePos{} + blockLength * block,
                           FramePos{} + blockLength * (block + 1)};
    return floatsReply(arguments.contains("points")
                           ? editor->looped(loopPointsFrom(arguments), range)
                           : editor->recorded(range));
}

Reply exportLoop(PageState& page, const Json& arguments) {
    const LoopResult result =
        makeLoops(exportFrom(page, *page.workspace.source(), arguments)).at(0);
    return jsonReply(
        {{"file", result.written
                      ? Json(toUtf8(std::filesystem::absolute(*result.written).lexically_normal()))
                      : Json()},
         {"diagnostics", diagnosticListJson(result.diagnostics)}});
}

} // namespace

std::vector<Route> loopRoutes() {
    return {
        {"POST", "api/loop/recording", describeRecording}, {"POST", "api/loop/find", listLoops},
        {"POST", "api/loop/plan", describeExport},         {"POST", "api/loop/check", judgeLoop},
        {"POST", "api/loop/audio", sendLoopBlock},         {"POST", "api/loop/export", exportLoop}};
}

} // namespace segue::server
