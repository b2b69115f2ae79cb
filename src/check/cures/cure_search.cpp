#include "check/cures/cure_search.hpp"

#include "base/text.hpp"
#include "check/causes/suspects.hpp"
#include "check/causes/symptoms.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// Remedies are chosen on this many seams, and only the choice is tried on all.
constexpr std::size_t mostSampled = 10;
constexpr int mostRemediesInRound = 4;
constexpr int mostRounds = 3;

/// Whether what is left of a fault is another and a far smaller thing. To slip just under a
/// threshold is no cure.
bool isTrace(const Fault& left, const Fault& fault) {
    const double was = numberOf(sizeOf(fault));
    const double is = numberOf(sizeOf(left));
    if (left.severity != Severity::note) {
        return false;
    }
    return std::holds_alternative<Milliseconds>(fault.amount)
               ? is <= was / 4 && is < 20
               : is <= was - 6 || left.audibility <= fault.audibility - 6;
}

bool reshapesMusic(const Edit& edit) {
    // A crossfade of loud music needs a little headroom.
    constexpr double headroomDecibels = 3;
    return edit.field == Edit::Field::time || edit.field == Edit::Field::playAt ||
           (edit.field == Edit::Field::volume &&
            std::abs(std::get<Decibels>(edit.after).value - std::get<Decibels>(edit.before).value) >
                headroomDecibels);
}

class CureSearch {
public:
    CureSearch(const Score& score, CureTrial& trial, std::vector<SeamFault> faults,
               Finding& finding)
        : score_(score), trial_(trial), faults_(std::move(faults)), finding_(finding),
          restores_(!finding.edits.empty()) {
        if (restores_) {
            edits_ = finding.edits;
            remedies_.push_back({finding.cure, finding.edits});
        }
    }

    std::optional<Retrial> run() {
        std::optional<Retrial> kept;
        std::vector<SeamFault> pending = restores_ ? std::vector<SeamFault>{} : faults_;
        for (int round = 0;
             round < mostRounds && (pending.empty() ? round == 0 && restores_ : extend(pending));
             ++round) {
            Retrial retrial = trial_.tryEverywhere(edits_);
            pending = restores_ ? std::vector<SeamFault>{} : leftIn(retrial, faults_);
            const std::string doubt = doubtAbout(retrial, pending.size());
            std::ranges::copy(followUpsIn(retrial), std::back_inserter(pending));
            // Advice is better short.
            if (doubt.empty() || !kept) {
                std::vector<std::string_view> steps;
                std::ranges::transform(
                    remedies_, std::back_inserter(steps),
                    [](const Remedy& remedy) { return std::string_view(remedy.advice); });
                finding_.cure = fmt::format("{}", fmt::join(steps, "; and "));
                finding_.edits = edits_;
                finding_.doubt = doubt;
                kept = std::move(retrial);
            }
            if (doubt.empty()) {
                break;
            }
        }
        return kept;
    }

private:
    std::string doubtAbout(const Retrial& retrial, std::size_t left) const {
        if (!retrial.harm.empty()) {
            return retrial.harm;
        }
        if (retrial.causes.contains(finding_.id())) {
            return "it does not remove the fault";
        }
        return left > 0
                   ? fmt::format("it leaves {} of its {}", left, counted(faults_.size(), "fault"))
                   : "";
    }

    /// What remains of `faults`, as it is now.
    static std::vector<SeamFault> leftIn(const Retrial& retrial,
                                         std::span<const SeamFault> faults) {
        std::vector<SeamFault> left;
        for (const auto& [seam, fault] : faults) {
            const JudgedSeam* after = retrial.after(seam);
            for (const Fault& now :
                 after != nullptr ? std::span(after->faults) : std::span<const Fault>{}) {
                // A click that a file starts with is not the one that the rule made.
                const bool isAnother =
                    now.culprit.kind != fault.culprit.kind && fault.kind != DiagnosticKind::gap;
                if (now.kind == fault.kind && !isTrace(now, fault) && !isAnother) {
                    left.push_back({after->seam, now});
                }
            }
        }
        return left;
    }

    /// New faults that lie in an object which is being edited anyway.
    std::vector<SeamFault> followUpsIn(const Retrial& retrial) const {
        std::vector<SeamFault> faults;
        for (const auto& [index, at] : retrial.worse) {
            const JudgedSeam& judged = retrial.seams[index];
            const Node* suspect = suspectOf(score_, judged.seam, judged.faults[at]);
            const auto isEdited = [&](const Edit& edit) {
                return (suspect->identity.id == edit.object.node &&
                        edit.field != Edit::Field::position) ||
                       (suspect->as<Segment>() &&
                        score_.isWithin(edit.object.node, suspect->identity.id));
            };
            if (suspect != nullptr && std::ranges::any_of(edits_, isEdited)) {
                faults.push_back({judged.seam, judged.faults[at]});
            }
        }
        return faults;
    }

    /// The worst of each kind from each segment come first.
    static std::vector<SeamFault> sampleOf(std::vector<SeamFault> faults) {
        std::ranges::stable_sort(faults, std::greater{}, [](const SeamFault& each) {
            return std::pair(each.fault.severity, each.fault.audibility);
        });
        std::set<std::tuple<DiagnosticKind, ShortId, SeamSide>> seen;
        std::vector<SeamFault> sample;
        std::vector<SeamFault> rest;
        for (SeamFault& each : faults) {
            (seen.emplace(each.fault.kind, each.seam.from, each.fault.culprit.side).second ? sample
                                                                                           : rest)
                .push_back(std::move(each));
        }
        std::ranges::move(rest, std::back_inserter(sample));
        sample.resize(std::min(sample.size(), mostSampled));
        return sample;
    }

    /// Returns whether it found any remedy that helps.
    bool extend(const std::vector<SeamFault>& pending) {
        std::vector<SeamFault> sample = sampleOf(pending);
        int added = 0;
        while (!sample.empty() && added < mostRemediesInRound && addBestRemedy(sample)) {
            ++added;
        }
        return added > 0;
    }

    /// The first remedy for the sample's worst fault that cures them all, or else the one that
    /// leaves the fewest. Those stay in `sample`.
    bool addBestRemedy(std::vector<SeamFault>& sample) {
        std::vector<const Seam*> seams;
        std::ranges::transform(sample, std::back_inserter(seams),
                               [](const SeamFault& each) { return &each.seam; });
        std::optional<Remedy> best;
        std::vector<SeamFault> fewest = sample;
        for (Remedy& remedy :
             trial_.remediesAfter(edits_, sample.front().seam, sample.front().fault)) {
            // What moves or turns down the music has to cure the finding's own fault, not a side
            // effect.
            if (!remedies_.empty() && std::ranges::any_of(remedy.edits, reshapesMusic)) {
                continue;
            }
            std::vector<Edit> all = edits_;
            addEdits(all, remedy.edits);
            const Retrial retrial = trial_.tryAt(all, seams);
            std::vector<SeamFault> left = leftIn(retrial, sample);
            std::ranges::copy(newIn(retrial), std::back_inserter(left));
            if ((retrial.harm.empty() || !retrial.worse.empty()) && left.size() < fewest.size()) {
                best = std::move(remedy);
                fewest = std::move(left);
            }
            if (fewest.empty()) {
                break;
            }
        }
        if (best) {
            adopt(std::move(*best));
            sample = std::move(fewest);
        }
        return best.has_value();
    }

    static std::vector<SeamFault> newIn(const Retrial& retrial) {
        std::vector<SeamFault> faults;
        faults.reserve(retrial.worse.size());
        for (const auto& [index, at] : retrial.worse) {
            faults.push_back({retrial.seams[index].seam, retrial.seams[index].faults[at]});
        }
        return faults;
    }

    void adopt(Remedy remedy) {
        addEdits(edits_, remedy.edits);
        // A longer fade takes the place of a shorter one.
        std::erase_if(remedies_, [&](const Remedy& earlier) {
            return earlier.advice == remedy.advice ||
                   std::ranges::any_of(remedy.edits, [&](const Edit& edit) {
                       return edit.object == earlier.edits.front().object &&
                              edit.field == earlier.edits.front().field;
                   });
        });
        remedies_.push_back(std::move(remedy));
    }

    const Score& score_;
    CureTrial& trial_;
    std::vector<SeamFault> faults_;
    Finding& finding_;
    /// A judge of the Score has said what was meant.
    bool restores_;
    std::vector<Remedy> remedies_;
    std::vector<Edit> edits_;
};

} // namespace

std::optional<Retrial> findCure(const Score& score, CureTrial& trial, std::vector<SeamFault> faults,
                                Finding& finding) {
    return CureSearch(score, trial, std::move(faults), finding).run();
}

} // namespace segue
