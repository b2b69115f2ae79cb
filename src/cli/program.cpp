#include "cli/program.hpp"

#include "app/sources/source_files.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/help.hpp"
#include "cli/parser.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"

#include <fmt/format.h>

#include <csignal>

namespace segue::cli {
namespace {

bool asksForHelp(std::string_view word) {
    return word == "--help" || word == "-h";
}

const Command& findCommand(const std::string& name) {
    std::vector<std::string> names;
    for (const Command& command : commands()) {
        if (command.name == name) {
            return command;
        }
        if (!command.hidden) {
            names.push_back(command.name);
        }
    }
    std::string cure = fmt::format("choose one of {}", fmt::join(names, ", "));
    std::error_code ignored;
    if (name == "version" || toLower(name) == "-v") {
        cure = "did you mean --version?";
    } else if (name.starts_with('-')) {
        cure = "options follow the command; " + cure;
    } else if (std::filesystem::exists(toPath(name), ignored)) {
        cure = "put one before it: `list` shows what can be played, and `ui` opens the page";
    } else if (const auto nearest = nearestName(name, names)) {
        cure = fmt::format("did you mean \"{}\"?", *nearest);
    }
    throw usageError(fmt::format("\"{}\" is not a command", name), cure);
}

/// Refuses a file that an option names and that another argument names too, since writing the one
/// would destroy the other. Only a script may be read and then saved again.
void refuseSharedFiles(const Command& command, const Arguments& arguments) {
    std::vector<std::pair<std::string_view, std::string_view>> earlier;
    for (const Operand& operand : command.operands) {
        for (const std::string& file : arguments.all(operand.name)) {
            if (operand.completion == Completion::file) {
                earlier.emplace_back(operand.name, file);
            }
        }
    }
    for (const Option& option : command.options) {
        const auto path = arguments.path(option.name);
        std::error_code ignored;
        if (option.completion != Completion::file || !path || path->empty() ||
            std::filesystem::is_directory(*path, ignored)) {
            continue;
        }
        for (const auto& [name, file] : earlier) {
            const bool resaves = name.ends_with("script") && option.name.ends_with("script");
            if (!resaves && isSameFile(toPath(file), *path)) {
                throw Error(
                    {.kind = DiagnosticKind::usage,
                     .message =
                         name.starts_with('-')
                             ? fmt::format("is named by both {} and {}", name, option.name)
                             : fmt::format(
                                   "is one of the source's own files, so it cannot be the {} too",
                                   option.name),
                     .file = toUtf8(*path),
                     .cure = "give each a file of its own"});
            }
        }
        earlier.emplace_back(option.name, arguments.all(option.name).back());
    }
}

ExitStatus dispatch(const std::vector<std::string>& words) {
    if (words.empty()) {
        print(programHelp(Stream::err), Stream::err);
        return ExitStatus::failed;
    }
    if (words[0] == "--version") {
        print("segue " SEGUE_VERSION "\n");
        return ExitStatus::done;
    }
    if (asksForHelp(words[0]) || words[0] == "help") {
        print(words.size() > 1 ? commandHelp(findCommand(words[1])) : programHelp(Stream::out));
        return ExitStatus::done;
    }
    const Command& command = findCommand(words[0]);
    const auto rest = std::span(words).subspan(1);
    if (std::any_of(rest.begin(), std::ranges::find(rest, "--"), asksForHelp)) {
        print(commandHelp(command));
        return ExitStatus::done;
    }
    const Arguments typed = parseArguments(command, rest);
    if (command.prepare != nullptr) {
        command.prepare(typed);
    }
    const Arguments arguments = completeFromWwise(command, typed, Prompt::terminal);
    refuseSharedFiles(command, arguments);
    return command.run(arguments);
}

} // namespace

ExitStatus runProgram(const std::vector<std::string>& words) {
#ifdef SIGXFSZ
    // A write past a file size limit must fail like any other, so that its output is cleaned up.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    try {
        return dispatch(words);
    } catch (const Error& error) {
        report(error.diagnostic);
    } catch (const std::bad_alloc&) {
        report({.message = "ran out of memory", .cure = "try fewer --jobs, or a shorter length"});
    } catch (const std::exception& error) {
        report({.message = error.what()});
    }
    return ExitStatus::failed;
}

} // namespace segue::cli
