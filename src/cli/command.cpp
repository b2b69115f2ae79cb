#include "cli/command.hpp"

#include "app/options.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace segue::cli {

std::span<const std::string> Arguments::all(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::span<const std::string>{} : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
    const auto values = all(name);
    return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<std::filesystem::path> Arguments::path(std::string_view name) const {
    const auto value = text(name);
    return value ? std::optional(toPath(*value)) : std::nullopt;
}

std::optional<int> Arguments::integer(std::string_view name, int lowest, int highest) const {
    const auto value = text(name);
    return value ? std::optional(static_cast<int>(
                       OptionValue{std::string(name), *value}.wholeNumber(lowest, highest)))
                 : std::nullopt;
}

Error usageError(std::string message, std::string cure) {
    return Error(
        {.kind = DiagnosticKind::usage, .message = std::move(message), .cure = std::move(cure)});
}

std::string synopsis(const Command& command) {
    std::string text = "segue " + command.name;
    for (const Operand& operand : command.operands) {
        auto word = operand.choices.empty() ? operand.name
                                            : fmt::format("{}", fmt::join(operand.choices, "|"));
        word += operand.repeats ? "..." : "";
        text += operand.required ? " " + word : " [" + word + "]";
    }
    return command.options.empty() ? text : text + " [OPTIONS]";
}

std::string synopsis(const Option& option) {
    auto text =
        option.letter != 0 ? fmt::format("-{}, {}", option.letter, option.name) : option.name;
    const auto values =
        option.choices.empty() ? option.values : fmt::format("{}", fmt::join(option.choices, "|"));
    if (values.empty()) {
        return text;
    }
    return option.valueIsOptional ? text + "[=" + values + "]" : text + " " + values;
}

} // namespace segue::cli
