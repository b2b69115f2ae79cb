#include "check/causes/missing_media.hpp"

#include "base/files.hpp"
#include "base/hasher.hpp"
#include "base/parallel.hpp"
#include "sequencer/reach.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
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
std::optional<Diagnostic> problemOf(const Score& score, MediaCatalog& catalog,
                                    const MediaUse& use) {
    const MediaSource& media = score.media.at(use.media);
    std::optional<Diagnostic> problem =
        use.isMidi ? catalog.midi(media).problem : catalog.info(media).problem;
    if (problem) {
        // A source plug-in plays in Wwise, so it is no fault of the project.
        problem->severity =
            problem->kind == DiagnosticKind::notRendered ? Severity::note : Severity::error;
    } else if (!use.isMidi) {
        const std::vector<Diagnostic>& remarks = catalog.info(media).remarks;
        const auto damage =
            std::ranges::find(remarks, DiagnosticKind::damagedMedia, &Diagnostic::kind);
        problem = damage != remarks.end() ? std::optional(*damage) : std::nullopt;
    }
    return problem;
}

/// They are opened in batches, so that the ledger can vouch for all but a changed file's.
std::vector<MediaUse> unplayable(const Score& score, std::span<const MediaUse> uses, Ledger& ledger,
                                 int jobs) {
    constexpr std::size_t batchSize = 64;
    std::vector<std::vector<std::size_t>> failed((uses.size() + batchSize - 1) / batchSize);
    parallelFor(failed.size(), jobs, [&](std::size_t batch, int) {
        const auto positions =
            std::views::iota(batch * batchSize, std::min((batch + 1) * batchSize, uses.size()));
        Hasher key;
        key.add("opening", batch);
        for (const std::size_t position : positions) {
            key.add(uses[position].media);
        }
        failed[batch] = ledger.recall(key.value(), [&](MediaLog& media) {
            std::vector<std::size_t> found;
            std::ranges::copy_if(positions, std::back_inserter(found), [&](std::size_t position) {
                return problemOf(score, media, uses[position]).has_value();
            });
            return found;
        });
    });
    std::vector<MediaUse> result;
    for (const std::size_t position : failed | std::views::join) {
        result.push_back(uses[position]);
    }
    return result;
}

/// `problems` are by the name of their media.
Finding missingFinding(const std::map<std::string, Diagnostic>& problems,
                       const CheckReport& report) {
    Finding finding;
    static_cast<Diagnostic&>(finding) = problems.begin()->second;
    // Ahead of any fault, since it hides an unknown number of them.
    finding.audibility = 1000;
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

void reportMissingMedia(const CheckSource& source, const SearchOptions& search, Ledger& ledger,
                        CheckReport& report) {
    const std::vector<MediaUse> uses = mediaUnder(source.score, search, report);
    std::map<DiagnosticKind, std::map<std::string, Diagnostic>> byKind;
    for (const MediaUse& use : unplayable(source.score, uses, ledger, search.jobs)) {
        if (std::optional<Diagnostic> problem = problemOf(source.score, source.media, use)) {
            problem->object = use.node->identity.label();
            byKind[problem->kind].emplace(source.score.media[use.media].name, *problem);
        }
    }
    for (Diagnostic& damage : source.media.lateProblems()) {
        damage.severity = Severity::error;
        byKind[damage.kind].emplace(toUtf8(toPath(damage.file).filename()), damage);
    }
    for (const auto& [kind, named] : byKind) {
        report.findings.push_back(missingFinding(named, report));
    }
}

} // namespace segue
