#include "app/script/command_line.hpp"

#include "base/files.hpp"

#include <fmt/format.h>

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

std::vector<std::string> outputArguments(const PlanOptions& plan, const RenderOptions& render) {
    std::vector<std::string> words;
    if (plan.rate != SampleRate{}) {
        appendWords(words, {"--rate", std::to_string(plan.rate.hertz)});
    }
    if (plan.resampling == Resampling::best) {
        appendWords(words, {"--resample", "best"});
    }
    if (plan.loop) {
        words.emplace_back("--loop");
    }
    if (render.format != SampleFormat::s24) {
        appendWords(words, {"--format", std::string(wordFor(render.format, sampleFormatWords))});
    }
    if (render.stems != Stems::none) {
        words.emplace_back(render.stems == Stems::byTrack ? "--stems" : "--stems=bus");
    }
    if (render.extension != RenderOptions{}.extension && !render.extension.empty()) {
        appendWords(words, {"--type", render.extension.substr(1)});
    }
    for (const Sidecar sidecar : render.sidecars) {
        words.push_back(fmt::format("--markers={}", wordFor(sidecar, sidecarWords)));
    }
    if (render.measureLoudness) {
        words.emplace_back("--loudness");
    }
    if (render.normalizeTo) {
        appendWords(words, {"--normalize", fmt::format("{}", render.normalizeTo->value)});
    }
    if (!render.output.empty()) {
        appendWords(words, {"-o", toUtf8(render.output)});
    }
    return words;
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
    for (const auto& [at, change, ramp] : script.at) {
        appendWords(words, {ramp.count > 0 ? "--ramp" : "--at", formatExactTime(at)});
        if (ramp.count > 0) {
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
                              const Script& script, const PlanOptions& planOptions,
                              const RenderOptions& renderOptions) {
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
    appendWords(words, outputArguments(planOptions, renderOptions));
    return joinArguments(words);
}

} // namespace segue
