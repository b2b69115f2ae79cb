#include "app/script/command_line.hpp"

#include "base/files.hpp"

#include <fmt/format.h>

#include <set>

namespace segue {
namespace {

bool needsNoQuotes(std::string_view argument, Shell shell) {
    // PowerShell would make an array of a list with commas.
    const std::string_view safe = shell == Shell::posix ? "_-+./:,=@" : "_-+./:=\\";
    return !argument.empty() && argument.front() != '=' &&
           std::ranges::all_of(argument, [&](char c) {
               return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                      safe.find(c) != std::string_view::npos;
           });
}

std::string quoteForPosix(std::string_view argument) {
    std::string quoted = "'";
    for (const char c : argument) {
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return quoted + "'";
}

/// Command Prompt expands %NAME% even between quotes, so each % goes outside them, escaped. A quote
/// is doubled, which keeps both the prompt and the C runtime inside the quoted part.
std::string quoteForWindows(std::string_view argument) {
    std::string quoted = "\"";
    std::size_t backslashes = 0;
    for (const char c : argument) {
        if (c == '"' || c == '%') {
            quoted.append(backslashes, '\\');
            quoted += c == '"' ? "\"\"" : "\"^%\"";
        } else {
            // A line break cannot be quoted there, and would start a second command.
            quoted += c == '\n' || c == '\r' ? ' ' : c;
        }
        backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    return quoted.append(backslashes, '\\') + '"';
}

void appendWords(std::vector<std::string>& words, const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
}

std::vector<std::string> optionArguments(const GivenOption& option) {
    const auto& [name, text] = option;
    if (name == "loop" || name == "no-intro" || name == "loudness") {
        return text == "true" ? std::vector{"--" + name} : std::vector<std::string>{};
    }
    // Their value is optional, so it must be joined on.
    if (name == "stems" || name == "markers") {
        return text == "none" ? std::vector<std::string>{} : std::vector{"--" + name + '=' + text};
    }
    return {"--" + name, text};
}

} // namespace

std::string joinArguments(std::span<const std::string> arguments, Shell shell) {
    std::string line;
    for (const std::string& argument : arguments) {
        line += line.empty() ? "" : " ";
        if (needsNoQuotes(argument, shell)) {
            line += argument;
        } else {
            line += shell == Shell::posix ? quoteForPosix(argument) : quoteForWindows(argument);
        }
    }
    return line;
}

std::vector<std::string> scriptArguments(const Script& script) {
    std::vector<std::string> words;
    for (const Change& change : script.set) {
        appendWords(words, {"--set", formatChange(change)});
    }
    // The command line takes all ramps last, so what follows one at its own time becomes one too.
    std::set<std::pair<double, std::string>> ramped;
    for (const auto& [at, change, ramp] : script.at) {
        const bool isRamp = ramp.count > 0 || ramped.contains({at.count, change.name});
        appendWords(words, {isRamp ? "--ramp" : "--at", formatExactTime(at)});
        if (isRamp) {
            ramped.emplace(at.count, change.name);
            words.push_back(formatExactTime(ramp));
        }
        words.push_back(formatChange(change));
    }
    for (const auto& [name, values, every] : script.cycles) {
        appendWords(words, {"--cycle", fmt::format("{}={}", name, fmt::join(values, ",")),
                            "--every", formatExactTime(every)});
    }
    for (const auto& [object, choices] : script.picks) {
        appendWords(words, {"--pick", fmt::format("{}={}", object, fmt::join(choices, ","))});
    }
    if (script.seed != 0) {
        appendWords(words, {"--seed", std::to_string(script.seed)});
    }
    if (script.from.count > 0) {
        appendWords(words, {"--from", formatExactTime(script.from)});
    }
    if (script.length) {
        appendWords(words, {"-t", formatExactTime(*script.length)});
    }
    if (script.loops) {
        appendWords(words, {"--loops", std::to_string(*script.loops)});
    }
    if (script.fadeOut.count > 0) {
        appendWords(words, {"--fade-out", formatExactTime(script.fadeOut)});
    }
    return words;
}

std::vector<std::string> sourceArguments(const Source& source) {
    const auto path = toUtf8(source.path());
    std::vector<std::string> words{path.starts_with('-') ? "./" + path : path};
    const SourceOptions& options = source.options();
    if (!options.platform.empty()) {
        appendWords(words, {"--platform", options.platform});
    }
    if (!options.language.empty()) {
        appendWords(words, {"--language", options.language});
    }
    for (const auto& folder : options.mediaFolders) {
        appendWords(words, {"--media", toUtf8(folder)});
    }
    return words;
}

std::string renderCommandLine(const Source& source, std::span<const Target> targets,
                              const Script& script, std::span<const GivenOption> options,
                              const std::filesystem::path& output) {
    const auto ofSource = sourceArguments(source);
    std::vector<std::string> words{"segue", "render", ofSource.front()};
    for (const Target& target : targets) {
        if (auto typed = spellTarget(source.names(), target);
            !typed.empty() || targets.size() > 1) {
            words.push_back(std::move(typed));
        }
    }
    words.insert(words.end(), ofSource.begin() + 1, ofSource.end());
    appendWords(words, scriptArguments(script));
    for (const GivenOption& option : options) {
        appendWords(words, optionArguments(option));
    }
    if (!output.empty()) {
        appendWords(words, {"-o", toUtf8(output)});
    }
    return joinArguments(words);
}

} // namespace segue
