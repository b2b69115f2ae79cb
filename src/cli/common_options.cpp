#include "cli/common_options.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <limits>

namespace segue::cli {
namespace {

Change assignmentValue(std::string_view option, std::string_view text, std::string_view form) {
    Change change = parseChange(text);
    if (!change.value) {
        throw usageError(fmt::format("{} {} has no value", option, text),
                         fmt::format("write {} {}, with no space around the \"=\"", option, form));
    }
    return change;
}

std::vector<std::string> commaSeparated(std::string_view text) {
    std::vector<std::string> items;
    for (const auto item : split(text, ',')) {
        if (items.emplace_back(trim(item)).empty()) {
            throw usageError(fmt::format("the list \"{}\" has an empty item", text),
                             "put one comma between items, and no space");
        }
    }
    return items;
}

void readTimedChanges(const Arguments& arguments, Script& script) {
    const auto at = arguments.all("--at");
    for (std::size_t i = 0; i + 1 < at.size(); i += 2) {
        script.at.push_back({timeValue("--at", at[i]), parseChange(at[i + 1])});
    }
    const auto ramps = arguments.all("--ramp");
    for (std::size_t i = 0; i + 2 < ramps.size(); i += 3) {
        script.at.push_back({timeValue("--ramp", ramps[i]),
                             assignmentValue("--ramp", ramps[i + 2], "TIME LENGTH NAME=VALUE"),
                             timeValue("--ramp", ramps[i + 1])});
    }
}

void readCycles(const Arguments& arguments, Script& script) {
    const auto cycles = arguments.all("--cycle");
    const auto every = arguments.all("--every");
    if (cycles.empty() && !every.empty()) {
        throw usageError("--every has nothing to step through", "add --cycle NAME=A,B");
    }
    if (!cycles.empty() && every.size() != 1 && every.size() != cycles.size()) {
        throw usageError("--cycle needs to know how often to step",
                         "give one --every TIME for all cycles, or one for each");
    }
    for (std::size_t i = 0; i < cycles.size(); ++i) {
        const Change change = assignmentValue("--cycle", cycles[i], "NAME=A,B");
        const auto period = timeValue("--every", every[every.size() == 1 ? 0 : i]);
        script.cycles.push_back({change.name, commaSeparated(*change.value), period});
    }
}

} // namespace

std::vector<Option> concat(std::initializer_list<std::vector<Option>> groups) {
    std::vector<Option> all;
    for (const auto& group : groups) {
        all.insert(all.end(), group.begin(), group.end());
    }
    return all;
}

Operand sourceOperand() {
    return {.name = "SOURCE",
            .help = "A .wproj, a .bnk or .pck, a folder that holds either, a scene .toml, or an "
                    "audio file",
            .completion = Completion::file};
}

Operand targetOperand() {
    return {.name = "TARGET",
            .help = "An event or a playable object, by name, path, {GUID} or short id; "
                    "playlist:Calm picks a type. A scene needs none",
            .required = false};
}

std::vector<Option> sourceOptions() {
    return {
        {.name = "--platform", .values = "NAME", .help = "The Wwise platform to read"},
        {.name = "--language", .values = "NAME", .help = "The language of voices and banks"},
        {.name = "--media",
         .values = "FOLDER",
         .help = "Where else the streamed media of banks may be",
         .repeats = true,
         .completion = Completion::folder},
        {.name = "--jobs", .letter = 'j', .values = "N", .help = "Threads (default: one a core)"},
    };
}

SourceOptions readSourceOptions(const Arguments& arguments) {
    SourceOptions options{.platform = arguments.text("--platform").value_or(""),
                          .language = arguments.text("--language").value_or(""),
                          .jobs = readJobs(arguments)};
    for (const auto& folder : arguments.all("--media")) {
        options.mediaFolders.push_back(toPath(folder));
    }
    return options;
}

int readJobs(const Arguments& arguments) {
    return static_cast<int>(arguments.integer("--jobs", 0, 256).value_or(0));
}

std::vector<Option> scriptOptions() {
    return {
        {.name = "--length",
         .letter = 't',
         .values = "TIME",
         .help = "How long: 90s, 2m or 1:30 (default: until the music ends, or 10 s past its "
                 "first repeat and the last timed change; 10 minutes at most)"},
        {.name = "--from", .values = "TIME", .help = "Leave out what comes before this time"},
        {.name = "--set",
         .values = "NAME=VALUE",
         .help = "A switch, state or game parameter at the start",
         .repeats = true},
        {.name = "--at",
         .values = "TIME NAME[=VALUE]",
         .help = "The same later on; without a value, post an event or a trigger",
         .repeats = true},
        {.name = "--ramp",
         .values = "TIME LENGTH NAME=VALUE",
         .help = "From TIME on, move a game parameter to VALUE over LENGTH",
         .repeats = true},
        {.name = "--cycle",
         .values = "NAME=A,B",
         .help = "Start on A, and step through the values",
         .repeats = true},
        {.name = "--every", .values = "TIME", .help = "How often --cycle steps", .repeats = true},
        {.name = "--pick",
         .values = "OBJECT=A,B",
         .help = "Choose in place of chance: a playlist's first segments by name, or a track's "
                 "sub-tracks or a container's items by number",
         .repeats = true},
        {.name = "--seed", .values = "N", .help = "Decides every random choice (default: 0)"},
        {.name = "--script",
         .values = "FILE",
         .help = "All of the above from a TOML file; flags add to it",
         .completion = Completion::file},
    };
}

std::vector<Option> endingOptions() {
    return {
        {.name = "--loops",
         .values = "N",
         .help = "In place of a length: play what repeats N times, then let it ring out"},
        {.name = "--fade-out",
         .values = "TIME",
         .help = "End with a fade: after the --loops, or else over the end of the length"},
    };
}

Script readScriptOptions(const Arguments& arguments, Script base) {
    const auto file = arguments.path("--script");
    Script script = file ? readScript(*file) : std::move(base);
    Script flags;
    for (const auto& text : arguments.all("--set")) {
        flags.set.push_back(assignmentValue("--set", text, "NAME=VALUE"));
    }
    readTimedChanges(arguments, flags);
    readCycles(arguments, flags);
    for (const auto& text : arguments.all("--pick")) {
        const Change change = assignmentValue("--pick", text, "OBJECT=A,B");
        flags.picks.push_back({change.name, commaSeparated(*change.value)});
    }
    addChanges(script, flags);
    if (const auto seed =
            arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max())) {
        script.seed = *seed;
    }
    script.from = arguments.time("--from").value_or(script.from);
    script.fadeOut = arguments.time("--fade-out").value_or(script.fadeOut);
    if (arguments.has("--length") || arguments.has("--loops")) {
        script.length = arguments.time("--length");
        const auto loops = arguments.integer("--loops", 1, mostLoops);
        script.loops = loops ? std::optional(static_cast<int>(*loops)) : std::nullopt;
    }
    return script;
}

Option saveScriptOption() {
    return {.name = "--save-script",
            .values = "FILE",
            .help = "Save the changes, seed and length as a file for --script",
            .completion = Completion::file};
}

ScriptSaver::ScriptSaver(const Arguments& arguments, const Source& source) {
    if (const auto path = arguments.path("--save-script")) {
        source.refuseAsOutput(*path);
        // It may go into the folder that the render is about to make. A failure shows on opening.
        std::error_code ignored;
        std::filesystem::create_directories(path->parent_path(), ignored);
        file_.emplace(*path);
    }
}

void ScriptSaver::save(const Script& script) {
    if (file_) {
        const std::string text = formatScript(script);
        file_->write(0, std::as_bytes(std::span(text)));
        file_->commit();
    }
}

Option rateOption() {
    return {.name = "--rate", .values = "HZ", .help = "The sample rate (default: 48000)"};
}

SampleRate readRate(const Arguments& arguments) {
    const auto hertz =
        arguments.integer("--rate", limits::lowestRate.hertz, limits::highestRate.hertz);
    return hertz ? SampleRate{static_cast<int>(*hertz)} : SampleRate{};
}

Option jsonOption() {
    return {.name = "--json", .help = "Print the result as JSON"};
}

} // namespace segue::cli
