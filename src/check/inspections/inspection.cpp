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

void Inspection::report(const Identity& object, Finding finding) {
    finding.file = object.file;
    finding.object = object.label();
    finding.guid = object.guid;
    finding.cause = fmt::format("{} {}", object.id, finding.cause);
    findings.push_back(std::move(finding));
}

void Inspection::reportRule(const Node& container, std::size_t rule, Finding finding) {
    // By its two sides and not by its number, which changes when another rule is added.
    const TransitionRule& sides = ruleAt(container, rule);
    finding.cause = fmt::format("{}>{} {}", fmt::join(sides.sources, ","),
                                fmt::join(sides.destinations, ","), finding.cause);
    finding.rule = describeRule(score, container, rule);
    report(container.identity, std::move(finding));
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

std::string spoken(Milliseconds time) {
    return time.count < 1000 ? fmt::format("{:.0f} ms", time.count)
                             : fmt::format("{:g} s", std::round(time.count / 10) / 100);
}

} // namespace segue
