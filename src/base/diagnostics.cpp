#include "base/diagnostics.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace segue {

std::string_view nameOf(Severity severity) {
    if (severity == Severity::note) {
        return "note";
    }
    return severity == Severity::warning ? "warning" : "error";
}

const std::vector<std::string>& allKindNames() {
    static const auto names = [] {
#define SEGUE_SPELLING(name) #name,
        std::vector<std::string> words{SEGUE_DIAGNOSTIC_KINDS(SEGUE_SPELLING)};
#undef SEGUE_SPELLING
        for (std::string& word : words) {
            for (const char letter : std::exchange(word, {})) {
                word += letter >= 'A' && letter <= 'Z' ? '-' + toLower({&letter, 1})
                                                       : std::string(1, letter);
            }
        }
        return words;
    }();
    return names;
}

std::string_view nameOf(DiagnosticKind kind) {
    return allKindNames().at(static_cast<std::size_t>(kind));
}

std::string describe(const Diagnostic& diagnostic) {
    std::string text;
    if (!diagnostic.file.empty()) {
        text = diagnostic.line > 0 ? fmt::format("{}:{}: ", diagnostic.file, diagnostic.line)
                                   : diagnostic.file + ": ";
    }
    if (!diagnostic.object.empty()) {
        text += diagnostic.object + ": ";
    }
    text += diagnostic.message;
    return diagnostic.cure.empty() ? text : text + "; " + diagnostic.cure;
}

void Diagnostics::add(Diagnostic diagnostic) {
    const std::scoped_lock lock(mutex_);
    if (seen_.insert(describe(diagnostic)).second) {
        list_.push_back(std::move(diagnostic));
    }
}

void Diagnostics::notRendered(std::string_view feature, std::string object, std::string file) {
    add({.severity = Severity::warning,
         .kind = DiagnosticKind::notRendered,
         .message = fmt::format("{} is not rendered", feature),
         .file = std::move(file),
         .object = std::move(object)});
}

std::vector<Diagnostic> Diagnostics::all() const {
    const std::scoped_lock lock(mutex_);
    return list_;
}

bool Diagnostics::hasErrors() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(
        list_, [](const Diagnostic& one) { return one.severity == Severity::error; });
}

} // namespace segue
