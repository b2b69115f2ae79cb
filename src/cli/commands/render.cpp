#include "app/json.hpp"
#include "app/preferences.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

namespace fs = std::filesystem;

/// Lays the flags that were given over what a job file, or the defaults, say.
void applyRenderFlags(const Arguments& arguments, Job& job) {
    job.script = readScriptOptions(arguments, std::move(job.script));
    job.planOptions.rate = arguments.has("--rate") ? readRate(arguments) : job.planOptions.rate;
    job.planOptions.loop |= arguments.has("--loop");
    RenderOptions& options = job.renderOptions;
    if (const auto format = arguments.text("--format")) {
        options.format = static_cast<SampleFormat>(std::ranges::find(sampleFormatWords, *format) -
                                                   sampleFormatWords.begin());
    }
    if (const auto type = arguments.text("--type")) {
        options.extension = '.' + *type;
    }
    if (const auto stems = arguments.text("--stems")) {
        options.stems = stems == "bus" ? Stems::byBus : Stems::byTrack;
    }
    for (const std::string& editor : arguments.all("--markers")) {
        if (editor != "reaper") {
            options.sidecars.push_back(Sidecar::audacity);
        }
        if (editor != "audacity") {
            options.sidecars.push_back(Sidecar::reaper);
        }
    }
    options.measureLoudness |= arguments.has("--loudness");
    if (const auto target = arguments.number("--normalize", quietestTarget.value, 0)) {
        options.normalizeTo = Decibels{*target};
    }
}

/// Its extension in lower case, without the dot.
std::string fileTypeOf(const fs::path& path) {
    return toLower(toUtf8(path.extension())).erase(0, 1);
}

/// -o is a file for one target, and else a folder.
void placeOutputs(const Arguments& arguments, Batch& batch) {
    const auto output = arguments.path("--output");
    if (!output) {
        return;
    }
    std::error_code error;
    const bool isFolder = fs::is_directory(*output, error) || !output->has_extension();
    const bool single = batch.jobs.size() == 1 && !arguments.has("--all");
    if ((!single || arguments.has("--stems")) && !isFolder &&
        std::ranges::count(fileTypeWords, fileTypeOf(*output)) > 0) {
        throw usageError(
            fmt::format("-o {} is one file, and there are several to write", toUtf8(*output)),
            "name a folder, and choose the kind of file with --type");
    }
    if (single && (arguments.has("--stems") || !isFolder)) {
        batch.jobs.front().renderOptions.output = *output;
        if (const auto type = arguments.text("--type");
            type && !arguments.has("--stems") && type != fileTypeOf(*output)) {
            report({.severity = Severity::warning,
                    .kind = DiagnosticKind::optionUnused,
                    .message = "its extension chooses the kind of file, so --type is not used",
                    .file = toUtf8(*output),
                    .cure = "end the name with ." + *type});
        }
    } else {
        batch.folder = *output;
    }
}

Batch batchOf(const Arguments& arguments, const Source& source, const Job& flags) {
    Batch batch;
    if (const auto file = arguments.path("--batch")) {
        if (arguments.has("TARGET") || arguments.has("--all")) {
            throw usageError("a job file names its own targets", "leave out TARGET and --all");
        }
        batch = readJobFile(*file, arguments.path("--output"));
        for (Job& job : batch.jobs) {
            applyRenderFlags(arguments, job);
        }
    } else {
        const auto typed = arguments.all("TARGET");
        std::vector<std::string> targets(typed.begin(), typed.end());
        if (arguments.has("--all")) {
            for (const Target& target : allTargets(source.score())) {
                targets.push_back(spellTarget(source.names(), target));
            }
        }
        // With none named, the source's obvious one is meant.
        targets.resize(std::max<std::size_t>(targets.size(), 1));
        for (std::string& target : targets) {
            batch.jobs.emplace_back(flags).target = std::move(target);
        }
        placeOutputs(arguments, batch);
    }
    batch.threads = readJobs(arguments);
    return batch;
}

/// What --open asks for, or else remembers. Empty is the system's choice.
std::string chosenEditor(const Arguments& arguments) {
    auto editor = *arguments.text("--open");
    if (editor.empty()) {
        return loadPreferences().editor;
    }
    if (editor == "default") {
        return {};
    }
    // It must still be found from another folder.
    return toPath(editor).has_parent_path() ? toUtf8(fs::absolute(toPath(editor))) : editor;
}

ExitStatus openResults(const std::string& editor, const Batch& batch,
                       const std::vector<JobResult>& results) {
    constexpr std::size_t mostWindows = 12;
    std::vector<fs::path> files;
    for (const JobResult& result : results) {
        for (const RenderedFile& file : result.rendered.files) {
            files.push_back(fs::absolute(file.spec.path));
        }
    }
    try {
        if (files.size() > mostWindows) {
            openInDefaultApplication(toUtf8(
                results.size() == 1 ? files[0].parent_path() : fs::absolute(batch.folder / ".")));
        } else {
            for (const fs::path& file : files) {
                openInApplication(editor, file);
            }
        }
        updatePreferences([&](Preferences& preferences) { preferences.editor = editor; });
    } catch (const Error& error) {
        report(error.diagnostic);
        return ExitStatus::somethingWrong;
    }
    return ExitStatus::done;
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

ExitStatus reportResults(const std::vector<JobResult>& results) {
    // Jobs that share a missing file or an effect would each name it.
    Diagnostics messages;
    Table written;
    std::size_t failures = 0;
    for (const JobResult& result : results) {
        for (const Diagnostic& diagnostic : result.rendered.diagnostics) {
            messages.add(diagnostic);
        }
        if (result.failure) {
            messages.add(*result.failure);
            ++failures;
        }
        for (const RenderedFile& file : result.rendered.files) {
            written.add(fileRow(file));
            for (const fs::path& sidecar : file.sidecars) {
                written.add({{toUtf8(sidecar), Style::green}});
            }
        }
    }
    const ExitStatus status = report(messages.all());
    print(written.format("Wrote ", Stream::err), Stream::err);
    if (failures > 0 && results.size() > 1) {
        print(fmt::format("{} of {} failed\n", failures, counted(results.size(), "render")),
              Stream::err);
    }
    return failures > 0 ? ExitStatus::failed : status;
}

ExitStatus runRender(const Arguments& arguments) {
    // A slip in a flag is told before a large project has been read.
    if (arguments.text("--output") == "-") {
        throw usageError("audio cannot go to the standard output",
                         "name a file or a folder with -o");
    }
    Job flags;
    applyRenderFlags(arguments, flags);
    const auto editor = arguments.has("--open") ? chosenEditor(arguments) : "";
    const Source source(*arguments.path("SOURCE"), readSourceOptions(arguments));
    ExitStatus status = report(source.diagnostics());
    Batch batch = batchOf(arguments, source, flags);
    ScriptSaver saver(arguments, source);
    // Audacity shows no markers from a WAV.
    if (toLower(toUtf8(toPath(editor).filename())).find("audacity") != std::string::npos) {
        for (Job& job : batch.jobs) {
            job.renderOptions.sidecars.push_back(Sidecar::audacity);
        }
    }

    const auto bank = arguments.has("--via-bank")
                          ? generateTemporaryBank(arguments, source, batch.jobs, status)
                          : nullptr;
    const auto results =
        renderBatch(bank ? bank->source() : source, batch, ProgressBar("Rendering").progress());
    status = std::max(status, reportResults(results));
    const auto isUnknown = [](const JobResult& result) { return !result.target; };
    if (arguments.text("--open") == "" && std::ranges::any_of(results, isUnknown)) {
        print("To name an application, write --open=APP.\n", Stream::err);
    }
    if (arguments.has("--json")) {
        print(renderJson(source, results));
    }
    if (status != ExitStatus::failed) {
        saver.save(flags.script);
    }
    const auto wrote = [](const JobResult& result) { return !result.rendered.files.empty(); };
    if (arguments.has("--open") && std::ranges::any_of(results, wrote)) {
        status = std::max(status, openResults(editor, batch, results));
    }
    return status;
}

std::vector<Option> outputOptions() {
    return {
        {.name = "--output",
         .letter = 'o',
         .values = "PATH",
         .help = "A .wav, .flac, .ogg, .opus or .mp3 file; a folder for several targets or stems "
                 "(default: named after the target, here)",
         .completion = Completion::file},
        {.name = "--all", .help = "Every playlist and every event"},
        {.name = "--batch",
         .values = "FILE",
         .help = "The targets, scripts and outputs that a job file lists",
         .completion = Completion::file},
        {.name = "--loop", .help = "A file that itself loops: the intro, then one steady pass"},
        {.name = "--stems",
         .values = "BY",
         .help = "One file for each track (the default) or bus",
         .choices = {"track", "bus"},
         .valueIsOptional = true},
        {.name = "--type",
         .values = "TYPE",
         .help = "The kind of file, where -o is a folder (default: wav)",
         .choices = {fileTypeWords.begin(), fileTypeWords.end()}},
        {.name = "--format",
         .values = "FORMAT",
         .help = "The samples in a WAV or a FLAC (default: s24)",
         .choices = {sampleFormatWords.begin(), sampleFormatWords.end()}},
        rateOption(),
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
        .options = concat(
            {outputOptions(), scriptOptions(), endingOptions(), sourceOptions(), wwiseOptions()}),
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
