#include "server/routes/routes.hpp"

#include "app/preferences.hpp"
#include "app/sources/readers.hpp"
#include "app/typed_path.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "server/memory.hpp"
#include "server/requests.hpp"
#include "server/saved_work.hpp"

namespace segue::server {
namespace {

namespace fs = std::filesystem;

Json sourceJson(const Workspace::Status& status) {
    if (!status.source) {
        return nullptr;
    }
    std::vector<std::string> saved;
    std::ranges::copy_if(status.saved, std::back_inserter(saved),
                         [](const std::string& name) { return !fs::is_directory(toPath(name)); });
    return {{"path", toUtf8(fs::weakly_canonical(status.source->path()))},
            {"kind", nameOf(status.source->kind())},
            {"opening", status.opening},
            {"reading", status.reading},
            {"saved", saved},
            {"problem", status.problem ? diagnosticJson(*status.problem) : Json()}};
}

Reply awaitState(PageState& page, const Json& arguments) {
    const Revisions::Revision revision = page.revisions.await(
        static_cast<Revisions::Revision>(countFrom(arguments.value("seen", "0"))));
    const auto [shown, status] = page.shownWithSource();
    std::vector<std::string> targets;
    std::ranges::transform(shown.targets, std::back_inserter(targets), keyOf);
    Json checks = Json::object();
    page.review.readAll([&](const Review::Result& result) {
        checks[scopeOf(result.targets)] = {{"serial", result.serial},
                                           {"isPartial", result.isPartial}};
    });
    const Json script = scriptJson(shown.opening.script);
    return jsonReply({{"version", 1},
                      {"revision", revision},
                      {"source", sourceJson(status)},
                      {"shown",
                       {{"serial", shown.serial},
                        {"targets", targets},
                        {"id", shown.id},
                        {"script", script},
                        {"hasScript", script != scriptJson({})},
                        {"check", shown.opening.check}}},
                      {"checks", std::move(checks)},
                      {"hasWwise", shown.opening.wwisePort.has_value()},
                      {"renders", page.renders.revision()},
                      {"tasks", page.tasks.done()}});
}

Reply cancelTask(PageState& page, const Json& arguments) {
    page.tasks.cancel(arguments.at("task").get<std::string>());
    return jsonReply(Json::object());
}

Reply openSource(PageState& page, const Json& arguments) {
    page.open(typedPath(arguments.at("path").get<std::string>()));
    return jsonReply(Json::object());
}

Reply showOpening(PageState& page, const Json& arguments) {
    const PageState::Shown shown = page.show(openingFrom(arguments));
    const bool isPageOpen = page.revisions.awaitReader(shown.revision, std::chrono::seconds(2));
    return jsonReply({{"isPageOpen", isPageOpen}});
}

Reply readSourceAgain(PageState& page, const Json& /*arguments*/) {
    page.workspace.readAgain();
    return jsonReply(Json::object());
}

Reply sendCatalog(PageState& page, const Json& /*arguments*/) {
    return jsonReply(catalogJson(*page.workspace.source()));
}

/// `kind` is "log", "video", "folder" or "source".
bool isOfKind(const fs::path& file, std::string_view kind) {
    const auto hasAnyOf = [&](std::initializer_list<std::string_view> extensions) {
        return std::ranges::count(extensions, extensionOf(file)) > 0;
    };
    if (kind == "log") {
        return hasAnyOf({".csv", ".tsv", ".txt", ".log"});
    }
    if (kind == "video") {
        return hasAnyOf({".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi"});
    }
    return kind != "folder" && readerOf(file) != nullptr;
}

/// A browser tells a page no paths, so the choice of a source needs these names.
Reply listFolder(PageState& /*page*/, const Json& arguments) {
    const fs::path asked = typedPath(arguments.value("path", ""));
    const std::string kind = arguments.value("kind", "source");
    std::error_code error;
    const fs::path folder = fs::canonical(asked.empty() ? homeFolder() : asked, error);
    Json entries = Json::array();
    for (fs::directory_iterator next(folder, error), end; !error && next != end;
         next.increment(error)) {
        const std::string name = toUtf8(next->path().filename());
        std::error_code ignored;
        const bool isFolder = next->is_directory(ignored);
        if (!name.starts_with('.') && (isFolder || isOfKind(next->path(), kind))) {
            entries.push_back(
                {{"name", name}, {"path", toUtf8(next->path())}, {"isFolder", isFolder}});
        }
    }
    if (error) {
        throw Error(
            {.kind = DiagnosticKind::folder, .message = error.message(), .file = toUtf8(asked)});
    }
    return jsonReply({{"path", toUtf8(folder)},
                      {"parent", toUtf8(folder.parent_path())},
                      {"entries", std::move(entries)}});
}

Reply sendPreferences(PageState& /*page*/, const Json& /*arguments*/) {
    const Preferences preferences = loadPreferences();
    return jsonReply({{"editor", preferences.editor},
                      {"length", preferences.length ? formatExactTime(*preferences.length) : ""},
                      {"recentSources", preferences.recentSources}});
}

Reply changePreferences(PageState& page, const Json& arguments) {
    updatePreferences([&](Preferences& preferences) {
        preferences.editor = arguments.value("editor", preferences.editor);
        if (arguments.contains("length")) {
            preferences.length = timeFrom(arguments["length"]);
        }
    });
    return sendPreferences(page, arguments);
}

Reply sendWork(PageState& page, const Json& /*arguments*/) {
    return jsonReply(loadPageValues(*page.workspace.source()));
}

Reply keepWork(PageState& page, const Json& arguments) {
    // What was sent just ahead of another source's opening is not that source's.
    if (const Workspace::Status status = page.workspace.status();
        status.source && status.opening == countFrom(arguments.at("opening"))) {
        savePageValues(*status.source, arguments.at("values"));
    }
    return jsonReply(Json::object());
}

Reply holdTakes(PageState& page, const Json& arguments) {
    page.takes.hold(arguments.at("tab").get<std::string>(),
                    arguments.at("takes").get<std::set<int>>());
    returnFreedMemory();
    return jsonReply(Json::object());
}

} // namespace

std::vector<Route> sourceRoutes() {
    return {{"GET", "api/state", awaitState},
            {"POST", "api/cancel", cancelTask},
            {"POST", "api/open", openSource},
            {"POST", "api/show", showOpening},
            {"POST", "api/reread", readSourceAgain},
            {"GET", "api/catalog", sendCatalog},
            {"GET", "api/folder", listFolder},
            {"GET", "api/work", sendWork},
            {"POST", "api/work", keepWork},
            {"POST", "api/hold", holdTakes},
            {"GET", "api/preferences", sendPreferences},
            {"POST", "api/preferences", changePreferences}};
}

} // namespace segue::server
