#include "app/fixing/fixing.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "bridge/live_fix.hpp"
#include "cli/command.hpp"
#include "cli/commands/check_text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "reports/reports.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

constexpr std::string_view reloadAdvice =
    "If Wwise has the project open, let it reload when it asks.\n";

std::string cureText(const Source& source, const Finding& finding) {
    std::string text = headlineOf(finding);
    for (const std::string& line : describeEdits(source, finding.edits)) {
        text += "  " + printable(line) + "\n";
    }
    return text;
}

std::string filesText(std::string_view verb, std::span<const std::filesystem::path> files) {
    std::string text;
    for (const std::filesystem::path& file : files) {
        text += fmt::format("{} {}\n", verb, printable(toUtf8(file)));
    }
    return text;
}

void walkThrough(FixPlan& plan) {
    std::erase_if(plan.cures, [&](const Finding& cure) {
        const std::string hearing =
            cure.command.empty() ? "" : "  hear it: " + printable(cure.command) + "\n";
        print(cureText(*plan.source, cure) + hearing, Stream::err);
        return !askYesOrNo("Apply this cure?", Prompt::terminal).value_or(false);
    });
}

std::string planText(const FixPlan& plan) {
    std::string text;
    for (const Finding& cure : plan.cures) {
        text += cureText(*plan.source, cure);
    }
    for (const auto& [finding, reason] : plan.skipped) {
        text += headlineOf(finding) + "  " + styled("left as it is, since " + reason, Style::dim) +
                "\n";
    }
    return text + (text.empty() ? "" : "\n");
}

std::string outcomeText(const FixOutcome& outcome) {
    std::string text;
    for (const auto& [label, findings] :
         {std::pair("Gone: ", &outcome.gone), {"New: ", &outcome.appeared}}) {
        for (const Finding& finding : *findings) {
            text += label + printable(finding.message) + "\n";
        }
    }
    return fmt::format("{}Checked again: {} gone. Left: {}\n", text,
                       counted(outcome.gone.size(), "finding"), tallyText(outcome.check.reports));
}

ExitStatus undoLastFix(const Arguments& arguments) {
    if (arguments.has("ID") || arguments.has("--all") || arguments.has("--dry-run")) {
        throw usageError("--undo takes back the whole of the last fix",
                         "leave out the ids, --all and --dry-run");
    }
    if (readWwisePort(arguments)) {
        requireSaved(requireWwise(arguments, "--wwise"));
    }
    const std::vector<std::filesystem::path> files = undoFix(arguments.path("SOURCE").value_or(""));
    print(arguments.has("--json") ? fixJson(nullptr, files, nullptr)
                                  : filesText("Restored", files));
    return ExitStatus::done;
}

LiveFix makeFix(const Arguments& arguments, const FixPlan& plan) {
    if (readWwisePort(arguments)) {
        return fixThroughWwise(requireWwise(arguments, "--wwise"), plan);
    }
    return {.files = applyFix(plan)};
}

std::string doneText(const FixPlan& plan, const LiveFix& done) {
    std::string text = filesText("Edited", done.files);
    text += done.files.empty() ? "" : "`segue fix --undo` takes that back.\n";
    text += !done.files.empty() && plan.source->kind() == SourceKind::project ? reloadAdvice : "";
    text += done.inWwise > 0 ? fmt::format("Wwise has made {}, as one step of its Undo.\n",
                                           counted(done.inWwise, "cure"))
                             : "";
    return text + (done.isSaved ? "" : "Save the project, and check again.\n");
}

ExitStatus runFixCommand(const Arguments& arguments) {
    if (arguments.has("--undo")) {
        return undoLastFix(arguments);
    }
    const bool isDryRun = arguments.has("--dry-run");
    const bool isJson = arguments.has("--json");
    const bool asks = !arguments.has("ID") && !arguments.has("--all") && !isDryRun;
    if (asks && !(readsFromTerminal() && isTerminal(Stream::err))) {
        throw usageError("there is no terminal to ask which cures to apply",
                         "give their ids, or --all");
    }
    const std::span<const std::string> ids = arguments.all("ID");
    const FixRequest request{readOptions(arguments).checkRequest(),
                             {ids.begin(), ids.end()},
                             ids.empty() || arguments.has("--all"),
                             arguments.has("--unverified")};
    Diagnostics notes;
    const auto source =
        openForFix(arguments.path("SOURCE").value_or(""), request.check.source, isDryRun, notes);
    report(notes.all());
    FixPlan plan = planFix(source, request, ProgressBar("Checking").progress());
    if (asks) {
        walkThrough(plan);
    }
    const std::string planned = planText(plan);
    if (isDryRun || plan.cures.empty()) {
        print(isJson ? fixJson(&plan, {}, nullptr)
                     : planned + (plan.cures.empty() ? "There is no cure to apply.\n"
                                                     : "Nothing was changed.\n"));
        return ExitStatus::done;
    }
    const LiveFix done = makeFix(arguments, plan);
    print(isJson ? "" : planned + doneText(plan, done));
    const std::optional<FixOutcome> outcome =
        done.isSaved
            ? std::optional(checkAfterFix(plan, request, ProgressBar("Checking again").progress()))
            : std::nullopt;
    print(isJson    ? fixJson(&plan, done.files, outcome ? &*outcome : nullptr)
          : outcome ? outcomeText(*outcome)
                    : "");
    return outcome && !outcome->isAsPlanned ? ExitStatus::somethingWrong : ExitStatus::done;
}

} // namespace

Command fixCommand() {
    return {
        .name = "fix",
        .summary = "Apply verified cures to a project or a scene, or take the last fix back",
        .operands = {sourceOperand(),
                     {.name = "ID",
                      .help = "A finding's id, from check. With none, it asks about each cure",
                      .required = false,
                      .repeats = true}},
        .options = concat(
            {{{.name = "--all", .help = "Apply every verified cure, as far as they hold together"},
              {.name = "--dry-run", .help = "Print the edits, and change nothing"},
              {.name = "--undo", .help = "Take back the last fix"},
              {.name = "--unverified",
               .help = "Apply the edits of the findings named even if they are only advice"},
              {.name = "--baseline",
               .values = "FILE",
               .help = "Leave the findings in this JSON file alone",
               .completion = Completion::file},
              jsonOption(),
              rateOption()},
             sourceOptions(),
             wwiseOptions()}),
        .examples = {{"fix Game.wproj 4c1f0a9be377", "One cure"},
                     {"fix Game.wproj --all --dry-run", "What it would change"},
                     {"fix Game.wproj --undo", "The files as they were"}},
        .run = runFixCommand};
}

} // namespace segue::cli
