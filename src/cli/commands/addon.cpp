#include "wwise/addon.hpp"
#include "app/sources/locate.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "cli/terminal.hpp"
#include "wwise/waapi.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

/// Empty for the user's add-on.
std::filesystem::path addonProjectFolder(const Arguments& arguments) {
    const auto given = arguments.path("--project");
    if (!given) {
        return {};
    }
    const auto project = findProjectFile(*given);
    if (!project) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = "is not a Wwise project",
                     .file = toUtf8(*given),
                     .cure = "name the .wproj or its folder"});
    }
    return std::filesystem::canonical(*project).parent_path();
}

ExitStatus runAddon(const Arguments& arguments) {
    const auto folder = addonProjectFolder(arguments);
    const auto file = printable(toUtf8(wwise::addonFile(folder)));
    if (arguments.text("ACTION") == "remove") {
        print(wwise::removeAddon(folder) ? fmt::format("Removed {}\n", file)
                                         : fmt::format("There is no {} to remove\n", file));
        return ExitStatus::done;
    }
    const auto port = arguments.text("--wwise");
    wwise::installAddon(
        {executablePath(), folder, port ? std::optional(wwise::parsePort(*port)) : std::nullopt});
    print(fmt::format("Wrote {}\n"
                      "{} Wwise, then right-click an Event, a segment, a playlist or a music\n"
                      "switch container and look under Segue. If you move Segue, install again.\n",
                      file, folder.empty() ? "Restart" : "Reopen the project in"));
    return ExitStatus::done;
}

} // namespace

Command addonCommand() {
    return {.name = "addon",
            .summary = "Put Segue in Wwise's context menus, or take it out",
            .operands = {{.name = "ACTION",
                          .help = "install or remove",
                          .choices = {"install", "remove"}}},
            .options = {{.name = "--project",
                         .values = "PATH",
                         .help = "For everyone who opens this project, in place of all of your "
                                 "own projects",
                         .completion = Completion::file},
                        {.name = "--wwise",
                         .values = "PORT",
                         .help = "WAAPI's HTTP port, if you have changed it from 8090"}},
            .examples = {{"addon install", "Add the menu for all your projects"}},
            .run = runAddon};
}

} // namespace segue::cli
