#include "cli/common_options.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <limits>

namespace segue::cli {
namespace {

constexpr std::array bareFlags{"--loop",    "--loudness",        "--stems",
                               "--markers", "--update-baseline", "--no-cache",
                               "--no-intro"};

/// What a flag means when its value is left out.
std::vector<std::string_view> impliedValues(std::string_view option) {
    if (option == "markers") {
        return sidecarWords;
    }
    return {option == "stems" ? "track" : "true"};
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
        script.at.push_back({OptionValue{"--at", at[i]}.time(), parseChange(at[i + 1])});
    }
    const auto ramps = arguments.all("--ramp");
    for (std::size_t i = 0; i + 2 < ramps.size(); i += 3) {
        script.at.push_back({OptionValue{"--ramp", ramps[i]}.time(),
                             OptionValue{"--ramp", ramps[i + 2]}.setting(),
                             OptionValue{"--ramp", ramps[i + 1]}.time()});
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
        const Change change = OptionValue{"--cycle", cycles[i]}.setting();
        const auto period = OptionValue{"--every", every[every.size() == 1 ? 0 : i]}.time();
        if (std::ranges::any_of(script.cycles, [&](const Cycle& earlier) {
                return foldName(earlier.name) == foldName(change.name);
            })) {
            throw twoCyclesOf(change.name);
        }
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
    return {
        .name = "SOURCE",
        .help =
            "A .wproj, a .bnk or .pck, a scene .toml, an audio file, or a folder of any of these",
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
        jobsOption(),
    };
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

std::vector<Option> logOptions() {
    return {
        {.name = "--log",
         .values = "FILE",
         .help = "Follow a game: rows of time, name and value in a CSV file",
         .completion = Completion::file},
        {.name = "--log-offset", .values = "TIME", .help = "The time in the log at which to start"},
        {.name = "--fps", .values = "N", .help = "The frames a second of any timecode"},
    };
}

std::vector<Option> loopOptions() {
    return {{.name = "--loop",
             .help = "A file that itself loops: the intro, then one steady pass. With -t, a scene "
                     "or an ambience that loops at that length"},
            {.name = "--no-intro",
             .help = "With --loop: only the pass, from its entry cue, with its tail folded in"}};
}

std::vector<Option> fileKindOptions(OptionWords types) {
    return {{.name = "--type",
             .values = "TYPE",
             .help = "The kind of file, where -o is a folder (default: wav)",
             .choices = {types.begin(), types.end()}},
            {.name = "--format",
             .values = "FORMAT",
             .help = "The samples in a WAV or a FLAC (default: s24)",
             .choices = {sampleFormatWords.begin(), sampleFormatWords.end()}}};
}

Options readOptions(const Arguments& arguments, Options options) {
    if (arguments.has("--length") && arguments.has("--loops")) {
        throw usageError("a length and a number of loops are both given",
                         "keep either -t or --loops");
    }
    for (const auto& [name, set] : optionSetters()) {
        const std::string flag = fmt::format("--{}", name);
        const bool mayBeBare = std::ranges::count(bareFlags, flag) > 0;
        for (const std::string& typed : arguments.all(flag)) {
            for (const std::string_view text : mayBeBare&& typed.empty()
                                                   ? impliedValues(name)
                                                   : std::vector<std::string_view>{typed}) {
                set(options, {flag, text});
            }
        }
    }
    Script flags;
    readTimedChanges(arguments, flags);
    readCycles(arguments, flags);
    for (const auto& text : arguments.all("--pick")) {
        const Change change = OptionValue{"--pick", text}.setting();
        flags.picks.push_back({change.name, commaSeparated(*change.value)});
    }
    addChanges(options.job.script, flags);
    return options;
}

Option saveScriptOption() {
    return {.name = "--save-script",
            .values = "FILE",
            .help = "Save the changes, seed and length as a file for --script",
            .completion = Completion::file};
}

Option resampleOption() {
    return {.name = "--resample",
            .values = "HOW",
            .help =
                "Resample Wwise's content as the game does, or as well as can be (default: engine)",
            .choices = {"engine", "best"}};
}

std::vector<Option> scopeOptions() {
    return {{.name = "--only",
             .values = "TARGET",
             .help = "Check only what this event or object plays",
             .repeats = true},
            {.name = "--set",
             .values = "NAME=VALUE",
             .help = "A switch, state or game parameter to hold at each seam that needs no other",
             .repeats = true}};
}

Option jobsOption() {
    return {
        .name = "--jobs", .letter = 'j', .values = "N", .help = "Threads (default: one a core)"};
}

Option rateOption() {
    return {.name = "--rate", .values = "HZ", .help = "The sample rate (default: 48000)"};
}

Option jsonOption() {
    return {.name = "--json", .help = "Print the result as JSON"};
}

} // namespace segue::cli
