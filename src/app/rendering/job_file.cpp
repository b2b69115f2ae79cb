#include "app/rendering/batch.hpp"
#include "app/script/script_table.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

constexpr std::size_t mostJobs = 100'000;

/// Those of a job that may also stand at the top of the file, for every job.
std::vector<std::string> sharedJobKeys(std::initializer_list<std::string> more) {
    auto keys = scriptKeys();
    keys.insert(keys.end(), {"script", "rate", "format", "type", "loop", "stems", "markers",
                             "loudness", "normalize"});
    keys.insert(keys.end(), more);
    return keys;
}

void readOutputKeys(const TomlValue& table, RenderOptions& options) {
    if (const TomlValue* format = table.find("format")) {
        options.format = static_cast<SampleFormat>(format->choice(sampleFormatWords));
    }
    if (const TomlValue* type = table.find("type")) {
        options.extension = fmt::format(".{}", wordFor(type->choice(fileTypeWords), fileTypeWords));
    }
    if (const TomlValue* stems = table.find("stems")) {
        options.stems = stems->isBoolean() ? (stems->boolean() ? Stems::byTrack : Stems::none)
                                           : static_cast<Stems>(stems->choice(stemsWords));
    }
    if (const TomlValue* markers = table.find("markers")) {
        options.sidecars.clear();
        for (const TomlValue& item : markers->items()) {
            options.sidecars.push_back(static_cast<Sidecar>(item.choice(sidecarWords)));
        }
    }
    if (const TomlValue* loudness = table.find("loudness")) {
        options.measureLoudness = loudness->boolean();
    }
    if (const TomlValue* target = table.find("normalize")) {
        options.normalizeTo = Decibels{target->number(quietestTarget.value, 0)};
    }
}

void readSharedJobKeys(const TomlValue& table, Job& job) {
    if (const TomlValue* script = table.find("script")) {
        job.script = readScript(script->path());
    }
    readScriptKeys(table, job.script);
    if (const TomlValue* rate = table.find("rate")) {
        job.planOptions.rate.hertz =
            static_cast<int>(rate->integer(limits::lowestRate.hertz, limits::highestRate.hertz));
    }
    if (const TomlValue* loop = table.find("loop")) {
        job.planOptions.loop = loop->boolean();
    }
    readOutputKeys(table, job.renderOptions);
}

Job readJob(const TomlValue& table, Job job, const std::filesystem::path& folder) {
    try {
        if (const TomlValue* target = table.find("target")) {
            job.target = target->asText();
        }
        table.allowOnly(sharedJobKeys({"target", "output"}));
        readSharedJobKeys(table, job);
        if (const TomlValue* output = table.find("output")) {
            // path() checks it, but would put it beside the job file.
            output->path();
            std::string name = output->text();
            std::ranges::replace(name, '\\', '/');
            job.renderOptions.output = folder / toPath(name);
        }
    } catch (const Error& error) {
        job.problem = error.diagnostic;
    }
    return job;
}

} // namespace

Batch parseJobFile(std::string_view text, const std::filesystem::path& file,
                   const std::optional<std::filesystem::path>& folder) {
    const TomlValue top = TomlValue::parse(text, file);
    top.checkVersion();
    top.allowOnly(sharedJobKeys({"version", "folder", "job"}));
    Job defaults;
    readSharedJobKeys(top, defaults);

    const TomlValue* named = top.find("folder");
    Batch batch{.folder = folder.value_or(named != nullptr ? named->path() : file.parent_path())};
    const TomlValue& jobs = top.require("job");
    if (jobs.items().empty()) {
        throw jobs.error("is empty", "add a [[job]] with a target");
    }
    if (jobs.items().size() > mostJobs) {
        throw jobs.error(fmt::format("has more than the limit of {} jobs", mostJobs),
                         "divide them among several files");
    }
    for (const TomlValue& table : jobs.items()) {
        batch.jobs.push_back(readJob(table, defaults, batch.folder));
    }
    return batch;
}

Batch readJobFile(const std::filesystem::path& file,
                  const std::optional<std::filesystem::path>& folder) {
    return parseJobFile(readFile(file), file, folder);
}

} // namespace segue
