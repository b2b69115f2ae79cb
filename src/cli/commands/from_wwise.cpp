#include "app/names/target.hpp"
#include "app/preferences.hpp"
#include "app/script/script.hpp"
#include "app/sources/locate.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "cli/parser.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "wwise/addon.hpp"
#include "wwise/paths.hpp"

#include <fmt/format.h>

// What the add-on's menu items run. Installed add-ons keep this command line, so it may only grow.
namespace segue::cli {
namespace {

/// Outside the project, where source control would notice them.
std::filesystem::path folderForRenders(const std::filesystem::path& project) {
    auto folder = cacheFolder() / "renders" / project.stem();
    std::filesystem::create_directories(folder);
    return folder;
}

/// The ordinary command that a menu item stands for, after "segue".
std::vector<std::string> wordsForMenuItem(const Arguments& arguments) {
    const auto folder = wwise::fromWwisePath(*arguments.text("PROJECT"));
    const auto project = findProjectFile(folder).value_or(folder);
    const auto action = *arguments.text("ACTION");

    std::vector<std::string> words{action == "render" ? "render" : "ui", toUtf8(project)};
    std::ranges::copy(arguments.all("GUID"), std::back_inserter(words));
    words.push_back(fmt::format("--wwise={}", arguments.has("--wwise") ? *readWwisePort(arguments)
                                                                       : wwise::defaultPort()));
    words.insert(words.end(), {"-o", toUtf8(folderForRenders(project))});
    if (action == "render") {
        words.emplace_back("--open");
        if (const auto length = loadPreferences().length) {
            words.insert(words.end(), {"-t", formatExactTime(*length)});
        }
    } else {
        words.emplace_back("--reuse");
        if (action == "check") {
            words.emplace_back("--check");
        }
    }
    return words;
}

ExitStatus runMenuItem(const Arguments& arguments) {
    auto words = wordsForMenuItem(arguments);
    const Command& command = *std::ranges::find(commands(), words.front(), &Command::name);
    const auto completed = completeFromWwise(
        command, parseArguments(command, std::span(words).subspan(1)), Prompt::window);
    if (command.name == "render") {
        return command.run(completed);
    }
    // The page's process can tell nobody why it failed to start, so that is found out here.
    const Source source(*completed.path("SOURCE"));
    Diagnostics ignored;
    for (const std::string& target : completed.all("TARGET")) {
        resolveTarget(source.names(), target, ignored);
    }
    // Wwise logs our messages only once we have ended, and the page may stay open all day.
    words.insert(words.begin(), toUtf8(executablePath()));
    startDetached(words);
    return ExitStatus::done;
}

ExitStatus runFromWwise(const Arguments& arguments) {
    try {
        const auto status = runMenuItem(arguments);
        if (status != ExitStatus::done) {
            showInWindow("Not all of it could be rendered. Wwise's Logs view will say why, under "
                         "General.");
        }
        return status;
    } catch (const Error& error) {
        showInWindow(error.what());
        throw;
    }
}

} // namespace

Command fromWwiseCommand() {
    Operand action{.name = "ACTION", .help = "The menu item"};
    for (const wwise::MenuItem& item : wwise::menuItems) {
        action.choices.emplace_back(item.action);
    }
    return {.name = "from-wwise",
            .summary = "Do what an item of the add-on's menu says",
            .operands = {action,
                         {.name = "PROJECT", .help = "The project's folder, as Wwise spells it"},
                         {.name = "GUID", .help = "The selected objects", .repeats = true}},
            .options = {wwiseOptions().front()},
            .run = runFromWwise,
            .hidden = true};
}

} // namespace segue::cli
