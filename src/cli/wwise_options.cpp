#include "cli/wwise_options.hpp"

#include "app/sources/locate.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "bridge/connect.hpp"
#include "cli/terminal.hpp"

#include <fmt/format.h>

#include <fstream>

namespace segue::cli {
namespace {

const Operand* operandNamed(const Command& command, std::string_view name) {
    const auto found = std::ranges::find(command.operands, name, &Operand::name);
    return found == command.operands.end() ? nullptr : &*found;
}

/// Tells `render --wwise Story` from `render --wwise MyGame`. A folder called Story may well
/// exist, holding the stems of the last run.
bool namesSource(const std::string& word) {
    std::error_code error;
    return toLower(word).ends_with(".wproj") ||
           std::filesystem::is_regular_file(toPath(word), error) || findProjectFile(toPath(word));
}

bool isPlayableInWwise(const wwise::Object& object) {
    constexpr std::array types{"Event",
                               "MusicSegment",
                               "MusicPlaylistContainer",
                               "MusicSwitchContainer",
                               "Sound",
                               "RandomSequenceContainer",
                               "SwitchContainer",
                               "BlendContainer"};
    return std::ranges::find(types, object.type) != types.end();
}

void takeSelection(const wwise::Authoring& authoring, const Operand& target,
                   Arguments::Values& values) {
    for (const wwise::Object& object : authoring.selection()) {
        if (isPlayableInWwise(object) && (target.repeats || !values.contains(target.name))) {
            values[target.name].push_back(object.guid);
        }
    }
    if (!values.contains(target.name)) {
        report({.severity = Severity::note,
                .kind = DiagnosticKind::wwiseSelection,
                .message = "nothing that can be played is selected in Wwise"});
    }
}

void offerToSave(const wwise::Authoring& authoring, const Arguments& arguments, Prompt prompt) {
    if (!authoring.hasUnsavedEdits()) {
        return;
    }
    constexpr auto question =
        "Wwise has unsaved edits, and Segue reads the saved files. Save the project now?";
    if (arguments.has("--save") || askYesOrNo(question, prompt) == true) {
        authoring.save();
    } else {
        report({.severity = Severity::warning,
                .kind = DiagnosticKind::wwiseUnsaved,
                .message = "Wwise has unsaved edits, which Segue does not see",
                .cure = "save the project, or add --save"});
    }
}

void explainGeneratingOnce() {
    const auto explained = configFolder() / "via-bank-explained";
    std::error_code error;
    if (std::filesystem::exists(explained, error)) {
        return;
    }
    print("--via-bank has Wwise make a temporary Event and generate its bank, and then deletes "
          "both.\n"
          "Generating also refreshes the Init bank and the auto-defined banks, and runs the\n"
          "project's own pre- and post-generation steps.\n",
          Stream::err);
    if (askYesOrNo("Go on?", Prompt::terminal) == false) {
        throw cancelled();
    }
    // Where this cannot be written, the worst is that it is explained again.
    std::filesystem::create_directories(configFolder(), error);
    const std::ofstream marker(explained);
}

} // namespace

std::vector<Option> wwiseOptions() {
    return {{.name = "--wwise",
             .values = "PORT",
             .help = "Work with the running Wwise: its project is the default SOURCE, and its "
                     "selection the default TARGET. PORT is WAAPI's for HTTP (8090)",
             .valueIsOptional = true},
            {.name = "--save", .help = "With --wwise, save unsaved edits without asking"}};
}

std::optional<int> readWwisePort(const Arguments& arguments) {
    const auto port = arguments.text("--wwise");
    if (!port) {
        return std::nullopt;
    }
    return port->empty() ? wwise::defaultPort() : wwise::parsePort(*port);
}

Arguments completeFromWwise(const Command& command, const Arguments& arguments, Prompt prompt) {
    const auto port = readWwisePort(arguments);
    const Operand* source = operandNamed(command, "SOURCE");
    if (!port || source == nullptr) {
        if (arguments.has("--save")) {
            throw usageError("--save has Wwise save its project", "add --wwise");
        }
        return arguments;
    }
    auto values = arguments.values();
    const Operand* target = operandNamed(command, "TARGET");
    if (const auto first = arguments.text("SOURCE");
        first && target != nullptr && !namesSource(*first) &&
        (target->repeats || !arguments.has("TARGET"))) {
        values["TARGET"].insert(values["TARGET"].begin(), *first);
        values.erase("SOURCE");
    }

    try {
        if (!values.contains("SOURCE")) {
            const auto open = wwise::Authoring({.port = *port}).projectFile();
            values["SOURCE"] = {toUtf8(open)};
        }
        const auto authoring = connectToProject(*port, toPath(values["SOURCE"].front()));
        offerToSave(authoring, arguments, prompt);
        if (target != nullptr && !values.contains("TARGET") && !arguments.has("--all") &&
            !arguments.has("--batch")) {
            takeSelection(authoring, *target, values);
        }
    } catch (const Error& error) {
        if (!values.contains("SOURCE") && (source->required || values.contains("TARGET"))) {
            throw;
        }
        Diagnostic warning = error.diagnostic;
        warning.severity = Severity::warning;
        report(warning);
    }
    return Arguments(std::move(values));
}

std::unique_ptr<TemporaryBank> generateTemporaryBank(const Arguments& arguments,
                                                     const Source& project,
                                                     std::span<const Job> jobs,
                                                     ExitStatus& status) {
    const auto authoring = requireWwise(arguments, "--via-bank");
    explainGeneratingOnce();
    catchInterrupts();
    print("Wwise is generating the bank\n", Stream::err);
    Diagnostics diagnostics;
    try {
        auto bank = std::make_unique<TemporaryBank>(authoring, project, jobs, diagnostics,
                                                    [](double) { return !interrupted(); });
        status = std::max(status, report(diagnostics.all()));
        return bank;
    } catch (const Error&) {
        report(diagnostics.all());
        throw;
    }
}

wwise::Authoring requireWwise(const Arguments& arguments, std::string_view feature) {
    const auto port = readWwisePort(arguments);
    if (!port) {
        throw usageError(fmt::format("{} needs a running Wwise", feature), "add --wwise");
    }
    return connectToProject(*port, *arguments.path("SOURCE"));
}

} // namespace segue::cli
