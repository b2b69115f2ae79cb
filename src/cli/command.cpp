#include "cli/command.hpp"

#include "app/script/script.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace segue::cli {
namespace {

template <typename Number>
Error outOfRange(std::string_view name, std::string_view text, Number lowest, Number highest) {
    return usageError(fmt::format("{} cannot be \"{}\"", name, text),
                      fmt::format("give a {} from {} to {}",
                                  std::is_integral_v<Number> ? "whole number" : "number", lowest,
                                  highest));
}

} // namespace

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

std::optional<Milliseconds> Arguments::time(std::string_view name) const {
    const auto value = text(name);
    return value ? std::optional(timeValue(name, *value)) : std::nullopt;
}

std::optional<double> Arguments::number(std::string_view name, double lowest,
                                        double highest) const {
    const auto value = text(name);
    if (!value) {
        return std::nullopt;
    }
    const auto parsed = parseNumber(*value);
    if (!parsed || *parsed < lowest || *parsed > highest) {
        throw outOfRange(name, *value, lowest, highest);
    }
    return parsed;
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t lowest,
                                               std::int64_t highest) const {
    const auto value = text(name);
    if (!value) {
        return std::nullopt;
    }
    std::int64_t parsed = 0;
    const char* last = value->data() + value->size();
    const auto [end, error] = std::from_chars(value->data(), last, parsed);
    if (error != std::errc{} || end != last || parsed < lowest || parsed > highest) {
        throw outOfRange(name, *value, lowest, highest);
    }
    return parsed;
}

Error usageError(std::string message, std::string cure) {
    return Error(
        {.kind = DiagnosticKind::usage, .message = std::move(message), .cure = std::move(cure)});
}

Milliseconds timeValue(std::string_view name, std::string_view text) {
    const auto time = parseTime(text);
    if (!time) {
        throw usageError(fmt::format("{} needs a time, and \"{}\" is not one", name, text),
                         "write it like 90s, 2m or 1:30");
    }
    refusePastDurationLimit(*time, name);
    return *time;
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
