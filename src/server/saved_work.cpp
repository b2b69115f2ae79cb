#include "server/saved_work.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"

namespace segue::server {
namespace {

std::filesystem::path workFileOf(const Source& source) {
    return configFolder() / "pages" / (stableId(toUtf8(realPathOf(source.place()))) + ".json");
}

/// Nobody types this file, so one that is damaged only starts the page afresh.
Json loadWork(const Source& source) {
    const std::filesystem::path file = workFileOf(source);
    Json work = stampOf(file) ? Json::parse(readFile(file), nullptr, false) : Json();
    if (work.is_object() && work["version"].is_number() && work["version"] > 1) {
        throw Error({.kind = DiagnosticKind::unknownVersion,
                     .message = "was written by a newer Segue, so the page keeps nothing",
                     .file = toUtf8(file),
                     .cure = "use that Segue, or delete this file"});
    }
    return work.is_object() && work["values"].is_object() && work["baseline"].is_string()
               ? work
               : Json{{"version", 1},
                      {"source", toUtf8(realPathOf(source.place()))},
                      {"baseline", ""},
                      {"values", Json::object()}};
}

void updateWork(const Source& source, const std::function<void(Json&)>& change) {
    const std::filesystem::path file = workFileOf(source);
    std::error_code error;
    std::filesystem::create_directories(file.parent_path(), error);
    const FileLock lock(file);
    Json work = loadWork(source);
    change(work);
    writeFile(file, toText(work));
}

} // namespace

Json loadPageValues(const Source& source) {
    return loadWork(source).at("values");
}

void savePageValues(const Source& source, const Json& values) {
    updateWork(source, [&](Json& work) { work["values"].update(values); });
}

std::filesystem::path loadBaselineChoice(const Source& source) {
    const std::filesystem::path file = toPath(loadWork(source).value("baseline", ""));
    return !file.empty() && stampOf(file) ? file : "";
}

void saveBaselineChoice(const Source& source, const std::filesystem::path& baseline) {
    updateWork(source, [&](Json& work) { work["baseline"] = toUtf8(realPathOf(baseline)); });
}

} // namespace segue::server
