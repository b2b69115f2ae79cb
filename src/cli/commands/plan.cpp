#include "app/planning/plan.hpp"

#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "reports/reports.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

struct PlanRow {
    FramePos at;
    Table::Cell what;
    std::string why;
};

std::string_view whyItEnds(const Plan& plan) {
    switch (plan.ending) {
    case Plan::Ending::asked:
        return "the length that was asked for";
    case Plan::Ending::musicEnded:
        return "nothing sounds any more";
    case Plan::Ending::returned:
        return "10 s past the first repeat and the last timed change; -t gives more";
    case Plan::Ending::capped:
        return "10 minutes; -t gives more";
    case Plan::Ending::loops:
        return plan.fadeOut ? "the fade after the last loop is over" : "the last loop has rung out";
    case Plan::Ending::loopFile:
        break;
    }
    return "the file goes back to its loop start";
}

Style styleOf(Marker::Kind kind) {
    if (kind == Marker::Kind::change) {
        return Style::yellow;
    }
    return kind == Marker::Kind::transition || kind == Marker::Kind::stinger ? Style::cyan
                                                                             : Style::plain;
}

std::vector<PlanRow> rowsOf(const Score& score, const Plan& plan, bool everyVoice) {
    std::vector<PlanRow> rows;
    for (const Marker& marker : plan.markers()) {
        rows.push_back({marker.at, {marker.label(), styleOf(marker.kind)}, marker.reason});
    }
    for (const Voice& voice : plan.timeline.voices) {
        // Nothing else marks the start of a looping sound.
        if (plan.hears(voice.span) && (everyVoice || (voice.loop && voice.play == noIndex))) {
            const auto end = formatTime(toMilliseconds(voice.span.end, plan.timeline.rate));
            rows.push_back(
                {std::max(voice.span.begin, plan.range.begin),
                 {"  " + score.nodeName(voice.node), Style::dim},
                 voice.media->name + (voice.span.end < plan.range.end ? " until " + end : "")});
        }
    }
    if (plan.loop) {
        rows.push_back({plan.loop->begin, {"Loop start", Style::green}});
    }
    std::ranges::stable_sort(rows, {}, &PlanRow::at);
    rows.push_back({plan.range.end, {"End", Style::bold}, std::string(whyItEnds(plan))});
    return rows;
}

void printPlan(const Score& score, const Plan& plan, bool everyVoice) {
    const SampleRate rate = plan.timeline.rate;
    const auto time = [&](FramePos at) { return formatTime(toMilliseconds(at, rate)); };
    const auto timeWidth = time(plan.range.end).size();
    const auto frameWidth = std::max<std::size_t>(std::to_string(plan.range.end.index).size(), 5);
    Table table;
    table.add({{fmt::format("{:>{}}", "time", timeWidth), Style::dim},
               {fmt::format("{:>{}}", "frame", frameWidth), Style::dim}});
    for (PlanRow& row : rowsOf(score, plan, everyVoice)) {
        table.add({{fmt::format("{:>{}}", time(row.at), timeWidth)},
                   {fmt::format("{:>{}}", row.at.index, frameWidth), Style::dim},
                   std::move(row.what),
                   {std::move(row.why), Style::dim}});
    }
    print(fmt::format("{} ({}) at {} Hz, seed {}\n\n{}",
                      styled(plan.target.identity.name, Style::bold), nameOf(plan.target.type),
                      rate.hertz, plan.script.seed, table.format()));
}

ExitStatus runPlan(const Arguments& arguments) {
    const Options options = readOptions(arguments);
    const Script& script = options.job.script;
    const Source source(*arguments.path("SOURCE"), options.source);
    const ExitStatus ofSource = report(source.diagnostics());
    ScriptSaver saver(arguments.path("--save-script"), source);
    Diagnostics notes;
    const Target target =
        resolveTarget(source.names(), arguments.text("TARGET").value_or(""), notes);
    Plan plan = makePlan(source, target, script, options.job.planOptions);
    std::ranges::copy(notes.all(), std::inserter(plan.diagnostics, plan.diagnostics.begin()));
    if (arguments.has("--json")) {
        print(planJson(source, plan));
    } else {
        printPlan(source.score(), plan, arguments.has("--voices"));
    }
    const ExitStatus status = std::max(ofSource, report(plan.diagnostics));
    saver.save(script);
    return status;
}

} // namespace

Command planCommand() {
    return {.name = "plan",
            .summary = "Show what would play when, and by which rule, with no audio",
            .operands = {sourceOperand(), targetOperand()},
            .options = concat({scriptOptions(),
                               endingOptions(),
                               logOptions(),
                               loopOptions(),
                               {{.name = "--voices", .help = "Also show each clip and sound"},
                                saveScriptOption(),
                                rateOption(),
                                resampleOption(),
                                jsonOption()},
                               sourceOptions(),
                               wwiseOptions()}),
            .examples = {{"plan Game.wproj Explore -t 4m --seed 3",
                          "One way through a random playlist"},
                         {"plan Game.wproj Music --at 20s Gameplay=Combat",
                          "When the transition comes, and which rule makes it"}},
            .run = runPlan};
}

} // namespace segue::cli
