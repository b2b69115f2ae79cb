#include "check/causes/merge.hpp"

#include "check/audio/faults.hpp"
#include "check/causes/ranking.hpp"
#include "check/causes/suspects.hpp"
#include "check/causes/symptoms.hpp"
#include "check/cures/cure_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace segue {
namespace {

/// Nobody mends more before checking again.
constexpr int mostCured = 40;

struct Member {
    std::size_t seam = 0;
    std::size_t fault = 0;
    /// A judge heard it. If not, it is the cause itself, at a seam that it spoils.
    bool isHeard = true;
};

class Merger {
public:
    /// With no `trial`, no cure is tried.
    Merger(const CheckSource& source, CureTrial* trial, std::vector<double> frequencies,
           CheckReport& report)
        : source_(source), trial_(trial), report_(report), frequencies_(std::move(frequencies)) {
        for (JudgedSeam& judged : report.seams) {
            judged.findings.assign(judged.faults.size(), noIndex);
        }
    }

    void addCause(Cause cause) {
        Finding& finding = cause.finding;
        std::vector<Member> members;
        if (cause.explains) {
            claim(members, cause.explains);
        }
        const auto isSerious = [&](const Member& member) {
            return faultOf(member).severity != Severity::note;
        };
        if (!finding.edits.empty() &&
            (finding.severity != Severity::note || std::ranges::any_of(members, isSerious))) {
            cure(finding, members);
        }
        for (std::size_t index = 0; cause.spoils && index < report_.seams.size(); ++index) {
            spoil(index, cause, members);
        }
        conclude(std::move(finding), std::move(members), {});
    }

    /// A rule comes first, since its one fade may cover what many files do.
    void addSuspects() {
        std::map<std::string, std::vector<Member>> bySuspect;
        forEachUnclaimed([&](const Member& member) {
            bySuspect[suspectKeyOf(source_.score, seamOf(member), faultOf(member))].push_back(
                member);
        });
        std::vector<std::vector<Member>> suspects;
        for (auto& [key, members] : bySuspect) {
            sortWorstFirst(suspects.emplace_back(std::move(members)));
        }
        std::ranges::stable_sort(suspects, std::greater{}, [&](const std::vector<Member>& members) {
            const Fault& worst = faultOf(members.front());
            return std::tuple(worst.severity != Severity::note,
                              worst.culprit.kind == Culprit::Kind::rule, worst.severity,
                              weightOf(members));
        });
        for (std::vector<Member>& members : suspects) {
            std::erase_if(members,
                          [&](const Member& member) { return claimOf(member) != noIndex; });
            if (!members.empty()) {
                addSuspect(std::move(members));
            }
        }
    }

private:
    const Seam& seamOf(const Member& member) const { return report_.seams[member.seam].seam; }
    Fault& faultOf(const Member& member) const {
        return report_.seams[member.seam].faults[member.fault];
    }
    std::size_t& claimOf(const Member& member) const {
        return report_.seams[member.seam].findings[member.fault];
    }

    void forEachUnclaimed(const auto& visit) const {
        for (std::size_t seam = 0; seam < report_.seams.size(); ++seam) {
            for (std::size_t fault = 0; fault < report_.seams[seam].faults.size(); ++fault) {
                if (claimOf({seam, fault}) == noIndex) {
                    visit(Member{seam, fault});
                }
            }
        }
    }

    /// For the finding that is to be added next.
    void claim(std::vector<Member>& members, const auto& isExplained) {
        forEachUnclaimed([&](const Member& member) {
            if (isExplained(seamOf(member), faultOf(member))) {
                claimOf(member) = report_.findings.size();
                members.push_back(member);
            }
        });
    }

    void sortWorstFirst(std::vector<Member>& members) const {
        std::ranges::stable_sort(members, std::greater{}, [&](const Member& member) {
            return std::tuple(faultOf(member).severity, member.isHeard, faultOf(member).audibility);
        });
    }

    /// Those as serious as the first, or all if that is a note. Faint ones would blur the count.
    std::set<std::size_t> spoiltBy(std::span<const Member> members) const {
        std::set<std::size_t> seams;
        for (const Member& member : members) {
            if (faultOf(member).severity != Severity::note ||
                faultOf(members.front()).severity == Severity::note) {
                seams.insert(member.seam);
            }
        }
        return seams;
    }

    double frequencyOf(std::span<const Member> members) const {
        double sum = 0;
        for (const std::size_t seam : spoiltBy(members)) {
            sum += frequencies_[seam];
        }
        return sum;
    }

    double weightOf(std::span<const Member> members) const {
        return faultOf(members.front()).audibility +
               powerToDecibels(std::min(frequencyOf(members), 2.0));
    }

    void addSuspect(std::vector<Member> members) {
        const Member worst = members.front();
        // A faint fault at one exit point in dozens.
        if (faultOf(worst).severity == Severity::warning && faultOf(worst).audibility < 8 &&
            frequencyOf(members) < 0.02) {
            std::ranges::for_each(
                members, [&](const Member& member) { faultOf(member).severity = Severity::note; });
        }
        Finding finding = accuse(source_, report_.seams[worst.seam], faultOf(worst));
        const std::string share = shareOf(members);
        std::ranges::for_each(
            members, [&](const Member& member) { claimOf(member) = report_.findings.size(); });
        if (finding.severity != Severity::note && seamOf(worst).kind != Seam::Kind::marker) {
            cure(finding, members);
        }
        conclude(std::move(finding), std::move(members), share);
    }

    /// " (3 of 16 exit bars)", for those of the worst one's seams that differ only in where the
    /// source is left.
    std::string shareOf(std::span<const Member> members) const {
        const Seam& worst = seamOf(members.front());
        const std::set<std::size_t> spoilt = spoiltBy(members);
        std::set<std::string_view> places;
        std::set<std::string_view> faulty;
        bool areBars = true;
        for (std::size_t index = 0; index < report_.seams.size(); ++index) {
            const Seam& seam = report_.seams[index].seam;
            if (seam.owner == worst.owner && seam.family == worst.family &&
                report_.seams[index].missingMedia.empty()) {
                places.insert(seam.place);
                areBars = areBars && seam.position.isOnBarLine();
                faulty.insert(spoilt.contains(index) ? seam.place : worst.place);
            }
        }
        return places.size() < 2 ? ""
                                 : fmt::format(" ({} of {} {}{})", faulty.size(), places.size(),
                                               worst.isBetweenSegments() ? "exit " : "",
                                               areBars ? "bars" : "points");
    }

    /// Claims the other faults that the cure removes.
    void cure(Finding& finding, std::vector<Member>& members) {
        if (trial_ == nullptr) {
            finding.doubt = "it has not been tried yet";
            return;
        }
        if (cured_++ >= mostCured) {
            finding.doubt = "it was not tried, since so many findings come before it";
            return;
        }
        std::vector<SeamFault> faults;
        for (const Member& member : members) {
            if (faultOf(member).severity != Severity::note) {
                faults.push_back({seamOf(member), faultOf(member)});
            }
        }
        const std::optional<Retrial> retrial =
            findCure(source_.score, *trial_, std::move(faults), finding);
        if (!retrial) {
            return;
        }
        claim(members, [&](const Seam& seam, const Fault& fault) {
            const JudgedSeam* after = retrial->after(seam);
            const auto remains = [&](const Fault& left) {
                return left.kind == fault.kind && left.severity >= fault.severity;
            };
            return seam.kind != Seam::Kind::marker &&
                   retrial->touches(seam.owner, seam.rule, {seam.from, seam.to}) &&
                   (after == nullptr || std::ranges::none_of(after->faults, remains));
        });
    }

    void spoil(std::size_t index, const Cause& cause, std::vector<Member>& members) {
        JudgedSeam& judged = report_.seams[index];
        const Finding& finding = cause.finding;
        if (!judged.missingMedia.empty() || !cause.spoils(judged.seam)) {
            return;
        }
        members.push_back({index, judged.faults.size(), false});
        judged.findings.push_back(report_.findings.size());
        judged.faults.push_back({.kind = finding.kind,
                                 .severity = finding.severity,
                                 .audibility = finding.weight,
                                 .amount = finding.size.value_or(Milliseconds{}),
                                 .message = finding.message,
                                 .measurement = finding.measurement});
    }

    /// A cause that no earlier release could see is new to a baseline, unless it was heard as a
    /// gap.
    static bool isOwnSymptom(const Finding& finding) {
        using enum DiagnosticKind;
        const bool isOfTiming = finding.kind == lateStem || finding.kind == tempo ||
                                finding.kind == shortStem || finding.kind == grid;
        return isOfTiming && std::ranges::none_of(finding.symptoms, [](const Symptom& symptom) {
                   return (symptom.kind == gap && symptom.severity != Severity::note) ||
                          symptom.kind == grid;
               });
    }

    void conclude(Finding finding, std::vector<Member> members, const std::string& share) {
        sortWorstFirst(members);
        // Of those that are as bad, the fault that is nearest to the cause speaks for it.
        const bool cutsTail =
            !finding.edits.empty() && finding.edits.front().field == Edit::Field::playPostExit;
        const DiagnosticKind nearest = cutsTail ? DiagnosticKind::tail : finding.kind;
        std::ranges::stable_sort(members, std::greater{}, [&](const Member& member) {
            const Fault& fault = faultOf(member);
            const bool isHole =
                fault.kind == DiagnosticKind::gap && !cutsTail && fault.length().count >= 20;
            return std::tuple(fault.severity, isHole, fault.kind == nearest);
        });
        std::set<std::size_t> listed;
        for (const Member& member : members) {
            if (listed.insert(member.seam).second) {
                finding.seams.push_back(member.seam);
            }
            // A baseline knows the edge of a gap by that gap.
            const JudgedSeam& judged = report_.seams[member.seam];
            const auto gap = std::ranges::find(judged.faults, DiagnosticKind::gap, &Fault::kind);
            if (isEdgeOfGap(faultOf(member), judged.faults, judged.seam.recipe.rate)) {
                addSymptom(source_.score, judged.seam, *gap, finding);
            } else if (member.isHeard) {
                addSymptom(source_.score, seamOf(member), faultOf(member), finding);
            }
        }
        if (isOwnSymptom(finding)) {
            finding.symptoms.push_back({finding.id(), finding.kind, finding.severity,
                                        finding.size.value_or(Milliseconds{})});
        }
        if (!members.empty()) {
            describeByWorst(finding, members, share);
        }
        if (!finding.edits.empty() && (finding.property.empty() || finding.isCureVerified())) {
            finding.property = propertyOf(finding.edits.front());
            finding.value = describe(finding.edits.front().before);
        }
        if (finding.severity == Severity::note && finding.doubt.empty()) {
            finding.doubt = "the cures of notes are not tried";
        }
        report_.findings.push_back(std::move(finding));
    }

    void describeByWorst(Finding& finding, std::span<const Member> members,
                         const std::string& share) const {
        const JudgedSeam& worst = report_.seams[members.front().seam];
        const Fault& fault = faultOf(members.front());
        finding.example = worst.seam;
        finding.spoilt = spoiltBy(members).size();
        finding.weight =
            std::max(fault.audibility, finding.weight) + weightOf(members) - fault.audibility;
        if (!members.front().isHeard || fault.severity < finding.severity) {
            return;
        }
        const std::string heard = fmt::format("{}: {}", worst.title, fault.message);
        finding.rule = finding.rule.empty() ? worst.rule : finding.rule;
        finding.measurement = finding.message.empty()
                                  ? fault.measurement
                                  : fmt::format("{}; {}", heard, fault.measurement);
        finding.message = (finding.message.empty() ? heard : finding.message) + share;
        finding.severity = fault.severity;
        if (!finding.idHasKind) {
            finding.kind = fault.kind;
            finding.size = sizeOf(fault);
            for (const Symptom& symptom : finding.symptoms) {
                finding.size = symptom.kind == fault.kind
                                   ? std::ranges::max({symptom.size, *finding.size}, {}, numberOf)
                                   : finding.size;
            }
        }
    }

    const CheckSource& source_;
    CureTrial* trial_;
    CheckReport& report_;
    std::vector<double> frequencies_;
    int cured_ = 0;
};

/// The seam's verdict is that of its first fault.
void sortFaults(JudgedSeam& judged) {
    for (std::size_t at = 1; at < judged.faults.size(); ++at) {
        for (std::size_t back = at;
             back > 0 && judged.faults[back].severity > judged.faults[back - 1].severity; --back) {
            std::swap(judged.faults[back], judged.faults[back - 1]);
            std::swap(judged.findings[back], judged.findings[back - 1]);
        }
    }
}

void mergeWith(Merger merger, std::vector<Cause> causes, CheckReport& report) {
    std::ranges::stable_sort(causes, std::greater{}, [](const Cause& cause) {
        return std::pair(cause.finding.severity, cause.finding.weight);
    });
    for (Cause& cause : causes) {
        merger.addCause(std::move(cause));
    }
    merger.addSuspects();
    std::ranges::for_each(report.seams, sortFaults);
}

} // namespace

void mergeFaults(const CheckSource& source, CureTrial& trial, std::vector<Cause> causes,
                 CheckReport& report) {
    mergeWith({source, &trial, frequenciesOf(report.seams), report}, std::move(causes), report);
}

void groupFaults(const CheckSource& source, std::vector<double> frequencies,
                 std::vector<Cause> causes, CheckReport& report) {
    mergeWith({source, nullptr, std::move(frequencies), report}, std::move(causes), report);
}

} // namespace segue
