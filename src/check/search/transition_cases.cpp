#include "check/search/transition_cases.hpp"

#include "sequencer/music/rules.hpp"
#include "sequencer/music/switch_path.hpp"
#include "sequencer/music/sync_points.hpp"

namespace segue {
namespace {

using JumpTo = TransitionRule::JumpTo;

SwitchPath pathOf(const Score& score, const Way& way) {
    SwitchPath path(way.nodes.size() - 1);
    for (std::size_t level = 0; level < path.size(); ++level) {
        Fork& fork = path[level];
        fork.container = score.node(way.nodes[level]);
        fork.target = score.node(way.nodes[level + 1]);
        for (const GroupRef& group : fork.container->as<MusicSwitch>()->arguments) {
            fork.values.push_back(way.values.at(group));
        }
    }
    return path;
}

/// A game cannot unset a switch, and says which other values it never sets.
bool needsUnsetValue(const Way& from, const Way& to, const ValueSet& neverSet) {
    return std::ranges::any_of(to.values, [&](const auto& wanted) {
        return (wanted.second == 0 || neverSet.contains(wanted)) &&
               from.values.contains(wanted.first) && from.values.at(wanted.first) != wanted.second;
    });
}

/// Each with only its source filled in.
std::vector<TransitionCase> sourcesOf(const SearchContext& context, ShortId leaf) {
    const Score& score = context.score;
    const Node* node = score.node(leaf);
    if (node == nullptr || !node->as<Playlist>()) {
        // A lone segment runs out.
        return node != nullptr && node->as<Segment>()
                   ? std::vector<TransitionCase>{{.source = leaf}, {}}
                   : std::vector<TransitionCase>(1);
    }
    const PlaylistMap& map = context.maps.playlists.at(leaf);
    // A transition segment is kept once for each segment before it, whose rule may take a request.
    std::map<std::pair<ShortId, ShortId>, TransitionCase> bySegment;
    for (const auto& [item, segment] : map.segmentByItem) {
        // What comes before gives an early exit point the time that its fades need.
        const ShortId before = map.before(item);
        bySegment.try_emplace({segment, 0},
                              TransitionCase{.source = segment,
                                             .sourceItems = before != 0 ? std::vector{before, item}
                                                                        : std::vector{item},
                                             .playsBefore = before != 0 ? 1U : 0U});
    }
    for (const auto& [from, to] : map.steps) {
        const auto rule = matchRule(score, *node, map.segmentByItem.at(from),
                                    to != 0 ? map.segmentByItem.at(to) : nothing);
        if (const Node* bridge = bridgeOf(score, ruleAt(*node, rule))) {
            const ShortId id = bridge->identity.id;
            bySegment.try_emplace({id, from}, TransitionCase{.source = id,
                                                             .sourceItems = {from, to},
                                                             .playsBefore = 1,
                                                             .sourceIsBridge = true});
        }
        if (to == 0) {
            bySegment.try_emplace({nothing, 0}, TransitionCase{.sourceItems = {from, to}});
        }
    }
    std::vector<TransitionCase> sources(bySegment.empty() ? 1 : 0);
    for (auto& [segment, source] : bySegment) {
        sources.push_back(std::move(source));
    }
    return sources;
}

/// By destination segment, the item to steer to.
std::map<ShortId, ShortId> destinationsOf(const SearchContext& context, const Node& container,
                                          ShortId source, ShortId leaf) {
    const Score& score = context.score;
    const Node* node = score.node(leaf);
    if (node == nullptr || !node->as<Playlist>() ||
        context.maps.playlists.at(leaf).firsts.empty()) {
        return {{node != nullptr && node->as<Segment>() ? leaf : nothing, 0}};
    }
    const PlaylistMap& map = context.maps.playlists.at(leaf);
    std::map<ShortId, ShortId> items;
    for (const ShortId first : map.firsts) {
        const TransitionRule& rule =
            ruleAt(container, matchRule(score, container, source, map.segmentByItem.at(first)));
        if (rule.jumpTo == JumpTo::item && map.firstsAfterJump.contains(rule.jumpItem)) {
            for (const ShortId landing : map.firstsAfterJump.at(rule.jumpItem)) {
                items.try_emplace(map.segmentByItem.at(landing),
                                  landing == rule.jumpItem ? first : landing);
            }
        } else if (rule.jumpTo == JumpTo::lastPlayed || rule.jumpTo == JumpTo::next) {
            for (const auto& [item, segment] : map.segmentByItem) {
                items.try_emplace(segment, item);
            }
        } else {
            items.try_emplace(map.segmentByItem.at(first), first);
        }
    }
    return items;
}

} // namespace

void forEachCase(const SearchContext& context, const std::vector<Way>& ways,
                 const std::function<void(const TransitionCase&)>& visit) {
    const Score& score = context.score;
    std::vector<SwitchPath> paths(ways.size());
    std::ranges::transform(ways, paths.begin(), [&](const Way& way) { return pathOf(score, way); });
    for (std::size_t from = 0; from < ways.size(); ++from) {
        std::vector<TransitionCase> sources = sourcesOf(context, ways[from].nodes.back());
        for (std::size_t to = 0; to < ways.size(); ++to) {
            const auto level = partingLevel(paths[from], paths[to]);
            if (!level || needsUnsetValue(ways[from], ways[to], context.options.neverSet)) {
                continue;
            }
            const Node& container = *paths[from][*level].container;
            for (TransitionCase& next : sources) {
                next.from = from;
                next.to = to;
                next.level = *level;
                for (const auto& [segment, item] :
                     destinationsOf(context, container, next.source, ways[to].nodes.back())) {
                    next.destination = segment;
                    next.destinationItem = item;
                    next.rule = matchRule(score, container, next.source, segment);
                    visit(next);
                }
            }
        }
    }
}

std::vector<Frames> exitPointsOf(const Score& score, const Node& container,
                                 const TransitionCase& pair, SampleRate rate) {
    const Node* source = score.node(pair.source);
    if (source == nullptr) {
        return {Frames{}};
    }
    const TransitionRule& rule = ruleAt(container, pair.rule);
    auto points = exitPointsOf(*source, pair.sourceIsBridge ? SyncPoint::exitCue : rule.exitAt,
                               rule.exitCueFilter, rate);
    // With none, ask all the same: the sequencer shows what becomes of the request.
    return points.empty() ? std::vector{cuesOf(*source, rate).exit} : points;
}

} // namespace segue
