#include "app/checking/accepting.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/commands/check_text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

ExitStatus runAcceptCommand(const Arguments& arguments) {
    const CheckRequest request = readOptions(arguments).checkRequest();
    const Acceptance done = acceptFindings(
        std::make_shared<const Source>(arguments.path("SOURCE").value_or(""), request.source),
        request, arguments.all("ID"), arguments.text("--reason").value_or(""),
        ProgressBar("Checking").progress());
    for (const Finding& finding : done.findings) {
        print(headlineOf(finding));
    }
    print(printable(fmt::format("Accepted {} in {}.", counted(done.findings.size(), "finding"),
                                toUtf8(done.baseline))) +
          "\n");
    if (!done.teamFile.empty()) {
        print(printable(fmt::format(
                  "{} now has each check use that baseline. Put both under version control.",
                  toUtf8(done.teamFile))) +
              "\n");
    }
    return ExitStatus::done;
}

} // namespace

Command acceptCommand() {
    return {
        .name = "accept",
        .summary = "Let findings pass from now on, unless they grow worse",
        .operands = {sourceOperand(),
                     {.name = "ID",
                      .help = "A finding's id, from check. Its first four digits will do",
                      .repeats = true}},
        .options = concat(
            {{{.name = "--reason", .values = "TEXT", .help = "Why, for whoever reads the baseline"},
              {.name = "--baseline",
               .values = "FILE",
               .help = "The baseline to add to (the team's, beside the source)",
               .completion = Completion::file}},
             scopeOptions(),
             {rateOption()},
             sourceOptions(),
             wwiseOptions()}),
        .examples = {{"accept Game.wproj 4c1f0a9be377 --reason \"the stutter is meant\"",
                      "One finding"}},
        .run = runAcceptCommand};
}

} // namespace segue::cli
