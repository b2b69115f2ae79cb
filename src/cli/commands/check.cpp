#include "app/listening/reel.hpp"
#include "app/outputs/named_output.hpp"
#include "app/script/command_line.hpp"
#include "cli/commands/check_text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "reports/reports.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

void voidEarlierJunit(const Arguments& arguments) {
    if (const auto path = arguments.path("--junit")) {
        voidJunit(*path);
    }
}

CheckRequest requestOf(const Arguments& arguments) {
    CheckRequest request = readOptions(arguments).checkRequest();
    for (const auto& [flag, kind] : {std::pair("--junit", OutputKind::junit),
                                     {"--report", OutputKind::htmlReport},
                                     {"--reel", OutputKind::audio}}) {
        if (const auto path = arguments.path(flag)) {
            requireRoomFor(kind, *path);
            request.outputs.push_back(*path);
            request.keepsSources = request.keepsSources || kind != OutputKind::junit;
        }
    }
    return request;
}

void suggestFix(const CheckResult& result) {
    for (const CheckReport& report : result.reports) {
        if (std::ranges::any_of(report.findings, [](const Finding& finding) {
                return finding.needsWork() && finding.isFixable;
            })) {
            print(printable(fmt::format("`{}` applies the verified cures.",
                                        joinArguments(std::vector<std::string>{
                                            "segue", "fix", report.source, "--all"}))) +
                  "\n");
        }
    }
}

ExitStatus runCheckCommand(const Arguments& arguments) {
    const CheckRequest request = requestOf(arguments);
    const int reelSeams = arguments.integer("--reel-seams", 1, 50'000).value_or(100);
    std::vector<std::filesystem::path> paths;
    std::ranges::transform(arguments.all("SOURCE"), std::back_inserter(paths), toPath);
    const CheckResult result = checkSources(paths, request, ProgressBar("Checking").progress());
    report(result.diagnostics);
    report(result.failures);
    if (arguments.has("--json")) {
        print(checkJson(result));
    } else if (!result.reports.empty()) {
        print(checkText(result.reports, {arguments.has("--verbose"), arguments.has("--levels")}));
        suggestFix(result);
    }
    if (const auto path = arguments.path("--report")) {
        writeFile(*path, checkHtml(result, ProgressBar("Writing the report").progress()));
        print(fmt::format("Wrote {}.\n", printable(toUtf8(*path))), Stream::err);
    }
    if (const auto path = arguments.path("--reel")) {
        const std::size_t count =
            writeReel(*path, result, reelSeams, ProgressBar("Writing the reel").progress());
        print(count == 0 ? "No seam was judged, so there is no reel.\n"
                         : fmt::format("Wrote {} to {}, worst first.\n", counted(count, "seam"),
                                       printable(toUtf8(*path))),
              Stream::err);
    }
    // Last, so that it passes only if all else was written.
    if (const auto path = arguments.path("--junit")) {
        writeFile(*path, checkJunit(result, request.failOn));
    }
    return result.status;
}

std::vector<Option> checkOptions() {
    return {{.name = "--seam",
             .values = "ID",
             .help = "Judge only the seam with this id, from --json",
             .repeats = true},
            {.name = "--verbose",
             .letter = 'v',
             .help = "Show every finding in full, with the notes and those accepted"},
            {.name = "--levels", .help = "Also show each segment's loudness among its siblings"},
            {.name = "--report",
             .values = "FILE",
             .help = "Write one HTML file with the findings and the audio of their seams",
             .completion = Completion::file},
            {.name = "--reel",
             .values = "FILE",
             .help = "Write the seams to one audio file, worst first, with markers",
             .completion = Completion::file},
            {.name = "--reel-seams",
             .values = "N",
             .help = "At most this many seams in the reel (100)"},
            {.name = "--junit",
             .values = "FILE",
             .help = "Write JUnit XML, with a case for each seam",
             .completion = Completion::file},
            {.name = "--baseline",
             .values = "FILE",
             .help = "Let the findings in this JSON file pass",
             .completion = Completion::file},
            {.name = "--update-baseline", .help = "Add all present findings to the baseline"},
            {.name = "--fail-on",
             .values = "LEVEL",
             .help = "The least severity that gives exit status 1 (error)",
             .choices = {"error", "warning", "note", "never"}},
            {.name = "--shard", .values = "I/N", .help = "Judge only part I of N, counted from 1"},
            {.name = "--no-cache", .help = "Judge every seam afresh, and keep no verdict"},
            jsonOption(),
            rateOption()};
}

} // namespace

Command checkCommand() {
    Operand sources = sourceOperand();
    sources.repeats = true;
    return {.name = "check",
            .summary = "Find every seam that the game can reach, and say which sound wrong",
            .operands = {sources},
            .options = concat({scopeOptions(), checkOptions(), sourceOptions(), wwiseOptions()}),
            .examples = {{"check Game.wproj", "Every loop, transition and stinger"},
                         {"check Game.wproj --only Combat --reel seams.wav",
                          "One part, and its seams to listen to"},
                         {"check loops/*.wav", "Each file at its loop wrap and its markers"},
                         {"check Game.wproj --baseline known.json --junit seams.xml",
                          "In CI: fail only on new errors"}},
            .run = runCheckCommand,
            .prepare = voidEarlierJunit};
}

} // namespace segue::cli
