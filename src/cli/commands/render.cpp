#include "app/rendering/request.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "reports/reports.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

namespace fs = std::filesystem;

Batch batchOfArguments(const Arguments& arguments, const Source& source, const Job& flags) {
    const auto output = arguments.path("--output");
    if (const auto file = arguments.path("--batch")) {
        if (arguments.has("TARGET") || arguments.has("--all")) {
            throw usageError("a job file names its own targets", "leave out TARGET and --all");
        }
        Batch batch = readJobFile(*file, output);
        for (Job& job : batch.jobs) {
            job = readOptions(arguments, {.job = std::move(job)}).job;
        }
        return batch;
    }
    const auto typed = arguments.all("TARGET");
    Batch batch = batchOf(
        source, {{typed.begin(), typed.end()}, arguments.has("--all"), flags, output.value_or("")});
    const RenderOptions& first = batch.jobs.front().renderOptions;
    if (arguments.has("--type") && first.stems == Stems::none && !first.output.empty() &&
        extensionOf(first.output) != first.extension) {
        report({.severity = Severity::warning,
                .kind = DiagnosticKind::optionUnused,
                .message = "its extension chooses the kind of file, so --type is not used",
                .file = toUtf8(first.output),
                .cure = "end the name with " + first.extension});
    }
    return batch;
}

std::vector<Table::Cell> fileRow(const RenderedFile& file) {
    const OutputSpec& spec = file.spec;
    const auto time = [&](auto frames) { return formatTime(toMilliseconds(frames, spec.rate)); };
    std::vector<Table::Cell> row{{toUtf8(spec.path), Style::green},
                                 {time(spec.length)},
                                 {counted(spec.labels.size(), "marker"), Style::dim}};
    if (spec.loop) {
        row.push_back({fmt::format("loops from {} (frame {})", time(spec.loop->begin),
                                   spec.loop->begin.index)});
    }
    if (const auto& loudness = file.loudness) {
        row.push_back({loudness->integrated
                           ? fmt::format("{:.1f} LUFS, true peak {:.1f} dBTP",
                                         loudness->integrated->value, loudness->truePeak.value)
                           : "too short or too quiet to have a loudness"});
    }
    return row;
}

void reportFiles(std::span<const RenderedFile> files) {
    Table written;
    for (const RenderedFile& file : files) {
        written.add(fileRow(file));
        for (const fs::path& sidecar : file.sidecars) {
            written.add({{toUtf8(sidecar), Style::green}});
        }
    }
    print(written.format("Wrote ", Stream::err), Stream::err);
}

/// If it is interrupted, the files that were finished by then are named.
std::vector<JobResult> renderWithProgress(const Source& source, Batch batch) {
    std::mutex mutex;
    std::vector<RenderedFile> finished;
    for (Job& job : batch.jobs) {
        job.renderOptions.onWritten = [&](const RenderedFile& file) {
            const std::scoped_lock lock(mutex);
            finished.push_back(file);
        };
    }
    try {
        return renderBatch(source, batch, ProgressBar("Rendering").progress());
    } catch (const Error&) {
        reportFiles(finished);
        throw;
    }
}

void reportResults(std::span<const JobResult> results) {
    std::vector<RenderedFile> files;
    std::size_t failures = 0;
    for (const JobResult& result : results) {
        failures += result.failure ? 1 : 0;
        std::ranges::copy(result.rendered.files, std::back_inserter(files));
    }
    report(diagnosticsOf(results));
    reportFiles(files);
    if (failures > 0 && results.size() > 1) {
        print(fmt::format("{} of {} failed\n", failures, counted(results.size(), "render")),
              Stream::err);
    }
}

ExitStatus runRender(const Arguments& arguments) {
    // A slip in a flag is told before a large project has been read.
    if (arguments.text("--output") == "-") {
        throw usageError("audio cannot go to the standard output",
                         "name a file or a folder with -o");
    }
    const Options options = readOptions(arguments);
    const auto editor = arguments.has("--open") ? chooseEditor(*arguments.text("--open")) : "";
    const Source source(*arguments.path("SOURCE"), options.source);
    ExitStatus status = report(source.diagnostics());
    Batch batch = batchOfArguments(arguments, source, options.job);
    batch.threads = options.source.jobs;
    batch.editor = editor;
    ScriptSaver saver(arguments.path("--save-script"), source);
    const auto bank = arguments.has("--via-bank")
                          ? generateTemporaryBank(arguments, source, batch.jobs, status)
                          : nullptr;
    const auto results = renderWithProgress(bank ? bank->source() : source, batch);
    reportResults(results);
    status = std::max(status, statusOf(results));
    const auto isUnknown = [](const JobResult& result) { return !result.target; };
    if (arguments.text("--open") == "" && std::ranges::any_of(results, isUnknown)) {
        print("To name an application, write --open=APP.\n", Stream::err);
    }
    if (arguments.has("--json")) {
        print(renderJson(source, results));
    }
    if (status != ExitStatus::failed) {
        saver.save(options.job.script);
    }
    if (arguments.has("--open")) {
        status = std::max(status, report(openResults(batch, results)));
    }
    return status;
}

std::vector<Option> outputOptions() {
    return {
        {.name = "--output",
         .letter = 'o',
         .values = "PATH",
         .help = "A .wav, .flac, .ogg, .opus or .mp3 file, or a REAPER .rpp; a folder for several "
                 "targets or stems "
                 "(default: named after the target, here)",
         .completion = Completion::file},
        {.name = "--all", .help = "Every playlist and every event"},
        {.name = "--batch",
         .values = "FILE",
         .help = "The targets, scripts and outputs that a job file lists",
         .completion = Completion::file},
        {.name = "--stems",
         .values = "BY",
         .help = "One file for each track (the default) or bus",
         .choices = {"track", "bus"},
         .valueIsOptional = true},
        {.name = "--group",
         .values = "NAME=A,B",
         .help = "One stem for all whose names have A or B in them; * stands for any text",
         .repeats = true},
        {.name = "--video",
         .values = "FILE",
         .help = "Lay the render under this capture, which keeps its own sound. It needs FFmpeg",
         .completion = Completion::file},
        {.name = "--timestamp",
         .values = "TIME",
         .help = "The time or timecode at which a WAV starts, as a Broadcast Wave time stamp"},
        rateOption(),
        resampleOption(),
        {.name = "--markers",
         .values = "EDITOR",
         .help = "Also write the markers as a file for that editor to import (default: both)",
         .choices = {sidecarWords.begin(), sidecarWords.end()},
         .valueIsOptional = true,
         .repeats = true},
        {.name = "--loudness", .help = "Print the integrated loudness and the true peak"},
        {.name = "--normalize", .values = "LUFS", .help = "Change the level to this loudness"},
        {.name = "--open",
         .values = "APP",
         .help = "Open the result. APP is remembered; \"default\" is the system's choice",
         .valueIsOptional = true},
        {.name = "--via-bank",
         .help = "With --wwise, have Wwise generate a temporary bank and render that, to hear the "
                 "converted audio"},
        saveScriptOption(),
        jsonOption(),
    };
}

} // namespace

Command renderCommand() {
    Operand targets = targetOperand();
    targets.repeats = true;
    return {
        .name = "render",
        .summary = "Write audio with a marker at each join",
        .operands = {sourceOperand(), targets},
        .options = concat({outputOptions(), fileKindOptions(renderTypeWords), loopOptions(),
                           scriptOptions(), logOptions(), endingOptions(), sourceOptions(),
                           wwiseOptions()}),
        .examples = {{"render Game.wproj Story --open", "Hear whether a piece loops"},
                     {"render Game.wproj Music --cycle Gameplay=Explore,Combat --every 15s -t 1m",
                      "Switch back and forth"},
                     {"render Game.wproj Story --loop -o story.ogg",
                      "A gapless loop for another engine"},
                     {"render Game.wproj --all --loops 2 --fade-out 8s --type flac -o album",
                      "A soundtrack"}},
        .run = runRender};
}

} // namespace segue::cli
