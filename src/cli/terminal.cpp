#include "cli/terminal.hpp"

#include "base/environment.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace segue::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> interruptSeen{false};

void onInterrupt(int signal) {
    interruptSeen = true;
    std::signal(signal, SIG_DFL);
}

bool isTerminalDescriptor(int descriptor) {
#ifdef _WIN32
    return _isatty(descriptor) != 0;
#else
    return isatty(descriptor) != 0;
#endif
}

bool usesColour(Stream stream) {
    static const bool allowed =
        !environmentVariable("NO_COLOR") && environmentVariable("TERM") != "dumb";
    return allowed && isTerminal(stream);
}

} // namespace

bool isTerminal(Stream stream) {
    // A check's progress asks once for each seam.
    static const std::array<bool, 2> terminal{isTerminalDescriptor(1), isTerminalDescriptor(2)};
    return terminal.at(static_cast<std::size_t>(stream));
}

bool readsFromTerminal() {
    return isTerminalDescriptor(0);
}

void print(std::string_view text, Stream stream) {
    std::FILE* file = stream == Stream::out ? stdout : stderr;
    const bool written =
        (text.empty() || std::fwrite(text.data(), 1, text.size(), file) == text.size()) &&
        std::fflush(file) == 0;
    if (!written && stream == Stream::out) {
        throw Error({.kind = DiagnosticKind::unwritable,
                     .message = "the standard output cannot be written",
                     .cure = "free some disk space, or send it elsewhere"});
    }
}

std::string printable(std::string_view text) {
    std::string clean(text);
    for (std::size_t i = 0; i < clean.size(); ++i) {
        const auto byte = static_cast<unsigned char>(clean[i]);
        if (byte < 0x20 || byte == 0x7F) {
            clean[i] = ' ';
        } else if (i > 0 && clean[i - 1] == '\xC2' && byte >= 0x80 && byte < 0xA0) {
            // U+0080 to U+009F are controls too. This makes a no-break space of them.
            clean[i] = '\xA0';
        }
    }
    return clean;
}

std::string styled(std::string_view text, Style style, Stream stream) {
    constexpr std::array codes{"0", "1", "2", "1;31", "33", "32", "36"};
    if (style == Style::plain || text.empty() || !usesColour(stream)) {
        return printable(text);
    }
    return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)),
                       printable(text));
}

std::string Table::format(std::string_view indent, Stream stream) const {
    // One very long name should not push every other row's next column off the screen.
    constexpr std::size_t widest = 56;
    std::vector<std::size_t> widths;
    for (const auto& row : rows_) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(columnsOf(row[i].text), widest));
        }
    }
    std::string text;
    for (const auto& row : rows_) {
        std::string line(indent);
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += styled(row[i].text, row[i].style, stream);
            if (widths[i] > 0) {
                line.append(widths[i] - std::min(columnsOf(row[i].text), widths[i]) + 2, ' ');
            }
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

void report(const Diagnostic& diagnostic) {
    constexpr std::array styles{Style::dim, Style::yellow, Style::red};
    const auto heading = fmt::format("{}:", nameOf(diagnostic.severity));
    const auto style = styles.at(static_cast<std::size_t>(diagnostic.severity));
    const auto flags = diagnostic.options.empty()
                           ? ""
                           : fmt::format(" (--{})", fmt::join(diagnostic.options, " --"));
    print(styled(heading, style, Stream::err) + " " + printable(describe(diagnostic) + flags) +
              "\n",
          Stream::err);
}

ExitStatus report(std::span<const Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        report(diagnostic);
    }
    return statusOf(diagnostics);
}

void catchInterrupts() {
    if (!interrupted()) {
        std::signal(SIGINT, onInterrupt);
        std::signal(SIGTERM, onInterrupt);
#ifdef SIGHUP
        // Under nohup it is ignored, and must stay so.
        if (std::signal(SIGHUP, onInterrupt) == SIG_IGN) {
            std::signal(SIGHUP, SIG_IGN);
        }
#endif
    }
}

bool interrupted() {
    return interruptSeen;
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), nextDraw_(std::chrono::steady_clock::now() + 150ms) {
    catchInterrupts();
}

ProgressBar::~ProgressBar() {
    if (drawn_) {
        std::fputs("\r\x1b[K", stderr);
    }
}

Progress ProgressBar::progress() {
    return [this](double done) {
        draw(done);
        return !interrupted();
    };
}

void ProgressBar::draw(double done) {
    const auto now = std::chrono::steady_clock::now();
    if (now < nextDraw_ || !isTerminal(Stream::err)) {
        return;
    }
    nextDraw_ = now + 50ms;
    drawn_ = true;
    constexpr int cells = 30;
    done = std::clamp(done, 0.0, 1.0);
    const int filled = static_cast<int>(done * cells);
    print(fmt::format("\r{} {}{} {:3.0f}%\x1b[K", printable(label_),
                      styled(fmt::format("{:█<{}}", "", filled), Style::cyan, Stream::err),
                      styled(fmt::format("{:░<{}}", "", cells - filled), Style::dim, Stream::err),
                      done * 100),
          Stream::err);
}

} // namespace segue::cli
