#include "app/listening/cure.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/commands/check_text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

ExitStatus runHearCommand(const Arguments& arguments) {
    const CheckRequest request = readOptions(arguments).checkRequest();
    const auto source =
        std::make_shared<const Source>(arguments.path("SOURCE").value_or(""), request.source);
    const CheckResult checked = checkSource(source, request, ProgressBar("Checking").progress());
    const Finding& finding =
        findingWithId(checked.reports.front(), arguments.text("ID").value_or(""));
    const HeardFinding heard =
        hearFinding(*source, finding, arguments.path("--output").value_or(""),
                    ProgressBar("Rendering").progress());
    report(heard.diagnostics);
    print(headlineOf(finding));
    print(
        printable(fmt::format("Wrote {}: {}", toUtf8(heard.file),
                              heard.hasAfter ? "as it is, and then with this cure: " + finding.cure
                                             : "as it is. Segue has no edit to try for it.")) +
        "\n");
    return ExitStatus::done;
}

} // namespace

Command hearCommand() {
    return {.name = "hear",
            .summary = "Render a finding's worst seam, before and after its cure",
            .operands = {sourceOperand(),
                         {.name = "ID",
                          .help = "A finding's id, from check. Its first four digits will do"}},
            .options = concat({{{.name = "--output",
                                 .letter = 'o',
                                 .values = "FILE",
                                 .help = "An audio file, or a REAPER .rpp of the original clips "
                                         "(default: named after the id)",
                                 .completion = Completion::file}},
                               scopeOptions(),
                               {rateOption()},
                               sourceOptions(),
                               wwiseOptions()}),
            .examples = {{"hear Game.wproj 4c1f0a9be377",
                          "One file, with a marker on each of the two seams"}},
            .run = runHearCommand};
}

} // namespace segue::cli
