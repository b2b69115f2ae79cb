#include "check/inspections/inspection.hpp"

#include "check/search/scope.hpp"
#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {

std::vector<const Node*> nodesInScope(const Score& score, const SearchOptions& options) {
    const Scope scope = scopeOf(score, options);
    std::vector<ShortId> waiting;
    for (const auto* roots :
         {&scope.switchRoots, &scope.playlists, &scope.loneSegments, &scope.sounds}) {
        waiting.insert(waiting.end(), roots->begin(), roots->end());
    }
    std::vector<const Node*> nodes;
    std::set<ShortId> seen;
    while (!waiting.empty()) {
        const Node* node = score.node(waiting.back());
        waiting.pop_back();
        if (node != nullptr && seen.insert(node->identity.id).second) {
            nodes.push_back(node);
            std::ranges::copy(node->children, std::back_inserter(waiting));
        }
    }
    std::ranges::sort(nodes, {}, [](const Node* node) { return node->identity.id; });
    return nodes;
}

Cause& Inspection::report(const Identity& object, Finding finding) {
    finding.file = object.file;
    finding.object = object.label();
    finding.guid = object.guid;
    finding.key = object.key;
    finding.cause = fmt::format("{} {}", object.id, finding.cause);
    return causes.emplace_back(Cause{.finding = std::move(finding), .object = object.id});
}

Cause& Inspection::reportRule(const Node& container, std::size_t rule, Finding finding) {
    // By its two sides and not by its number, which changes when another rule is added.
    const TransitionRule& sides = ruleAt(container, rule);
    finding.cause = fmt::format("{}>{} {}", fmt::join(sides.sources, ","),
                                fmt::join(sides.destinations, ","), finding.cause);
    finding.rule = describeRule(score, container, rule);
    const auto made = std::ranges::find_if(seams, [&](const Seam& seam) {
        return seam.owner == container.identity.id && seam.rule == rule;
    });
    if (!finding.example && made != seams.end()) {
        finding.example = *made;
    }
    return report(container.identity, std::move(finding));
}

std::function<bool(const Seam&, const Fault&)> explainsEdgesOf(ShortId node) {
    return [node](const Seam& seam, const Fault& fault) {
        const bool isOutgoing = seam.from == node && fault.culprit.side != SeamSide::incoming;
        const bool isIncoming = seam.to == node && fault.culprit.side != SeamSide::outgoing;
        return fault.culprit.kind == Culprit::Kind::audio && fault.kind != DiagnosticKind::clip &&
               seam.kind != Seam::Kind::clipEdge && (isOutgoing || isIncoming);
    };
}

std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t mostShown = 5;
    if (names.size() < 2) {
        return names.empty() ? "" : names.front();
    }
    const bool many = names.size() > mostShown + 1;
    const std::size_t first = many ? mostShown : names.size() - 1;
    return fmt::format("{} and {}", fmt::join(std::span(names).first(first), ", "),
                       many ? fmt::format("{} more", names.size() - first) : names.back());
}

} // namespace segue
