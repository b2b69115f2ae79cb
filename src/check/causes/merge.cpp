#include "check/causes/merge.hpp"

#include "sequencer/music/rules.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace segue {
namespace {

bool isBetweenSegments(const Seam& seam) {
    return seam.kind <= Seam::Kind::end;
}

/// What the seams that share a fault's cause have in common. A rule is known by its two sides,
/// since its number changes when another is put above it.
std::string causeOf(const Score& score, const Seam& seam, DiagnosticKind kind, SeamSide blame) {
    const ShortId culprit = blame == SeamSide::outgoing ? seam.from : seam.to;
    if (blame == SeamSide::both || culprit == 0) {
        return seam.family;
    }
    // The rest are faults of the object itself, whatever the rule.
    if (kind != DiagnosticKind::click && kind != DiagnosticKind::tail) {
        return fmt::format("object/{}", culprit);
    }
    const Node* owner = score.node(seam.owner);
    if (!isBetweenSegments(seam) || owner == nullptr) {
        return seam.family;
    }
    const TransitionRule& rule = ruleAt(*owner, seam.rule);
    return fmt::format("{}/{}>{}/{}/{}", seam.owner, fmt::join(rule.sources, ","),
                       fmt::join(rule.destinations, ","),
                       blame == SeamSide::outgoing ? "from" : "to", culprit);
}

const Node* nodeToMend(const Score& score, const Seam& seam, const Fault& fault) {
    ShortId id = seam.owner;
    if (fault.blame != SeamSide::both && isBetweenSegments(seam)) {
        id = fault.blame == SeamSide::outgoing ? seam.from : seam.to;
    }
    const Node* node = score.node(id);
    return node != nullptr ? node : score.node(seam.owner);
}

struct Member {
    std::size_t seam = 0;
    const Fault* fault = nullptr;
};

/// "3 of 16 exit bars", where the seams differ only in where the source is left.
std::string shareOf(const CheckReport& report, std::span<const Member> members,
                    std::span<const std::size_t> candidates) {
    std::set<std::string_view> places;
    std::set<std::string_view> faulty;
    for (const std::size_t index : candidates) {
        places.insert(report.seams[index].seam.place);
    }
    for (const Member& member : members) {
        faulty.insert(report.seams[member.seam].seam.place);
    }
    if (places.size() < 2 || members.front().fault->kind == DiagnosticKind::level) {
        return fmt::format("{} of {} seams", members.size(), candidates.size());
    }
    const bool bars = std::ranges::all_of(candidates, [&](std::size_t index) {
        return report.seams[index].seam.position.isOnBarLine();
    });
    const bool exits = isBetweenSegments(report.seams[members.front().seam].seam);
    return fmt::format("{} of {} {}{}", faulty.size(), places.size(), exits ? "exit " : "",
                       bars ? "bars" : "points");
}

/// A level that drops and a length that is short are no better than their opposites.
Amount sizeOf(const Fault& fault) {
    if (fault.kind == DiagnosticKind::level) {
        return Decibels{std::abs(fault.level().value)};
    }
    return fault.kind == DiagnosticKind::grid ? Milliseconds{std::abs(fault.length().count)}
                                              : fault.amount;
}

Finding findingOf(const CheckSource& source, const CheckReport& report, const std::string& cause,
                  std::span<const Member> members, std::span<const std::size_t> candidates) {
    const JudgedSeam& worst = report.seams[members.front().seam];
    const Fault& fault = *members.front().fault;
    Finding finding;
    finding.severity = fault.severity;
    finding.kind = fault.kind;
    finding.message = fmt::format("{}: {}", worst.title, fault.message);
    if (candidates.size() > 1 && fault.kind != DiagnosticKind::grid) {
        finding.message += fmt::format(" ({})", shareOf(report, members, candidates));
    }
    const Node* node = source.isAudioFile ? nullptr : nodeToMend(source.score, worst.seam, fault);
    finding.object = node != nullptr ? node->identity.label() : "";
    finding.file = node != nullptr ? node->identity.file : source.name;
    finding.guid = node != nullptr ? node->identity.guid : "";
    finding.cause = cause;
    finding.rule = worst.rule;
    finding.measurement = fault.measurement;
    finding.audibility = fault.audibility;
    for (const Member& member : members) {
        finding.seams.push_back(member.seam);
        if (const Amount size = sizeOf(*member.fault);
            !finding.size || numberOf(size) > numberOf(*finding.size)) {
            finding.size = size;
        }
    }
    return finding;
}

} // namespace

void mergeFaults(const CheckSource& source, CheckReport& report) {
    using Cause = std::pair<DiagnosticKind, std::string>;
    std::map<Cause, std::vector<Member>> members;
    std::set<std::pair<DiagnosticKind, SeamSide>> blames;
    for (std::size_t index = 0; index < report.seams.size(); ++index) {
        const JudgedSeam& judged = report.seams[index];
        for (const Fault& fault : judged.faults) {
            members[{fault.kind, causeOf(source.score, judged.seam, fault.kind, fault.blame)}]
                .push_back({index, &fault});
            blames.emplace(fault.kind, fault.blame);
        }
    }
    // The seams that each cause could have spoilt.
    std::map<Cause, std::vector<std::size_t>> candidates;
    for (std::size_t index = 0; index < report.seams.size(); ++index) {
        for (const auto& [kind, blame] : blames) {
            const Cause cause{kind, causeOf(source.score, report.seams[index].seam, kind, blame)};
            if (members.contains(cause) && report.seams[index].missingMedia.empty()) {
                std::vector<std::size_t>& list = candidates[cause];
                if (list.empty() || list.back() != index) {
                    list.push_back(index);
                }
            }
        }
    }
    for (auto& [cause, list] : members) {
        std::ranges::stable_sort(list, std::greater{}, [](const Member& member) {
            return std::pair(member.fault->severity, member.fault->audibility);
        });
        // Faint ones would only blur the count of those that are heard.
        const auto notes = std::ranges::find(
            list, Severity::note, [](const Member& member) { return member.fault->severity; });
        const std::span<const Member> counted(list.begin(),
                                              notes == list.begin() ? list.end() : notes);
        Finding finding = findingOf(source, report, cause.second, counted, candidates[cause]);
        for (const Member& faint : std::span(list).subspan(counted.size())) {
            finding.seams.push_back(faint.seam);
        }
        report.findings.push_back(std::move(finding));
    }
}

void rankFindings(CheckReport& report) {
    std::ranges::stable_sort(report.findings, std::greater{}, [](const Finding& finding) {
        return std::pair(finding.severity, finding.audibility);
    });
    for (JudgedSeam& seam : report.seams) {
        seam.findings.assign(seam.faults.size(), 0);
    }
    for (std::size_t index = 0; index < report.findings.size(); ++index) {
        for (const std::size_t member : report.findings[index].seams) {
            JudgedSeam& seam = report.seams[member];
            if (const Fault* fault = seam.faultOf(report.findings[index])) {
                seam.findings[static_cast<std::size_t>(fault - seam.faults.data())] = index;
            }
        }
    }
}

} // namespace segue
