#include "bridge/save_event.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

ExitStatus runSaveEvent(const Arguments& arguments) {
    const Script script = readOptions(arguments).job.script;
    const auto authoring = requireWwise(arguments, "save-event");
    const Source source(*arguments.path("SOURCE"), readOptions(arguments).source);

    Diagnostics diagnostics;
    const Target target =
        resolveTarget(source.names(), arguments.text("TARGET").value_or(""), diagnostics);
    const auto event = saveAsEvent(authoring, source, target, script,
                                   arguments.text("--name").value_or(""), diagnostics);
    print(fmt::format("Made the Event {} {}. Save the project in Wwise to keep it.\n",
                      printable(event.name), printable(event.guid)));
    return report(diagnostics.all());
}

} // namespace

Command saveEventCommand() {
    const Option name{.name = "--name",
                      .values = "NAME",
                      .help = "Of the Event. Wwise numbers one that is taken"};
    return {.name = "save-event",
            .summary = "Have the running Wwise make an Event that plays a script",
            .operands = {sourceOperand(), targetOperand()},
            .options = concat({{name}, scriptOptions(), wwiseOptions(), sourceOptions()}),
            .examples = {{"save-event --wwise Music --cycle Mood=Explore,Combat --every 15s -t 1m",
                          "An Event that plays Music and switches three times"}},
            .run = runSaveEvent};
}

} // namespace segue::cli
