#include "check/search/transition_plan.hpp"

#include "base/random.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// For one container.
constexpr std::size_t transitionSeamBudget = 30'000;

/// How many cases and seams one container has, and how they are thinned out to fit the budget.
struct TransitionCount {
    std::size_t cases = 0;
    std::size_t seams = 0;

    std::size_t stride() const { return (cases + transitionSeamBudget - 1) / transitionSeamBudget; }
    std::size_t mostPoints() const {
        return seams <= transitionSeamBudget
                   ? seams
                   : std::max<std::size_t>(transitionSeamBudget / cases, 1);
    }
};

/// By container.
using TransitionCounts = std::map<ShortId, TransitionCount>;
/// A container, a segment and a rule.
using SegmentUnderRule = std::tuple<ShortId, ShortId, std::size_t>;

TransitionCounts countTransitions(const SearchContext& context, const std::vector<Way>& ways) {
    TransitionCounts counts;
    std::map<SegmentUnderRule, std::size_t> pointCounts;
    forEachCase(context, ways, [&](const TransitionCase& pair) {
        const ShortId container = ways[pair.from].nodes[pair.level];
        const auto [points, isNew] = pointCounts.try_emplace({container, pair.source, pair.rule});
        if (isNew) {
            points->second = exitPointsOf(context.score, *context.score.node(container), pair,
                                          context.options.rate)
                                 .size();
        }
        ++counts[container].cases;
        counts[container].seams += points->second;
    });
    return counts;
}

void noteSampling(const Score& score, const TransitionCounts& counts, TransitionPlan& plan) {
    for (const auto& [id, count] : counts) {
        const Node& container = *score.node(id);
        if (count.seams > transitionSeamBudget) {
            const auto pairs = count.stride() > 1
                                   ? fmt::format("one in {} of its {} pairs of segments",
                                                 count.stride(), count.cases)
                                   : "each pair of segments";
            plan.sampled.push_back(fmt::format(
                "\"{}\" has about {} transitions: {} is tried at up to {} of its exit points.",
                container.identity.name, count.seams, pairs, count.mostPoints()));
        }
        for (const TransitionRule& rule : container.rules()) {
            if (rule.exitAt == SyncPoint::immediate) {
                plan.sampled.emplace_back(
                    "An immediate transition is tried on each beat and halfway between beats.");
            }
            if (rule.syncTo == TransitionRule::SyncTo::lastExitPosition) {
                plan.sampled.emplace_back(
                    "A rule that syncs to the last exit position is tried at the entry cue only.");
            }
        }
    }
}

} // namespace

TransitionPlan planTransitions(const SearchContext& context, const std::vector<Way>& ways) {
    const TransitionCounts counts = countTransitions(context, ways);
    TransitionPlan plan;
    noteSampling(context.score, counts, plan);
    // Whatever is left out, each segment is still left and entered under each of its rules.
    std::set<SegmentUnderRule> sourcesSeen;
    std::set<SegmentUnderRule> destinationsSeen;
    forEachCase(context, ways, [&](const TransitionCase& pair) {
        const ShortId container = ways[pair.from].nodes[pair.level];
        const TransitionCount& count = counts.at(container);
        const bool newSource = sourcesSeen.insert({container, pair.source, pair.rule}).second;
        const bool newDestination =
            destinationsSeen.insert({container, pair.destination, pair.rule}).second;
        const auto lot = RandomStream(pair.source, pair.destination).next();
        if (newSource || newDestination || lot % count.stride() == 0) {
            plan.cases.emplace_back(pair).mostPoints = count.mostPoints();
        }
    });
    return plan;
}

} // namespace segue
