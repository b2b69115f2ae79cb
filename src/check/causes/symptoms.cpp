#include "check/causes/symptoms.hpp"

#include "sequencer/music/rules.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// Stored baselines hold ids that are made of this, so it must never change. A rule is known by its
/// two sides, since its number changes when another is put above it.
std::string symptomKeyOf(const Score& score, const Seam& seam, DiagnosticKind kind,
                         SeamSide blame) {
    const ShortId culprit = blame == SeamSide::outgoing ? seam.from : seam.to;
    if (blame == SeamSide::both || culprit == 0) {
        return seam.family;
    }
    // The rest are faults of the object itself, whatever the rule.
    if (kind != DiagnosticKind::click && kind != DiagnosticKind::tail) {
        return fmt::format("object/{}", culprit);
    }
    const Node* owner = score.node(seam.owner);
    if (!seam.isBetweenSegments() || owner == nullptr) {
        return seam.family;
    }
    const TransitionRule& rule = ruleAt(*owner, seam.rule);
    return fmt::format("{}/{}>{}/{}/{}", seam.owner, fmt::join(rule.sources, ","),
                       fmt::join(rule.destinations, ","),
                       blame == SeamSide::outgoing ? "from" : "to", culprit);
}

} // namespace

Amount sizeOf(const Fault& fault) {
    return fault.kind == DiagnosticKind::level ? Decibels{std::abs(fault.level().value)}
                                               : fault.amount;
}

void addSymptom(const Score& score, const Seam& seam, const Fault& fault, Finding& finding) {
    const std::string id = stableId(fmt::format(
        "{}/{}", nameOf(fault.kind), symptomKeyOf(score, seam, fault.kind, fault.blame)));
    const auto known = std::ranges::find(finding.symptoms, id, &Symptom::id);
    if (known == finding.symptoms.end()) {
        finding.symptoms.push_back({id, fault.kind, fault.severity, sizeOf(fault)});
    } else if (fault.severity != Severity::note || known->severity == Severity::note) {
        known->severity = std::max(known->severity, fault.severity);
        known->size = std::ranges::max({known->size, sizeOf(fault)}, {}, numberOf);
    }
}

} // namespace segue
