#pragma once

#include "app/progress.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"

#include <chrono>

// Results go to stdout; messages and progress go to stderr.
namespace segue::cli {

enum class Stream { out, err };
enum class Style { plain, bold, dim, red, yellow, green, cyan };

bool isTerminal(Stream stream);
bool readsFromTerminal();
/// Throws Error if stdout cannot be written.
void print(std::string_view text, Stream stream = Stream::out);

/// `text` without control characters, which a name from a project could use to drive the terminal.
std::string printable(std::string_view text);
/// printable(text), coloured if the stream is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style, Stream stream = Stream::out);

/// Lines up columns by the width that their text takes on screen.
class Table {
public:
    struct Cell {
        std::string text;
        Style style = Style::plain;
    };

    void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
    /// One line a row, each after `indent`.
    std::string format(std::string_view indent = "  ", Stream stream = Stream::out) const;

private:
    std::vector<std::vector<Cell>> rows_;
};

/// "warning: file: object: message; cure", on stderr.
void report(const Diagnostic& diagnostic);
/// Reports each, and returns somethingWrong if one is an error.
ExitStatus report(std::span<const Diagnostic> diagnostics);

/// From now on Ctrl-C, and a request to terminate, only set interrupted(), so that the command can
/// clean up. A second one ends the process at once.
void catchInterrupts();
bool interrupted();

/// Draws on stderr if that is a terminal and the work takes a while, and erases itself.
class ProgressBar {
public:
    /// Calls catchInterrupts().
    explicit ProgressBar(std::string label);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    /// Moves the bar, and cancels the work once interrupted(). It must not outlive the bar.
    Progress progress();

private:
    void draw(double done);

    std::string label_;
    std::chrono::steady_clock::time_point nextDraw_;
    bool drawn_ = false;
};

} // namespace segue::cli
