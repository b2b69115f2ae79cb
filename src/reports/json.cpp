#include "reports/json.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// The value, and its unit.
std::pair<Json, const char*> editedValueJson(const Edit::Value& value) {
    if (const auto* level = std::get_if<Decibels>(&value)) {
        return {level->value, "dB"};
    }
    if (const auto* time = std::get_if<Milliseconds>(&value)) {
        return {time->count, "ms"};
    }
    if (const auto* frame = std::get_if<FramePos>(&value)) {
        return {frame->index, "frames"};
    }
    if (const auto* shape = std::get_if<CurveShape>(&value)) {
        return {nameOf(*shape), ""};
    }
    if (const auto* tempo = std::get_if<Edit::Tempo>(&value)) {
        return {tempo->perMinute, "BPM"};
    }
    if (const auto* position = std::get_if<Edit::RulePosition>(&value)) {
        return {position->index + 1, ""};
    }
    return {std::holds_alternative<bool>(value) ? Json(std::get<bool>(value)) : Json(), ""};
}

Json editJson(const Edit& edit) {
    constexpr std::array parts{"object",
                               "entry-cue",
                               "exit-cue",
                               "clip",
                               "source",
                               "rule",
                               "source-fade-out",
                               "destination-fade-in",
                               "transition-segment",
                               "transition-fade-out",
                               "transition-fade-in"};
    constexpr std::array fields{"volume",         "time",
                                "play-at",        "trim-start",
                                "trim-end",       "fade-in-time",
                                "fade-in-curve",  "fade-out-time",
                                "fade-out-curve", "loop-start",
                                "loop-end",       "loop-crossfade",
                                "play-post-exit", "play-pre-entry",
                                "fade-time",      "fade-offset",
                                "fade-curve",     "remove-dc-offset",
                                "tempo",          "override-time-settings",
                                "position"};
    const auto valueJson = [](const Edit::Value& value) {
        const auto [number, unit] = editedValueJson(value);
        return Json{{"value", number}, {"unit", unit}};
    };
    return {{"object", edit.owner.label()},
            {"file", edit.owner.file},
            {"part", parts.at(static_cast<std::size_t>(edit.object.part))},
            {"origin", edit.origin},
            {"property", fields.at(static_cast<std::size_t>(edit.field))},
            {"old", valueJson(edit.before)},
            {"new", valueJson(edit.after)}};
}

} // namespace

std::string prettyText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string toText(const Json& json) {
    const std::string plain = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    return fmt::format("{}", fmt::join(split(plain, '<'), "\\u003c"));
}

Json diagnosticJson(const Diagnostic& diagnostic) {
    return {{"severity", nameOf(diagnostic.severity)},
            {"kind", nameOf(diagnostic.kind)},
            {"message", diagnostic.message},
            {"file", diagnostic.file},
            {"line", diagnostic.line},
            {"object", diagnostic.object},
            {"cure", diagnostic.cure},
            {"text", describe(diagnostic)}};
}

Json diagnosticListJson(std::span<const Diagnostic> diagnostics) {
    Json list = Json::array();
    std::ranges::transform(diagnostics, std::back_inserter(list), diagnosticJson);
    return list;
}

Json findingJson(const Finding& finding) {
    Json json = diagnosticJson(finding);
    json.update({{"id", finding.id()},
                 {"guid", finding.guid},
                 {"rule", finding.rule},
                 {"property", finding.property},
                 {"value", finding.value},
                 {"spoils", finding.spoilt},
                 {"measurement", finding.measurement},
                 {"details", finding.details},
                 {"cureVerified", finding.isCureVerified()},
                 {"fixable", finding.isFixable},
                 {"edits", Json::array()},
                 {"advisedEdits", Json::array()},
                 {"doubt", finding.edits.empty() ? "" : finding.doubt},
                 {"command", finding.command},
                 {"accepted", finding.accepted}});
    std::ranges::transform(
        finding.edits,
        std::back_inserter(json[finding.isCureVerified() ? "edits" : "advisedEdits"]), editJson);
    return json;
}

} // namespace segue
