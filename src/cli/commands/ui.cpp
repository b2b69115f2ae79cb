#include "base/process.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "server/handover.hpp"

#include <thread>

namespace segue::cli {
namespace {

server::Opening readOpening(const Arguments& arguments) {
    const auto targets = arguments.all("TARGET");
    server::Opening opening{.source = arguments.path("SOURCE").value_or(""),
                            .sourceOptions = readOptions(arguments).source,
                            .targets = {targets.begin(), targets.end()},
                            .script = readOptions(arguments).job.script,
                            .check = arguments.has("--check"),
                            .outputFolder = arguments.path("--output").value_or(""),
                            .baseline = arguments.path("--baseline").value_or(""),
                            .wwisePort = readWwisePort(arguments)};
    if (opening.check && opening.source.empty()) {
        throw usageError("--check needs a SOURCE");
    }
    return opening;
}

void announcePage(const std::string& url, bool opensBrowser) {
    print(url + "\n");
    try {
        if (opensBrowser) {
            openInDefaultApplication(url);
        }
    } catch (const Error& error) {
        report({.severity = Severity::warning,
                .kind = DiagnosticKind::noBrowser,
                .message = "cannot start a browser: " + error.diagnostic.message,
                .cure = "open the address above in one"});
    }
}

ExitStatus runUi(const Arguments& arguments) {
    const server::Opening opening = readOpening(arguments);
    const bool mayOpenBrowser = !arguments.has("--no-open");
    const bool reuses = arguments.has("--reuse");
    if (const auto handover = reuses ? server::handOver(opening) : std::nullopt) {
        announcePage(handover->url, mayOpenBrowser && !handover->isPageOpen);
        return ExitStatus::done;
    }

    server::PageServer page(static_cast<int>(arguments.integer("--port", 0, 65535).value_or(0)));
    const std::vector<Diagnostic> notes = page.show(opening);
    catchInterrupts();
    const server::Advertisement advertisement(page);
    announcePage(page.url(), mayOpenBrowser);
    report(notes);
    print("Ctrl-C stops it.\n", Stream::err);

    // Wwise starts it with no window to stop it from. A browser may put a tab to sleep for a while.
    constexpr std::chrono::minutes longestUnvisited{15};
    while (!interrupted() && !(reuses && page.sinceLastPage() > longestUnvisited)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return ExitStatus::done;
}

} // namespace

Command uiCommand() {
    Operand source = sourceOperand();
    source.required = false;
    Operand targets = targetOperand();
    targets.repeats = true;
    const std::vector<Option> own{
        {.name = "--port", .values = "N", .help = "Listen on this port, and not on a free one"},
        {.name = "--no-open", .help = "Do not open the browser"},
        {.name = "--check", .help = "Start by checking the targets, or the whole source"},
        {.name = "--reuse",
         .help = "Use the page that is open, if any; else serve until 15 minutes after it closes"},
        {.name = "--output",
         .letter = 'o',
         .values = "FOLDER",
         .help = "Where renders go (the current folder)",
         .completion = Completion::folder},
        {.name = "--baseline",
         .values = "FILE",
         .help = "Where accepted findings go (segue-baseline.json beside the source)",
         .completion = Completion::file}};
    return {.name = "ui",
            .summary = "Open the page: see every seam, and hear it in one click",
            .operands = {source, targets},
            .options = concat({own, scriptOptions(), sourceOptions(), wwiseOptions()}),
            .examples = {{"ui", "Choose a source on the page"},
                         {"ui Game.wproj Combat", "With one object selected"},
                         {"ui Game.wproj --check", "Straight to the findings"}},
            .run = runUi};
}

} // namespace segue::cli
