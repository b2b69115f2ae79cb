#include "app/checking/checking.hpp"

#include "app/checking/baseline.hpp"
#include "app/checking/check_source.hpp"
#include "app/checking/seam_command.hpp"
#include "app/checking/team_file.hpp"
#include "app/fixing/fixing.hpp"
#include "app/fixing/journal_place.hpp"
#include "app/looping/file_cure.hpp"
#include "app/names/binding.hpp"
#include "app/outputs/named_output.hpp"
#include "app/sources/locate.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "media/open_media.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

namespace fs = std::filesystem;

/// One source, from its opening to its report.
struct Subject {
    fs::path path;
    /// It was found in a folder beside others, and not named.
    bool isIncidental = false;
    std::shared_ptr<const Source> source;
    fs::path place;
    /// The request's, or else the team's. May be empty.
    fs::path baseline;
    std::vector<Diagnostic> diagnostics;
    std::optional<CheckReport> report;
};

/// A finding may name an object that cannot be played alone, such as a track.
Target checkedTarget(const Source& source, const std::string& typed, Diagnostics& notes) {
    try {
        return resolveTarget(source.names(), typed, notes);
    } catch (const Error& error) {
        if (error.diagnostic.kind != DiagnosticKind::notPlayable) {
            throw;
        }
        return resolveNode(source.names(), typed);
    }
}

SearchOptions searchOptionsOf(const Source& source, const CheckRequest& request,
                              Diagnostics& notes) {
    SearchOptions search{.rate = request.rate, .jobs = request.source.jobs};
    for (const std::string& typed : request.only) {
        const Target target = checkedTarget(source, typed, notes);
        (target.type == ObjectType::event ? search.events : search.nodes)
            .push_back(target.identity.id);
    }
    for (const Change& change : request.set) {
        for (const Action& action : bindChange(source.names(), change, {}, notes)) {
            if (action.type == Action::Type::setGroup) {
                search.given.groups[action.group] = action.target;
            } else if (action.type == Action::Type::setGameParameter) {
                search.given.parameters[action.target] = action.value.value;
            } else {
                throw Error({.kind = DiagnosticKind::usage,
                             .message = "a check can set only switches, states and game parameters",
                             .object = change.name});
            }
        }
    }
    return search;
}

/// A fault of the whole request, though only a source's team file can show it.
struct NoBaseline : Error {
    NoBaseline()
        : Error({.kind = DiagnosticKind::usage,
                 .message = "there is no baseline to update",
                 .cure = "name its file",
                 .options = {"baseline"}}) {}
};

/// Of the source as it is, or of an edited copy of its Score.
CheckReport reportOn(const Source& source, const Score* edited, const CheckRequest& request,
                     const TeamFile& team, Diagnostics& notes, const Progress& progress,
                     std::function<void(CheckReport)> provisional = {}) {
    CheckOptions options{
        searchOptionsOf(source, request, notes),
        request.shard,
        request.seams,
        request.usesCache ? cacheFolder() / "verdicts" : fs::path(),
        [&](std::size_t done, std::size_t total) {
            if (progress && !progress(static_cast<double>(done) / static_cast<double>(total + 1))) {
                throw cancelled();
            }
        },
        std::move(provisional)};
    options.search.neverSet = team.neverSet;
    const CheckSource plain = checkSourceOf(source);
    std::optional<MediaStore> ownMedia;
    CheckReport report =
        runCheck({plain.name, edited != nullptr ? *edited : plain.score,
                  request.keepsMedia ? plain.media : ownMedia.emplace(), plain.isAudioFile,
                  plain.diagnostics, edited != nullptr ? nullptr : plain.rewrite},
                 options);
    team.apply(report);
    return report;
}

void speakOfSource(const Source& source, const CheckRequest& request, Finding& finding) {
    finding.command = finding.example ? commandFor(source, request, finding) : "";
    if (source.kind() == SourceKind::scene) {
        speakOfKeys(source, finding);
    }
    finding.isFixable = whyOnlyAdvice(source, finding).empty();
}

void judgeSubject(Subject& subject, const CheckRequest& request, const Progress& progress) {
    const Source& source = *subject.source;
    subject.place = source.place();
    Diagnostics notes;
    const TeamFile team = readTeamFile(source, notes);
    subject.baseline = request.baseline.empty() ? team.baseline : request.baseline;
    Baseline baseline(subject.baseline);
    if (request.updatesBaseline && subject.baseline.empty()) {
        throw NoBaseline();
    }
    if (journalOf(source.place()).hasUnfinishedStep()) {
        notes.add({.severity = Severity::warning,
                   .kind = DiagnosticKind::unfinishedFix,
                   .message = "a fix was cut short, so only some of its files may have changed",
                   .file = toUtf8(source.path()),
                   .cure = "take it back with `segue fix --undo`"});
    }
    const auto tell = [&](CheckReport soFar) {
        team.markIgnored(soFar);
        for (Finding& finding : soFar.findings) {
            speakOfSource(source, request, finding);
        }
        baseline.apply(soFar, subject.place);
        request.provisional(std::move(soFar));
    };
    CheckReport report = reportOn(source, nullptr, request, team, notes, progress,
                                  request.provisional ? tell : std::function<void(CheckReport)>());
    if (source.kind() == SourceKind::audioFile) {
        addLoopCures(source, report);
    }
    for (Finding& finding : report.findings) {
        speakOfSource(source, request, finding);
        // A scene of one-shots has nothing to judge, and nobody asked for it by name.
        if (subject.isIncidental && source.kind() == SourceKind::scene &&
            report.coverage.found == 0 && finding.kind == DiagnosticKind::nothingJudged) {
            finding.severity = Severity::note;
        }
    }
    subject.diagnostics = source.diagnostics();
    std::erase_if(subject.diagnostics, [&](const Diagnostic& diagnostic) {
        return std::ranges::count(report.findings, diagnostic.kind, &Finding::kind) > 0;
    });
    std::ranges::copy(notes.all(), std::back_inserter(subject.diagnostics));
    subject.report = std::move(report);
}

/// Before any work, so that a slip does not cost a check.
void requireBaseline(const CheckRequest& request) {
    if (request.updatesBaseline && !request.baseline.empty()) {
        requireRoomFor(OutputKind::baseline, request.baseline);
    } else if (std::error_code error;
               !request.baseline.empty() && !fs::exists(request.baseline, error)) {
        throw Error({.kind = DiagnosticKind::badBaseline,
                     .message = "there is no such baseline",
                     .file = toUtf8(request.baseline),
                     .cure = "have it written",
                     .options = {"update-baseline"}});
    }
    const Baseline readable(request.baseline);
}

void applyBaseline(const fs::path& file, std::span<Subject* const> checked,
                   const CheckRequest& request, CheckResult& result) {
    if (request.updatesBaseline && !checked.empty()) {
        Baseline::update(file, [&](Baseline& baseline) {
            for (const Subject* subject : checked) {
                for (const Finding& finding : subject->report->findings) {
                    if (!finding.ignored) {
                        baseline.accept(finding, subject->place);
                    }
                }
            }
        });
    }
    Baseline baseline(file);
    std::vector<fs::path> heardWhole;
    const bool isWhole = request.only.empty() && request.set.empty() && request.seams.empty() &&
                         request.shard.count == 1;
    for (Subject* subject : checked) {
        baseline.apply(*subject->report, subject->place);
        if (isWhole && subject->report->coverage.judged > 0) {
            heardWhole.push_back(subject->place);
        }
    }
    std::ranges::copy(baseline.staleEntries(heardWhole), std::back_inserter(result.diagnostics));
}

CheckResult conclude(std::span<Subject> subjects, const CheckRequest& request, CheckResult result) {
    std::vector<Subject*> checked;
    for (Subject& subject : subjects) {
        std::ranges::move(
            subject.diagnostics,
            std::back_inserter(subject.report ? result.diagnostics : result.failures));
        if (subject.report) {
            checked.push_back(&subject);
        }
    }
    for (const std::string& id : request.seams) {
        const auto has = [&](const Subject* subject) {
            return subject->report->seam(id) != nullptr;
        };
        if (result.failures.empty() && std::ranges::none_of(checked, has)) {
            throw Error({.kind = DiagnosticKind::usage,
                         .message = fmt::format("no seam has the id \"{}\"", id),
                         .cure = "look it up in a check's JSON",
                         .options = {"json"}});
        }
    }
    std::map<fs::path, std::vector<Subject*>> byBaseline;
    for (Subject* subject : checked) {
        byBaseline[subject->baseline].push_back(subject);
    }
    for (const auto& [file, sharing] : byBaseline) {
        applyBaseline(file, sharing, request, result);
    }
    for (Subject* subject : checked) {
        if (request.failOn && subject->report->worst() >= request.failOn) {
            result.status = ExitStatus::somethingWrong;
        }
        result.reports.push_back(std::move(*subject->report));
        result.sources.push_back(std::move(subject->source));
    }
    result.status = result.failures.empty() ? result.status : ExitStatus::failed;
    return result;
}

std::vector<Subject> subjectsAt(std::span<const fs::path> paths, CheckResult& result) {
    std::vector<Subject> subjects;
    Diagnostics notes;
    for (const fs::path& path : paths) {
        try {
            const std::vector<SourcePlace> places = sourcesAt(path, notes);
            const bool isAlone = places.size() == 1;
            for (const auto& [kind, found] : places) {
                // A project or banks go by the name that the user knows them by.
                subjects.push_back({isAlone && kind <= SourceKind::banks ? path : found, !isAlone});
            }
        } catch (const Error& error) {
            result.failures.push_back(error.diagnostic);
        }
    }
    result.diagnostics = notes.all();
    return subjects;
}

void openAndJudge(Subject& subject, const CheckRequest& request, const Progress& progress) {
    try {
        subject.source = std::make_shared<const Source>(subject.path, request.source);
        for (const fs::path& output : request.outputs) {
            subject.source->refuseAsOutput(output);
        }
        judgeSubject(subject, request, progress);
    } catch (const NoBaseline&) {
        throw;
    } catch (const Error& error) {
        if (isCancellation(error) || error.diagnostic.kind == DiagnosticKind::outputIsSource) {
            throw;
        }
        Diagnostic& failure = subject.diagnostics.emplace_back(error.diagnostic);
        failure.file = failure.file.empty() ? toUtf8(subject.path) : failure.file;
    }
    if (!request.keepsSources) {
        subject.source.reset();
    }
}

} // namespace

CheckResult checkSources(std::span<const fs::path> paths, const CheckRequest& request,
                         const Progress& progress) {
    requireBaseline(request);
    CheckResult result;
    std::vector<Subject> subjects = subjectsAt(paths, result);
    std::mutex mutex;
    double finished = 0;
    const auto check = [&](Subject& subject, const CheckRequest& asked) {
        openAndJudge(subject, asked, [&](double share) {
            const std::scoped_lock lock(mutex);
            return !progress || progress((finished + share) / static_cast<double>(subjects.size()));
        });
        const std::scoped_lock lock(mutex);
        ++finished;
    };
    // Audio files have few seams each, so they share the cores. Other sources take them all.
    std::vector<Subject*> files;
    for (Subject& subject : subjects) {
        if (subjects.size() > 1 && hasAudioExtension(subject.path)) {
            files.push_back(&subject);
        } else {
            check(subject, request);
        }
    }
    CheckRequest onOneCore = request;
    onOneCore.source.jobs = 1;
    parallelFor(files.size(), request.source.jobs,
                [&](std::size_t index, int) { check(*files[index], onOneCore); });
    return conclude(subjects, request, std::move(result));
}

CheckResult checkSource(std::shared_ptr<const Source> source, const CheckRequest& request,
                        const Progress& progress) {
    requireBaseline(request);
    Subject subject{.source = std::move(source)};
    judgeSubject(subject, request, progress);
    return conclude({&subject, 1}, request, {});
}

CheckReport checkEdited(const Source& source, const Score& edited, const CheckRequest& request,
                        const Progress& progress) {
    Diagnostics ignored;
    return reportOn(source, &edited, request, readTeamFile(source, ignored), ignored, progress);
}

const Finding& findingWithId(const CheckReport& report, std::string_view id) {
    const std::string typed =
        toLower(trim(id.substr(0, id.find(']')).substr(id.starts_with('[') ? 1 : 0)));
    const auto isMeant = [&](const Finding& finding) {
        return typed.size() >= 4 && finding.id().starts_with(typed);
    };
    if (const auto count = std::ranges::count_if(report.findings, isMeant); count != 1) {
        throw Error({.kind = DiagnosticKind::noFinding,
                     .message = fmt::format(
                         "{} the id \"{}\"",
                         count == 0 ? "no finding has" : "several findings start with", id),
                     .file = report.source,
                     .cure = count == 0 ? "check again: it may be mended, or have another id now"
                                        : "give more of its digits"});
    }
    return *std::ranges::find_if(report.findings, isMeant);
}

} // namespace segue
