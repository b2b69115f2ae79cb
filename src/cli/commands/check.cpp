#include "app/checking/baseline.hpp"
#include "app/checking/output/output.hpp"
#include "app/checking/seam_command.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/commands/check_text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "media/open_media.hpp"
#include "server/html_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <set>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace segue::cli {
namespace {

/// Each seam takes and frees a few megabytes. Handing those back to the system every time costs a
/// fifth of a check in page faults.
void keepFreedMemory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 48 << 20);
#endif
}

constexpr std::array checkOutputs{"--reel", "--junit", "--report"};

Shard readShard(const Arguments& arguments) {
    const std::string typed = arguments.text("--shard").value_or("1/1");
    const std::vector<std::string_view> parts = split(typed, '/');
    const double index = parts.size() == 2 ? parseNumber(parts[0]).value_or(0) : 0;
    const double count = parts.size() == 2 ? parseNumber(parts[1]).value_or(0) : 0;
    if (index < 1 || index > count || count > 10'000 || index != std::floor(index) ||
        count != std::floor(count)) {
        throw usageError(fmt::format("--shard cannot be \"{}\"", typed),
                         "give a part and the number of parts, from 1/4 to 4/4 for example");
    }
    return {static_cast<int>(index), static_cast<int>(count)};
}

std::optional<Severity> readFailOn(const Arguments& arguments) {
    const std::string typed = arguments.text("--fail-on").value_or("error");
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
        if (typed == nameOf(severity)) {
            return severity;
        }
    }
    return std::nullopt;
}

Baseline readBaseline(const Arguments& arguments) {
    const std::optional<std::filesystem::path> path = arguments.path("--baseline");
    const bool updates = arguments.has("--update-baseline");
    if (!path && updates) {
        throw usageError("--update-baseline needs a file", "name it with --baseline");
    }
    std::error_code ignored;
    if (path && std::filesystem::exists(*path, ignored)) {
        return Baseline::load(*path);
    }
    if (path && !updates) {
        throw Error({.kind = DiagnosticKind::badBaseline,
                     .message = "there is no such baseline",
                     .file = toUtf8(*path),
                     .cure = "add --update-baseline to write it"});
    }
    return {};
}

/// A folder that has audio files, and no project or banks beside them, stands for those files.
std::vector<std::string> sourceNames(const Arguments& arguments) {
    std::vector<std::string> names;
    for (const std::string& typed : arguments.all("SOURCE")) {
        std::set<std::string> audio;
        std::error_code ignored;
        for (const auto& entry : std::filesystem::directory_iterator(toPath(typed), ignored)) {
            const std::string extension = toLower(toUtf8(entry.path().extension()));
            if (extension == ".wproj" || extension == ".bnk" || extension == ".pck") {
                audio.clear();
                break;
            }
            if (hasAudioExtension(entry.path())) {
                audio.insert(toUtf8(entry.path()));
            }
        }
        if (audio.empty()) {
            names.push_back(typed);
        }
        names.insert(names.end(), audio.begin(), audio.end());
    }
    return names;
}

/// One SOURCE, from its opening to its report.
struct Subject {
    std::string name;
    /// Among several, it is kept only if an output needs its audio.
    std::unique_ptr<Source> source;
    std::vector<Diagnostic> diagnostics;
    std::optional<CheckReport> report;

    CheckSource checkSource() const { return checkSourceOf(*source, name); }
};

class CheckRun {
public:
    explicit CheckRun(const Arguments& arguments)
        : arguments_(arguments), sourceOptions_(readSourceOptions(arguments)),
          baseline_(readBaseline(arguments)) {
        const auto seams = arguments.all("--seam");
        options_.search.rate = readRate(arguments);
        options_.shard = readShard(arguments);
        options_.seams.assign(seams.begin(), seams.end());
        if (!arguments.has("--no-cache")) {
            options_.cacheFolder = defaultCheckCache();
        }
        for (std::string& name : sourceNames(arguments)) {
            subjects_.push_back({std::move(name)});
        }
    }

    ExitStatus run() {
        keepFreedMemory();
        checkAll();
        bool unreadable = false;
        for (Subject& subject : subjects_) {
            unreadable = report(subject.diagnostics) != ExitStatus::done || unreadable;
            if (subject.report) {
                reports_.push_back(std::move(*subject.report));
            } else {
                failures_.push_back(subject.diagnostics.back());
            }
        }
        refuseUnknownSeams();
        applyBaseline();
        if (arguments_.has("--json")) {
            print(checkJson(reports_, failures_));
        } else if (!reports_.empty()) {
            print(checkText(reports_, arguments_.has("--verbose")));
        }
        const std::optional<Severity> failOn = readFailOn(arguments_);
        writeOutputs(failOn);
        const bool fails =
            failOn && (unreadable || std::ranges::any_of(reports_, [&](const CheckReport& each) {
                           return each.worst() >= failOn;
                       }));
        if (!failures_.empty()) {
            return ExitStatus::failed;
        }
        return fails ? ExitStatus::somethingWrong : ExitStatus::done;
    }

private:
    /// Audio files have few seams each, so they share the cores. Other sources take them all.
    void checkAll() {
        ProgressBar bar("Checking");
        const Progress progress = bar.progress();
        std::mutex mutex;
        double finished = 0;
        const auto check = [&](Subject& subject, int jobs) {
            const auto tell = [&](double share, double more) {
                const std::scoped_lock lock(mutex);
                finished += more;
                if (!progress((finished + share) / static_cast<double>(subjects_.size()))) {
                    throw cancelled();
                }
            };
            checkOne(subject, jobs, [&](std::size_t done, std::size_t total) {
                tell(static_cast<double>(done) / static_cast<double>(total + 1), 0);
            });
            tell(0, 1);
        };
        std::vector<Subject*> files;
        for (Subject& subject : subjects_) {
            if (subjects_.size() > 1 && hasAudioExtension(toPath(subject.name))) {
                files.push_back(&subject);
            } else {
                check(subject, sourceOptions_.jobs);
            }
        }
        parallelFor(files.size(), sourceOptions_.jobs,
                    [&](std::size_t index, int) { check(*files[index], 1); });
    }

    void checkOne(Subject& subject, int jobs,
                  std::function<void(std::size_t, std::size_t)> progress) {
        Diagnostics notes;
        try {
            subject.source = std::make_unique<Source>(toPath(subject.name), sourceOptions_);
            subject.diagnostics = subject.source->diagnostics();
        } catch (const Error& error) {
            subject.diagnostics.push_back(error.diagnostic);
            return;
        }
        for (const char* option : checkOutputs) {
            if (const auto path = arguments_.path(option)) {
                subject.source->refuseAsOutput(*path);
            }
        }
        try {
            CheckOptions options = options_;
            options.search.jobs = jobs;
            options.progress = std::move(progress);
            for (const std::string& typed : arguments_.all("--only")) {
                const Target target = resolveTarget(subject.source->names(), typed, notes);
                (target.type == ObjectType::event ? options.search.events : options.search.nodes)
                    .push_back(target.identity.id);
            }
            std::ranges::copy(notes.all(), std::back_inserter(subject.diagnostics));
            subject.report = checkWithCommands(*subject.source, options);
        } catch (const Error& error) {
            if (isCancellation(error)) {
                throw;
            }
            subject.diagnostics.push_back(error.diagnostic);
        }
        if (!subject.report || (!needsAudio() && subjects_.size() > 1)) {
            subject.source.reset();
        }
    }

    bool needsAudio() const { return arguments_.has("--reel") || arguments_.has("--report"); }

    void refuseUnknownSeams() const {
        for (const std::string& id : options_.seams) {
            const auto has = [&](const CheckReport& each) { return each.seam(id) != nullptr; };
            if (failures_.empty() && std::ranges::none_of(reports_, has)) {
                throw usageError(fmt::format("no seam has the id \"{}\"", id),
                                 "--json lists each seam's id");
            }
        }
    }

    void applyBaseline() {
        if (arguments_.has("--update-baseline") && !reports_.empty()) {
            for (const CheckReport& each : reports_) {
                for (const Finding& finding : each.findings) {
                    baseline_.accept(finding);
                }
            }
            baseline_.save(*arguments_.path("--baseline"));
        }
        for (CheckReport& each : reports_) {
            baseline_.apply(each);
        }
    }

    /// The sources that were checked, each with its report. Only if needsAudio().
    std::vector<ReelSource> checkedSources() const {
        std::vector<ReelSource> sources;
        for (const Subject& subject : subjects_) {
            if (subject.source) {
                sources.push_back({subject.checkSource(), reports_[sources.size()]});
            }
        }
        return sources;
    }

    void writeOutputs(std::optional<Severity> failOn) const {
        const auto stopIfInterrupted = [] {
            if (interrupted()) {
                throw cancelled();
            }
        };
        if (const auto path = arguments_.path("--junit")) {
            writeFile(*path, checkJunit(reports_, failures_, failOn));
        }
        if (const auto path = arguments_.path("--report"); path && !reports_.empty()) {
            writeHtmlReport(*path, checkedSources(), stopIfInterrupted);
            print(fmt::format("Wrote {}.\n", printable(toUtf8(*path))), Stream::err);
        }
        if (const auto path = arguments_.path("--reel")) {
            const auto limit = static_cast<std::size_t>(
                arguments_.integer("--reel-seams", 1, 50'000).value_or(100));
            const std::size_t count = writeReel(*path, checkedSources(), limit, stopIfInterrupted);
            print(count == 0 ? "No seam was judged, so there is no reel.\n"
                             : fmt::format("Wrote {} to {}, worst first.\n", counted(count, "seam"),
                                           printable(toUtf8(*path))),
                  Stream::err);
        }
    }

    const Arguments& arguments_;
    SourceOptions sourceOptions_;
    CheckOptions options_;
    Baseline baseline_;
    std::vector<Subject> subjects_;
    std::vector<CheckReport> reports_;
    std::vector<Diagnostic> failures_;
};

ExitStatus checkSources(const Arguments& arguments) {
    // Never freed: the program ends next, and freeing a large project takes a tenth of a second
    // check.
    static CheckRun* volatile run = nullptr;
    run = new CheckRun(arguments);
    return run->run();
}

std::vector<Option> checkOptions() {
    return {{.name = "--only",
             .values = "TARGET",
             .help = "Check only what this event or object plays",
             .repeats = true},
            {.name = "--seam",
             .values = "ID",
             .help = "Judge only the seam with this id, from --json",
             .repeats = true},
            {.name = "--verbose", .letter = 'v', .help = "Also show notes and accepted findings"},
            {.name = "--report",
             .values = "FILE",
             .help = "Write one HTML file with the findings and the audio of their seams",
             .completion = Completion::file},
            {.name = "--reel",
             .values = "FILE",
             .help = "Write the seams to one audio file, worst first, with markers",
             .completion = Completion::file},
            {.name = "--reel-seams",
             .values = "N",
             .help = "At most this many seams in the reel (100)"},
            {.name = "--junit",
             .values = "FILE",
             .help = "Write JUnit XML, with a case for each seam",
             .completion = Completion::file},
            {.name = "--baseline",
             .values = "FILE",
             .help = "Let the findings in this JSON file pass",
             .completion = Completion::file},
            {.name = "--update-baseline", .help = "Add all present findings to the baseline"},
            {.name = "--fail-on",
             .values = "LEVEL",
             .help = "The least severity that gives exit status 1 (error)",
             .choices = {"error", "warning", "note", "never"}},
            {.name = "--shard", .values = "I/N", .help = "Judge only part I of N, counted from 1"},
            {.name = "--no-cache", .help = "Judge every seam afresh, and keep no verdict"},
            jsonOption(),
            rateOption()};
}

} // namespace

Command checkCommand() {
    Operand sources = sourceOperand();
    sources.repeats = true;
    return {.name = "check",
            .summary = "Find every seam that the game can reach, and say which sound wrong",
            .operands = {sources},
            .options = concat({checkOptions(), sourceOptions(), wwiseOptions()}),
            .examples = {{"check Game.wproj", "Every loop, transition and stinger"},
                         {"check Game.wproj --only Combat --reel seams.wav",
                          "One part, and its seams to listen to"},
                         {"check loops/*.wav", "Each file at its markers, else at its loop wrap"},
                         {"check Game.wproj --baseline known.json --junit seams.xml",
                          "In CI: fail only on new errors"}},
            .run = checkSources};
}

} // namespace segue::cli
