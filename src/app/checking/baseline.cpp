#include "app/checking/baseline.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue {
namespace {

using Json = nlohmann::ordered_json;

constexpr int baselineVersion = 1;

Error badBaseline(const std::filesystem::path& path, std::string message, std::string cure) {
    return Error({.kind = DiagnosticKind::badBaseline,
                  .message = std::move(message),
                  .file = toUtf8(path),
                  .cure = std::move(cure)});
}

std::string textOf(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Severity severityOf(const Json& entry, const std::filesystem::path& path) {
    const std::string typed = entry.value("severity", "error");
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
        if (equalsIgnoringCase(trim(typed), nameOf(severity))) {
            return severity;
        }
    }
    throw badBaseline(path, fmt::format("\"{}\" is no severity", typed),
                      "write note, warning or error");
}

} // namespace

Baseline Baseline::load(const std::filesystem::path& path) {
    const std::string text = readFile(path);
    Baseline baseline;
    std::string place;
    try {
        // Copying and writing JSON recurse, so its depth is bounded as it is read.
        Json json = Json::parse(text, [&](int depth, auto /*event*/, const Json& /*value*/) {
            if (depth > limits::nesting) {
                throw badBaseline(path, "nests too deeply", "restore it from version control");
            }
            return true;
        });
        place = json.is_object() ? "in \"version\", " : "";
        if (const double version = json.value("version", 1.0); version > baselineVersion) {
            throw badBaseline(path, fmt::format("the baseline is of version {}", version),
                              "use a newer Segue");
        }
        place.clear();
        for (const Json& entry : json.at("accepted").get_ref<const Json::array_t&>()) {
            place = fmt::format("in {:.80}, ", textOf(entry));
            const std::string id = toLower(trim(entry.at("id").get_ref<const std::string&>()));
            baseline.entries_[id] = {severityOf(entry, path), textOf(entry)};
        }
        json["accepted"].clear();
        baseline.json_ = textOf(json);
    } catch (const Json::exception& error) {
        // The text starts with the library's own code for the error.
        const std::string_view what = error.what();
        throw badBaseline(
            path, fmt::format("not a baseline: {}{}", place, what.substr(what.find(' ') + 1)),
            "mend it, or delete it and write it again with --update-baseline");
    }
    return baseline;
}

void Baseline::save(const std::filesystem::path& path) const {
    Json json = Json::parse(json_);
    json["version"] = baselineVersion;
    Json& accepted = json["accepted"] = Json::array();
    for (const auto& [id, entry] : entries_) {
        accepted.push_back(Json::parse(entry.json));
    }
    writeFile(path, textOf(json, 2) + '\n');
}

void Baseline::accept(const Finding& finding) {
    const auto [kept, isNew] = entries_.try_emplace(finding.id());
    if (isNew || kept->second.severity < finding.severity) {
        Json json = Json::parse(kept->second.json);
        // The last three are for whoever reads the file.
        json.update({{"id", finding.id()},
                     {"severity", nameOf(finding.severity)},
                     {"kind", nameOf(finding.kind)},
                     {"object", finding.object},
                     {"message", finding.message}});
        kept->second = {finding.severity, textOf(json)};
    }
}

void Baseline::forget(const std::string& id) {
    entries_.erase(id);
}

void Baseline::apply(CheckReport& report) const {
    for (Finding& finding : report.findings) {
        const auto found = entries_.find(finding.id());
        finding.accepted = found != entries_.end() && finding.severity <= found->second.severity;
    }
}

} // namespace segue
