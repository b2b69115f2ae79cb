#include "base/files.hpp"
#include "reports/json.hpp"
#include "reports/reports.hpp"

namespace segue {

std::string loopJson(std::span<const LoopResult> results) {
    constexpr std::array methods{"tagged", "repeat", "whole", "tail", "crossfade", "given"};
    Json json{{"version", 1}, {"loops", Json::array()}};
    std::vector<Diagnostic> diagnostics;
    for (const LoopResult& result : results) {
        for (const Loop& loop : result.loops) {
            const Milliseconds length = toMilliseconds(loop.range.length(), result.rate);
            json["loops"].push_back(
                {{"source", toUtf8(result.source)},
                 {"begin", loop.range.begin.index},
                 {"end", loop.range.end.index},
                 {"rate", result.rate.hertz},
                 {"seconds", length.seconds()},
                 {"tempo", loop.tempo ? Json(loop.tempo->bpm) : Json()},
                 {"bars", loop.tempo ? Json(length.count / loop.tempo->bar().count) : Json()},
                 {"confidence", loop.confidence},
                 {"method", methods.at(static_cast<std::size_t>(loop.method))},
                 {"written", result.written && &loop == &result.loops.front()
                                 ? Json(toUtf8(*result.written))
                                 : Json()}});
        }
        diagnostics.insert(diagnostics.end(), result.diagnostics.begin(), result.diagnostics.end());
    }
    json["diagnostics"] = diagnosticListJson(diagnostics);
    return prettyText(json);
}

} // namespace segue
