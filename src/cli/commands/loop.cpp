#include "app/looping/loop_options.hpp"
#include "base/files.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "reports/reports.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

LoopRequest loopRequestOf(const Arguments& arguments) {
    const Options options = readOptions(arguments);
    LoopRequest request{.output = arguments.path("--output").value_or(""),
                        .extension = options.job.renderOptions.extension,
                        .format = options.job.renderOptions.format,
                        .jobs = options.source.jobs};
    std::ranges::transform(arguments.all("FILE"), std::back_inserter(request.inputs), toPath);
    readLoopOptions(
        [&](std::string_view name) { return arguments.text(fmt::format("--{}", name)); }, "--",
        request);
    return request;
}

std::string textOfLoops(const LoopResult& result) {
    Table table;
    for (const Loop& loop : result.loops) {
        const Milliseconds length = toMilliseconds(loop.range.length(), result.rate);
        table.add({{fmt::format("{:.3f} s", length.seconds()),
                    &loop == &result.loops.front() ? Style::bold : Style::plain},
                   {describeBars(loop, result.rate)},
                   {fmt::format("frames {} to {}", loop.range.begin.index, loop.range.end.index)},
                   {fmt::format("{:.0f}% sure", 100 * loop.confidence)},
                   {describeMethod(loop, result.rate), Style::dim}});
    }
    return styled(toUtf8(result.source), Style::bold) + "\n" + table.format();
}

ExitStatus runLoop(const Arguments& arguments) {
    const std::vector<LoopResult> results =
        makeLoops(loopRequestOf(arguments), ProgressBar("Looking for loops").progress());
    for (const LoopResult& result : results) {
        if (!arguments.has("--json") && !result.loops.empty()) {
            print(textOfLoops(result));
        }
        report(result.diagnostics);
        if (result.written) {
            print("Wrote " + styled(toUtf8(*result.written), Style::green, Stream::err) + "\n",
                  Stream::err);
        }
    }
    if (arguments.has("--json")) {
        print(loopJson(results));
    }
    return statusOf(results);
}

std::vector<Option> loopPointOptions() {
    return {{.name = "--begin",
             .values = "FRAME",
             .help = "Do not look for a loop, but begin it here (default: 0)"},
            {.name = "--end",
             .values = "FRAME",
             .help = "The first frame after the loop (default: the end of the file)"},
            {.name = "--intro-from",
             .values = "FRAME",
             .help = "With given points, start the new file here (default: 0)"},
            {.name = "--no-intro",
             .help = "With given points, start the new file where the loop begins"},
            {.name = "--join",
             .values = "HOW",
             .help = "With given points, how the end meets the start (default: cut)",
             .choices = {loopJoinWords.begin(), loopJoinWords.end()}},
            {.name = "--join-length",
             .values = "TIME",
             .help = "Of a mend (default: 16ms) or a crossfade (default: 20ms)"}};
}

} // namespace

Command loopCommand() {
    return {
        .name = "loop",
        .summary = "Find the loop in audio, and write a file that loops",
        .operands = {{.name = "FILE",
                      .help = "An audio file, or a folder of them",
                      .repeats = true,
                      .completion = Completion::file}},
        .options =
            concat({{{.name = "--output",
                      .letter = 'o',
                      .values = "PATH",
                      .help = "Write the best loop to this file, or for several to this folder",
                      .completion = Completion::file},
                     {.name = "--tempo",
                      .values = "BPM",
                      .help = "The music's tempo, in quarter notes a minute"},
                     {.name = "--bars",
                      .values = "N",
                      .help = "How many bars the loop has, from the first sound"},
                     {.name = "--beats-per-bar",
                      .values = "N",
                      .help = "Quarter notes in a bar (default: 4)"}},
                    loopPointOptions(),
                    fileKindOptions(),
                    {jobsOption(), jsonOption()}}),
        .examples = {{"loop theme.mp3", "Where it loops, and how sure that is"},
                     {"loop bounce.wav --tempo 96 --bars 16 -o theme.ogg",
                      "Fold a reverb's tail onto the start"},
                     {"loop theme.wav --begin 88200 --end 1358280 --join crossfade -o theme.ogg",
                      "At points of your own"},
                     {"loop pack -o looped --type ogg", "A whole pack"}},
        .run = runLoop};
}

} // namespace segue::cli
