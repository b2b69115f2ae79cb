#include "app/rendering/batch.hpp"

#include "app/names/names.hpp"
#include "app/outputs/file_namer.hpp"
#include "app/rendering/video.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"

#include <atomic>
#include <future>

namespace segue {
namespace {

namespace fs = std::filesystem;

JobResult resolveJob(const Source& source, const Job& job) {
    JobResult result{.name = job.target, .failure = job.problem};
    try {
        Diagnostics notes;
        if (!result.failure) {
            result.target = resolveTarget(source.names(), job.target, notes);
            result.name = nameForOutput(source, *result.target);
            result.rendered.diagnostics = notes.all();
        }
    } catch (const Error& error) {
        result.failure = error.diagnostic;
    }
    return result;
}

/// The same for each spelling of a path, with or without a separator at its end.
std::string keyOf(const fs::path& path) {
    std::error_code error;
    return foldName(toUtf8(fs::absolute(path / "", error).lexically_normal()));
}

/// One for each job. A job that would overwrite an earlier one's output is made to fail.
std::vector<fs::path> chooseOutputs(const Source& source, const Batch& batch,
                                    std::vector<JobResult>& results) {
    FileNamer namer(source, batch.folder);
    std::set<std::string> chosen;
    for (std::size_t i = 0; i < results.size(); ++i) {
        const fs::path& output = batch.jobs[i].renderOptions.output;
        if (output.empty() || results[i].failure) {
            continue;
        }
        if (!chosen.insert(keyOf(output)).second) {
            results[i].failure = {.kind = DiagnosticKind::unwritable,
                                  .message = "is also the output of an earlier job",
                                  .file = toUtf8(output),
                                  .cure = "give each job an output of its own"};
        } else if (keyOf(batch.folder / output.filename()) == keyOf(output)) {
            namer.reserve(output.filename());
        }
    }
    std::vector<fs::path> outputs;
    for (std::size_t i = 0; i < results.size(); ++i) {
        const RenderOptions& options = batch.jobs[i].renderOptions;
        const auto extension = options.stems == Stems::none ? options.extension : "";
        outputs.push_back(
            options.output.empty() && !results[i].failure
                ? namer.name(results[i].name, extension, results[i].rendered.diagnostics)
                : options.output);
    }
    return outputs;
}

/// Each job's options, with an output, and with sidecars and stems that no other job writes.
std::vector<RenderOptions> keepApart(const Source& source, const Batch& batch,
                                     std::vector<JobResult>& results) {
    const auto outputs = chooseOutputs(source, batch, results);
    std::vector<RenderOptions> all;
    std::set<std::string> withSidecars;
    std::map<std::string, std::vector<fs::path>> namesByFolder;
    for (std::size_t i = 0; i < results.size(); ++i) {
        RenderOptions& options = all.emplace_back(batch.jobs[i].renderOptions);
        options.output = outputs[i];
        // Audacity shows no markers from a WAV.
        if (toLower(toUtf8(toPath(batch.editor).filename())).find("audacity") !=
            std::string::npos) {
            options.sidecars.push_back(Sidecar::audacity);
        }
        if (!results[i].failure && options.stems == Stems::none) {
            namesByFolder[keyOf(outputs[i] / "..")].push_back(outputs[i].filename());
            options.sidecarsKeepExtension =
                !options.sidecars.empty() &&
                !withSidecars.insert(keyOf(fs::path(outputs[i]).replace_extension())).second;
        }
    }
    for (RenderOptions& options : all) {
        if (options.stems != Stems::none) {
            options.besideStems = namesByFolder[keyOf(options.output)];
        }
    }
    return all;
}

void runJob(const Source& source, const Job& job, const RenderOptions& options, JobResult& result,
            const Progress& progress) {
    try {
        Script script = job.script;
        if (!options.video.empty() && !script.length && !script.loops) {
            script.length = lengthOfVideo(options.video);
        }
        const Plan plan = makePlan(source, *result.target, script, job.planOptions, progress);
        result.assumed = plan.assumed;
        for (const Marker& marker : plan.markers()) {
            result.markers.emplace_back(marker).at = FramePos{} + (marker.at - plan.range.begin);
        }
        RenderResult rendered = renderPlan(source, plan, options, progress);
        result.rendered.files = std::move(rendered.files);
        std::ranges::move(rendered.diagnostics, std::back_inserter(result.rendered.diagnostics));
    } catch (const Error& error) {
        if (isCancellation(error)) {
            throw;
        }
        result.failure = error.diagnostic;
    }
}

/// Runs `work(item, progress)` for each item on other threads, while this one reports their mean.
void runReporting(std::size_t count, int threads, const Progress& progress,
                  const std::function<void(std::size_t, const Progress&)>& work) {
    std::vector<std::atomic<double>> shares(count);
    std::atomic<bool> wanted{true};
    auto running = std::async(std::launch::async, [&] {
        parallelFor(count, threads, [&](std::size_t item, int) {
            work(item, [&](double done) {
                shares[item] = done;
                return wanted.load();
            });
            shares[item] = 1;
        });
    });
    while (running.wait_for(std::chrono::milliseconds(25)) != std::future_status::ready) {
        double sum = 0;
        for (const auto& share : shares) {
            sum += share;
        }
        if (progress && wanted) {
            wanted = progress(sum / static_cast<double>(count));
        }
    }
    running.get();
    if (progress) {
        progress(1);
    }
}

} // namespace

std::string nameForOutput(const Source& source, const Target& target) {
    const bool startsScene =
        target.type == ObjectType::event && target.identity.id == source.score().startEvent;
    return startsScene && !source.path().empty() ? toUtf8(source.path().stem())
                                                 : target.identity.name;
}

std::vector<JobResult> renderBatch(const Source& source, const Batch& batch,
                                   const Progress& progress) {
    std::vector<JobResult> results;
    results.reserve(batch.jobs.size());
    for (const Job& job : batch.jobs) {
        results.push_back(resolveJob(source, job));
        if (progress && !progress(0)) {
            throw cancelled();
        }
    }
    auto optionsByJob = keepApart(source, batch, results);
    const auto threads = static_cast<std::size_t>(workerCount(batch.threads));
    const auto work = [&](std::size_t i, const Progress& ofJob) {
        RenderOptions& options = optionsByJob[i];
        options.jobs = static_cast<int>((threads + results.size() - 1) / results.size());
        if (!results[i].failure) {
            runJob(source, batch.jobs[i], options, results[i], ofJob);
        }
    };
    if (results.size() == 1) {
        work(0, progress);
    } else if (!results.empty()) {
        runReporting(results.size(), batch.threads, progress, work);
    }
    return results;
}

} // namespace segue
