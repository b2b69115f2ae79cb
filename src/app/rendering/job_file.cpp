#include "app/options.hpp"
#include "app/rendering/batch.hpp"
#include "app/script/script_table.hpp"
#include "base/files.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

constexpr std::size_t mostJobs = 100'000;
constexpr std::array optionKeys{"rate",       "resample", "format",    "type",     "loop",  "stems",
                                "markers",    "loudness", "normalize", "no_intro", "group", "log",
                                "log_offset", "fps",      "timestamp", "video"};

/// Those of a job that may also stand at the top of the file, for every job.
std::vector<std::string> sharedJobKeys(std::initializer_list<std::string> more) {
    auto keys = scriptKeys();
    keys.emplace_back("script");
    keys.insert(keys.end(), optionKeys.begin(), optionKeys.end());
    keys.insert(keys.end(), more);
    return keys;
}

void readSharedJobKeys(const TomlValue& table, Job& job) {
    Options options{.job = job};
    if (const TomlValue* script = table.find("script")) {
        options.job.script = readScript(script->path());
    }
    readScriptKeys(table, options.job.script);
    if (table.find("markers") != nullptr) {
        options.job.renderOptions.sidecars.clear();
    }
    for (const std::string_view key : optionKeys) {
        const TomlValue* values = table.find(key);
        for (const TomlValue& value :
             values != nullptr ? values->items() : std::span<const TomlValue>{}) {
            std::string text =
                key == "log" || key == "video"
                    ? toUtf8(values->path())
                    : (key == "markers" || key == "group" ? value : *values).asText();
            std::string name(key);
            std::ranges::replace(name, '_', '-');
            if (key == "stems" && value.isBoolean()) {
                text = value.boolean() ? "track" : "none";
            }
            try {
                setOption(options, name, {.text = text});
            } catch (const Error& error) {
                throw value.error("cannot be " + quoteToml(text), error.diagnostic.cure);
            }
        }
    }
    job = std::move(options.job);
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
