#include "cli/parser.hpp"

#include "base/text.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace segue::cli {
namespace {

std::string seeHelp(const Command& command) {
    return fmt::format("see `segue {} --help`", command.name);
}

/// What CLI11 is told to store for a flag without a value. Its own "true" could be a value.
constexpr std::string_view bareFlag = "\x01";

CLI::Option* declare(CLI::App& app, const Option& option) {
    const bool isFlag = option.values.empty() || option.valueIsOptional;
    const auto suffix = isFlag ? fmt::format("{{{}}}", bareFlag) : "";
    const auto names = (option.letter != 0 ? fmt::format("-{}{},", option.letter, suffix) : "") +
                       option.name + suffix;
    const auto count = static_cast<int>(split(option.values, ' ').size());
    CLI::Option* declared = isFlag
                                ? app.add_flag(names)
                                : app.add_option(names)->type_size(count)->type_name(option.values);
    return declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

/// As `choices` spell it, if there are any.
std::string checkedChoice(std::string_view name, const std::string& value,
                          const std::vector<std::string>& choices) {
    if (!choices.empty() && std::ranges::count(choices, toLower(value)) == 0) {
        throw usageError(fmt::format("{} cannot be \"{}\"", name, value),
                         fmt::format("choose one of {}", fmt::join(choices, ", ")));
    }
    return choices.empty() ? value : toLower(value);
}

const Option* findOption(const Command& command, std::string_view name) {
    const auto found = std::ranges::find(command.options, name, &Option::name);
    return found != command.options.end() ? &*found : nullptr;
}

Error lacksValue(const Option& option) {
    return usageError(option.name + " lacks a value", "write " + synopsis(option));
}

std::vector<std::string> valuesOf(const Command& command, const Option& option,
                                  const CLI::Option& parsed) {
    std::vector<std::string> values = parsed.results();
    for (std::string& value : values) {
        if (value == bareFlag) {
            value.clear();
            continue;
        }
        if (option.values.empty()) {
            throw usageError(option.name + " takes no value", "leave out the \"=\"");
        }
        // CLI11 takes the next word, whatever it is.
        if (findOption(command, value) != nullptr) {
            throw lacksValue(option);
        }
        value = checkedChoice(option.name, value, option.choices);
    }
    return values;
}

Error unknownOption(const Command& command, const std::string& word) {
    std::vector<std::string> names;
    names.reserve(command.options.size());
    for (const Option& option : command.options) {
        names.push_back(option.name);
    }
    const auto typed = word.substr(0, word.find('='));
    const auto nearest = typed.starts_with("--") ? nearestName(typed, names) : std::nullopt;
    return usageError(fmt::format("{} has no option {}", command.name, typed),
                      nearest ? fmt::format("did you mean {}?", *nearest) : seeHelp(command));
}

/// Operands are not declared to CLI11, which would split one in [brackets] at its commas.
void assignOperands(const Command& command, const std::vector<std::string>& leftOver,
                    Arguments::Values& values) {
    auto operand = command.operands.begin();
    bool optionsEnded = false;
    for (const std::string& word : leftOver) {
        if (!optionsEnded && word.size() > 1 && word[0] == '-') {
            optionsEnded = word == "--";
            if (!optionsEnded) {
                throw unknownOption(command, word);
            }
            continue;
        }
        // Word processors and chat programs make these of hyphens.
        if (!optionsEnded && (word.starts_with("\u2013") || word.starts_with("\u2014"))) {
            throw usageError(fmt::format("\"{}\" begins with a dash that is not a hyphen", word),
                             "type the option again; a name like that can follow --");
        }
        if (operand == command.operands.end()) {
            throw usageError(fmt::format("\"{}\" is one argument too many", word),
                             "put quotes around a name with spaces, or " + seeHelp(command));
        }
        values[operand->name].push_back(checkedChoice(operand->name, word, operand->choices));
        operand += operand->repeats ? 0 : 1;
    }
    for (const Operand& wanted : command.operands) {
        const bool comesFromWwise = wanted.name == "SOURCE" && values.contains("--wwise");
        if (wanted.required && !values.contains(wanted.name) && !comesFromWwise) {
            throw usageError(wanted.name + " is missing", "type " + synopsis(command));
        }
    }
}

/// CLI11 wants them last first. An optional value that can only be one of a few words is also
/// accepted after a space: "--stems bus".
std::vector<std::string> wordsForParser(const Command& command,
                                        std::span<const std::string> words) {
    std::vector<std::string> joined;
    for (const std::string& word : words) {
        const Option* option = joined.empty() ? nullptr : findOption(command, joined.back());
        if (option != nullptr && option->valueIsOptional &&
            std::ranges::find(option->choices, word) != option->choices.end()) {
            joined.back() += "=" + word;
        } else {
            joined.push_back(word);
        }
    }
    std::ranges::reverse(joined);
    return joined;
}

} // namespace

Arguments parseArguments(const Command& command, std::span<const std::string> words) {
    CLI::App app;
    app.set_help_flag();
    app.allow_extras()->allow_windows_style_options(false);
    std::vector<const CLI::Option*> declared;
    declared.reserve(command.options.size());
    for (const Option& option : command.options) {
        declared.push_back(declare(app, option));
    }
    try {
        app.parse(wordsForParser(command, words));
    } catch (const CLI::ArgumentMismatch& error) {
        // Its message begins with the option's name.
        const Option* option = findOption(command, split(error.what(), ':').front());
        throw option != nullptr ? lacksValue(*option) : usageError(error.what(), seeHelp(command));
    } catch (const CLI::ParseError& error) {
        throw usageError(error.what(), seeHelp(command));
    }
    Arguments::Values values;
    for (std::size_t i = 0; i < declared.size(); ++i) {
        if (declared[i]->count() > 0) {
            values[command.options[i].name] = valuesOf(command, command.options[i], *declared[i]);
        }
    }
    assignOperands(command, app.remaining(), values);
    return Arguments(std::move(values));
}

} // namespace segue::cli
