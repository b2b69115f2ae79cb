#include "check/inspections/inspection.hpp"

#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

/// Segments under the same nearest object that a rule names match the same rules, so one stands
/// for them all.
void addSampleSegments(const Score& score, const Node& node, const std::set<ShortId>& named,
                       ShortId nearest, std::map<ShortId, ShortId>& samples) {
    const ShortId id = node.identity.id;
    nearest = named.contains(id) ? id : nearest;
    if (node.as<Segment>()) {
        samples.emplace(nearest, id);
        return;
    }
    for (const ShortId child : node.children) {
        addSampleSegments(score, score.nodes.at(child), named, nearest, samples);
    }
}

/// `nothing` comes last.
std::vector<ShortId> sampleSides(const Score& score, const Node& container) {
    std::set<ShortId> named;
    for (const TransitionRule& rule : container.rules()) {
        named.insert(rule.sources.begin(), rule.sources.end());
        named.insert(rule.destinations.begin(), rule.destinations.end());
    }
    std::map<ShortId, ShortId> samples;
    addSampleSegments(score, container, named, anyObject, samples);
    std::vector<ShortId> sides;
    sides.reserve(samples.size() + 1);
    for (const auto& [nearest, segment] : samples) {
        sides.push_back(segment);
    }
    sides.push_back(nothing);
    return sides;
}

/// The rules that win in its place; or the rule itself, if it ever wins. Empty if it covers
/// nothing.
std::set<std::size_t> winnersOver(const Score& score, const Node& container, std::size_t index,
                                  std::span<const ShortId> samples) {
    const auto covered = [&](const std::vector<ShortId>& side) {
        std::vector<ShortId> ids;
        std::ranges::copy_if(samples, std::back_inserter(ids),
                             [&](ShortId id) { return ruleSideCovers(score, side, id); });
        return ids;
    };
    const TransitionRule& rule = container.rules()[index];
    const auto destinations = covered(rule.destinations);
    const bool needsMusic =
        rule.sources != std::vector{nothing} && rule.destinations != std::vector{nothing};
    std::set<std::size_t> winners;
    for (const ShortId from : covered(rule.sources)) {
        for (const ShortId to : destinations) {
            // A rule for Any that is left with only starts and stops has still lost its purpose.
            if ((from == nothing && to == nothing) ||
                (needsMusic && (from == nothing || to == nothing))) {
                continue;
            }
            const std::size_t winner = matchRule(score, container, from, to);
            if (winner == index) {
                return {index};
            }
            winners.insert(winner);
        }
    }
    return winners;
}

/// "rule 2", or "rules 2, 3 and 5".
std::string ruleNumbers(const std::vector<std::size_t>& indexes) {
    std::vector<std::string> numbers;
    numbers.reserve(indexes.size());
    for (const std::size_t index : indexes) {
        numbers.push_back(std::to_string(index + 1));
    }
    return (indexes.size() == 1 ? "rule " : "rules ") + listed(numbers);
}

void reportShadowed(Inspection& inspection, const Node& container,
                    const std::vector<std::size_t>& hidden, std::size_t winner) {
    const auto& rules = container.rules();
    // Wwise's Add button leaves such rules behind, and the last is then the one that is meant.
    const bool areBlank = std::ranges::all_of(hidden, [&](std::size_t index) {
        return rules[index].sources == std::vector{anyObject} &&
               rules[index].destinations == std::vector{anyObject};
    });
    Finding finding;
    finding.severity = areBlank ? Severity::note : Severity::warning;
    finding.kind = DiagnosticKind::shadowedRule;
    finding.message = fmt::format("rule {} hides {}, since the last rule that matches wins",
                                  winner + 1, ruleNumbers(hidden));
    finding.cure = fmt::format("move rule {} above rule {}, or delete what is not meant",
                               winner + 1, hidden.front() + 1);
    for (const std::size_t index : hidden) {
        finding.details.push_back(describeRule(inspection.score, container, index));
    }
    const auto taken = std::ranges::find_if(inspection.seams, [&](const Seam& seam) {
        const TransitionRule& rule = rules[hidden.front()];
        return seam.owner == container.identity.id && seam.from != nothing &&
               ruleSideCovers(inspection.score, rule.sources, seam.from) &&
               ruleSideCovers(inspection.score, rule.destinations, seam.to);
    });
    finding.example = taken != inspection.seams.end() ? std::optional(*taken) : std::nullopt;
    if (!areBlank) {
        finding.edits = {
            makeEdit(inspection.score, {container.identity.id, Edit::Part::rule, winner},
                     Edit::Field::position,
                     Edit::RulePosition{hidden.front(), rules[hidden.front()].origin})};
    }
    inspection.reportRule(container, winner, std::move(finding));
}

void reportSameTime(Inspection& inspection, const Node& container,
                    const std::vector<std::size_t>& indexes) {
    Finding finding;
    finding.severity = Severity::warning;
    finding.kind = DiagnosticKind::sameTime;
    finding.message =
        fmt::format("Same Time as Playing Segment is set with a transition segment in {}. "
                    "Audiokinetic's pages disagree on whether Wwise supports that; Segue starts at "
                    "the entry cue",
                    ruleNumbers(indexes));
    finding.cure = "sync to the entry cue, or remove the transition segment";
    inspection.reportRule(container, indexes.front(), std::move(finding));
}

void inspectRules(Inspection& inspection, const Node& container) {
    const Score& score = inspection.score;
    const auto& rules = container.rules();
    const auto samples = rules.empty() ? std::vector<ShortId>{} : sampleSides(score, container);
    std::map<std::size_t, std::vector<std::size_t>> hiddenBy;
    std::vector<std::size_t> sameTime;
    for (std::size_t index = 0; index < rules.size(); ++index) {
        const auto winners = winnersOver(score, container, index, samples);
        if (winners.contains(index)) {
            if (rules[index].syncTo == TransitionRule::SyncTo::sameTime &&
                bridgeOf(score, rules[index]) != nullptr) {
                sameTime.push_back(index);
            }
        } else if (index > 0 && !winners.empty()) {
            // The first rule is Wwise's own, and is there to be overridden.
            hiddenBy[*winners.rbegin()].push_back(index);
        }
    }
    for (const auto& [winner, hidden] : hiddenBy) {
        reportShadowed(inspection, container, hidden, winner);
    }
    if (!sameTime.empty()) {
        reportSameTime(inspection, container, sameTime);
    }
}

} // namespace

void inspectContainers(Inspection& inspection) {
    for (const Node* node : inspection.nodes) {
        inspectRules(inspection, *node);
        if (node->as<MusicSwitch>()) {
            inspectEntries(inspection, *node);
        }
    }
}

} // namespace segue
