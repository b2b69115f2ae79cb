#include "check/causes/missing_media.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "check/causes/unjudged.hpp"
#include "sequencer/reach.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace segue {
namespace {

constexpr std::size_t namedInMessage = 3;

struct MediaUse {
    MediaIndex media = 0;
    bool isMidi = false;
    const Node* node = nullptr;
};

std::vector<MediaUse> mediaUnder(const Score& score, const SearchOptions& search,
                                 const CheckReport& report) {
    std::set<ShortId> roots(search.nodes.begin(), search.nodes.end());
    for (const ShortId event : search.events) {
        std::ranges::copy(nodesPlayedBy(score, event), std::inserter(roots, roots.end()));
    }
    const bool whole = search.nodes.empty() && search.events.empty();
    // Stingers and transition segments may lie anywhere.
    for (const JudgedSeam& judged : report.seams) {
        if (!whole && !judged.missingMedia.empty()) {
            roots.insert({judged.seam.from, judged.seam.to});
        }
    }
    std::vector<MediaUse> uses;
    for (const auto& [id, node] : score.nodes) {
        const Node* above = &node;
        while (!whole && above != nullptr && !roots.contains(above->identity.id)) {
            above = score.node(above->parent);
        }
        if (above == nullptr) {
            continue;
        }
        if (const auto* sound = node.as<Sound>(); sound != nullptr && sound->media) {
            uses.push_back({*sound->media, false, &node});
        } else if (const auto* track = node.as<Track>()) {
            for (const SubTrack& subTrack : track->subTracks) {
                for (const Clip& clip : subTrack.clips) {
                    uses.push_back({clip.media, clip.isMidi, &node});
                }
            }
        }
    }
    std::ranges::sort(
        uses, {}, [](const MediaUse& use) { return std::pair(use.media, use.node->identity.id); });
    const auto repeats = std::ranges::unique(uses, {}, &MediaUse::media);
    uses.erase(repeats.begin(), repeats.end());
    return uses;
}

/// Why it cannot play, or that it was cut off, as a file is halfway through a sync.
std::optional<Diagnostic> problemOf(const Score& score, MediaStore& store, const MediaUse& use) {
    const MediaSource& media = score.media.at(use.media);
    const MediaInfo info = use.isMidi ? MediaInfo{} : store.glance(media);
    std::optional<Diagnostic> problem = use.isMidi ? store.midi(media).problem : info.problem;
    if (const auto damage =
            std::ranges::find(info.remarks, DiagnosticKind::damagedMedia, &Diagnostic::kind);
        !problem && damage != info.remarks.end()) {
        problem = *damage;
    }
    if (problem) {
        // A source plug-in plays in Wwise, so it is no fault of the project.
        problem->severity =
            problem->kind == DiagnosticKind::notRendered ? Severity::note : Severity::error;
    }
    return problem;
}

/// `problems` are by the name of their media.
Finding missingFinding(const std::map<std::string, Diagnostic>& problems,
                       const CheckReport& report) {
    Finding finding;
    static_cast<Diagnostic&>(finding) = problems.begin()->second;
    finding.weight = hidesFaults;
    std::vector<std::string_view> names;
    names.reserve(problems.size());
    for (const auto& [name, problem] : problems) {
        names.push_back(name);
        finding.severity = std::max(finding.severity, problem.severity);
    }
    finding.cause = stableId(fmt::format("{}", fmt::join(names, "/")));
    if (problems.size() > 1) {
        const std::size_t named = std::min(names.size(), namedInMessage);
        finding.message = fmt::format("{} media files {}: {}", names.size(),
                                      finding.kind == DiagnosticKind::damagedMedia ? "are damaged"
                                                                                   : "cannot play",
                                      fmt::join(std::span(names).first(named), ", "));
        finding.message +=
            named < names.size() ? fmt::format(" and {} more", names.size() - named) : "";
        finding.file.clear();
        finding.object.clear();
        for (auto [name, problem] : problems) {
            problem.cure.clear();
            finding.details.push_back(describe(problem));
        }
    }
    for (std::size_t index = 0; index < report.seams.size(); ++index) {
        if (std::ranges::any_of(report.seams[index].missingMedia,
                                [&](const std::string& name) { return problems.contains(name); })) {
            finding.seams.push_back(index);
        }
    }
    if (const std::size_t count = finding.seams.size(); count > 0) {
        finding.measurement = fmt::format("{} {} not judged", count, count == 1 ? "seam" : "seams");
    }
    return finding;
}

} // namespace

void MissingMedia::addTo(CheckReport& report) {
    std::vector<MediaUse> uses = mediaUnder(source_.score, search_, report);
    std::set<std::string_view> unheard;
    for (const JudgedSeam& judged : report.seams) {
        unheard.insert(judged.missingMedia.begin(), judged.missingMedia.end());
    }
    // A file may have gone since the last call, and a seam that lacked it must not pass unnamed.
    std::erase_if(uses, [&](const MediaUse& use) {
        return playable_.contains(use.media) &&
               !unheard.contains(source_.score.media[use.media].name);
    });
    std::map<DiagnosticKind, std::map<std::string, Diagnostic>> byKind;
    std::vector<std::optional<Diagnostic>> problems(uses.size());
    parallelFor(uses.size(), search_.jobs, [&](std::size_t at, int) {
        problems[at] = problemOf(source_.score, source_.media, uses[at]);
    });
    std::map<DiagnosticKind, std::string> guids;
    for (std::size_t at = 0; at < uses.size(); ++at) {
        const MediaUse& use = uses[at];
        if (std::optional<Diagnostic>& problem = problems[at]) {
            guids.try_emplace(problem->kind, use.node->identity.guid);
            problem->object = use.node->identity.label();
            byKind[problem->kind].emplace(source_.score.media[use.media].name, *problem);
        } else {
            playable_.insert(use.media);
        }
    }
    for (Diagnostic& damage : source_.media.lateProblems()) {
        damage.severity = Severity::error;
        byKind[damage.kind].emplace(toUtf8(toPath(damage.file).filename()), damage);
    }
    for (const auto& [kind, named] : byKind) {
        report.findings.emplace_back(missingFinding(named, report)).guid = guids[kind];
    }
}

} // namespace segue
