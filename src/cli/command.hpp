#pragma once

#include "app/exit_status.hpp"
#include "base/time.hpp"

#include <filesystem>
#include <map>
#include <span>

// A command is plain data, from which come its parser, its help, the man page and the shell
// completions. To add one, write a file in commands/ and list it in commands.cpp.
namespace segue::cli {

/// What a shell should offer for a value that has no `choices`.
enum class Completion { nothing, file, folder };

struct Option {
    /// "--length". Arguments knows it by this.
    std::string name;
    /// 't' for -t.
    char letter = 0;
    /// One word for each value that it takes: "TIME", or "TIME NAME[=VALUE]". Empty for a flag.
    std::string values;
    /// A sentence without its full stop.
    std::string help;
    /// The only values that it accepts, if any are listed.
    std::vector<std::string> choices;
    /// The value may be left out, and so must be attached: --open[=APP].
    bool valueIsOptional = false;
    /// Each use adds to the others. Else the last one wins.
    bool repeats = false;
    Completion completion = Completion::nothing;
};

struct Operand {
    /// "SOURCE". Arguments knows it by this.
    std::string name;
    std::string help;
    bool required = true;
    /// Takes all the rest.
    bool repeats = false;
    std::vector<std::string> choices;
    Completion completion = Completion::nothing;
};

/// What was typed, by the names of options and operands. A bad value throws Error.
class Arguments {
public:
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;
    explicit Arguments(Values values) : values_(std::move(values)) {}

    const Values& values() const { return values_; }
    bool has(std::string_view name) const { return values_.contains(name); }
    /// Every value of every use, in order. A flag, or a value left out, is an empty text.
    std::span<const std::string> all(std::string_view name) const;

    /// These three give the last value.
    std::optional<std::string> text(std::string_view name) const;
    std::optional<std::filesystem::path> path(std::string_view name) const;
    std::optional<int> integer(std::string_view name, int lowest, int highest) const;

private:
    Values values_;
};

/// For a command that was typed wrongly.
Error usageError(std::string message, std::string cure = {});

struct Example {
    /// What follows "segue ".
    std::string arguments;
    std::string purpose;
};

struct Command {
    std::string name;
    /// One line without a full stop.
    std::string summary;
    std::vector<Operand> operands;
    std::vector<Option> options;
    std::vector<Example> examples;
    /// An Error that it throws is printed, and gives ExitStatus::failed.
    ExitStatus (*run)(const Arguments&) = nullptr;
    /// Runs as soon as the arguments are parsed, ahead of all else that can fail. May be null.
    void (*prepare)(const Arguments&) = nullptr;
    /// Left out of the help and the man page.
    bool hidden = false;
};

/// In the order in which the help shows them.
const std::vector<Command>& commands();

/// "segue render SOURCE [TARGET...] [OPTIONS]".
std::string synopsis(const Command& command);
/// "-t, --length TIME", "--open[=APP]".
std::string synopsis(const Option& option);

} // namespace segue::cli
