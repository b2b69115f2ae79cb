#pragma once

#include "base/diagnostic_kind.hpp"

#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace segue {

/// An error leaves the result wrong (exit status 1). A warning or a note does not.
enum class Severity { note, warning, error };

std::string_view nameOf(Severity severity);

/// Something that the user should know, with all that they need to act on it.
struct Diagnostic {
    Severity severity = Severity::error;
    DiagnosticKind kind = DiagnosticKind::unexpected;
    /// What is wrong: no capital, no full stop.
    std::string message;
    std::string file;
    /// From 1; 0 if unknown.
    int line = 0;
    /// The object's path, or its name or id where it has none.
    std::string object;
    /// What to do about it: no capital, no full stop.
    std::string cure;
    /// The options that the cure is about, by the names in app/options.hpp, and perhaps with a
    /// value: "length", "set Mood=Calm". Only the command line spells them out, as flags.
    std::vector<std::string> options;
};

/// One line, without the severity: "file:line: object: message; cure".
std::string describe(const Diagnostic& diagnostic);

/// Thrown when the work cannot go on (exit status 2). Segue throws nothing else on purpose.
class Error : public std::runtime_error {
public:
    explicit Error(Diagnostic cause)
        : std::runtime_error(describe(cause)), diagnostic(std::move(cause)) {}

    Diagnostic diagnostic;
};

/// Collects what does not stop the work, each distinct diagnostic once. Any thread may use it.
class Diagnostics {
public:
    void add(Diagnostic diagnostic);
    /// For a feature that would change the sound but that Segue leaves out.
    void notRendered(std::string_view feature, std::string object, std::string file);

    /// In the order of their first arrival.
    std::vector<Diagnostic> all() const;
    bool hasErrors() const;

private:
    mutable std::mutex mutex_;
    std::vector<Diagnostic> list_;
    std::unordered_set<std::string> seen_;
};

} // namespace segue
