#include "check/search/playlist_map.hpp"

#include "sequencer/music/playlist_cursor.hpp"
#include "sequencer/music/rules.hpp"

namespace segue {
namespace {

/// A random group has as many steps as the square of its items, so this is about 170 of them.
constexpr std::size_t mostSteps = 30'000;

struct ItemCounts {
    std::size_t leaves = 0;
    std::size_t randomLeaves = 0;
};

/// Makes every segment about as likely as any other, and long loops short, which changes how soon
/// a walk meets each step but not which steps there are. Drops segments that are not there.
ItemCounts evenOut(const Score& score, PlaylistItem& item) {
    using Mode = PlaylistItem::Mode;
    std::erase_if(item.children, [&](const PlaylistItem& child) {
        const Node* segment = score.node(child.segment);
        return child.segment != 0 && (segment == nullptr || !segment->as<Segment>());
    });
    if (item.loopCount.value > 2 && (item.segment != 0 || item.mode != Mode::sequenceStep)) {
        item.loopCount = {
            2, std::int64_t{item.loopCount.value} + item.loopCount.minOffset <= 1 ? -1 : 0, 0};
    }
    ItemCounts counts{item.segment != 0 ? 1U : 0U};
    for (PlaylistItem& child : item.children) {
        const auto below = evenOut(score, child);
        counts.leaves += below.leaves;
        counts.randomLeaves += below.randomLeaves;
    }
    if (item.mode == Mode::randomContinuous || item.mode == Mode::randomStep) {
        counts.randomLeaves = counts.leaves;
    }
    item.weight = static_cast<double>(counts.leaves);
    return counts;
}

std::vector<const TransitionRule*> rulesAbove(const Score& score, const Node& playlist) {
    std::vector<const TransitionRule*> rules;
    for (const Node* above = score.node(playlist.parent); above != nullptr;
         above = score.node(above->parent)) {
        for (const TransitionRule& rule : above->rules()) {
            rules.push_back(&rule);
        }
    }
    return rules;
}

bool resumes(const Score& score, const TransitionRule& rule, const Node& playlist) {
    const auto covers = [&](ShortId segment) {
        return ruleSideCovers(score, rule.destinations, segment);
    };
    return (rule.jumpTo == TransitionRule::JumpTo::lastPlayed ||
            rule.jumpTo == TransitionRule::JumpTo::next) &&
           std::ranges::any_of(playlist.children, covers);
}

/// Whether it is new. Once there are too many, only those that leave or reach a new item are.
bool addStep(PlaylistMap& map, const PlaylistItem& from, const PlaylistItem* to) {
    const std::pair<ShortId, ShortId> step{from.id, to != nullptr ? to->id : 0};
    if (map.steps.size() >= mostSteps && to != nullptr && map.after(from.id) != 0 &&
        map.segmentByItem.contains(to->id)) {
        map.isSampled = map.isSampled || !map.steps.contains(step);
        return false;
    }
    return map.steps.insert(step).second;
}

/// Walks from each of the jumps, where 0 is the start, and returns the items that came first.
std::set<ShortId> walk(const PlaylistItem& root, ItemCounts counts,
                       const std::vector<ShortId>& jumps, PlaylistMap& map) {
    // Among n even choices, a given step has one chance in n * n.
    const std::size_t patience = std::min<std::size_t>(
        100 * counts.leaves + (1000 + 50 * counts.randomLeaves) * counts.randomLeaves + 1000,
        500'000);
    std::set<ShortId> firsts;
    std::size_t stale = 0;
    for (std::uint64_t seed = 0; stale < patience; ++seed) {
        PlaylistCursor cursor(root, seed);
        if (const ShortId jump = jumps[RandomStream(seed, 0).below(jumps.size())]; jump != 0) {
            cursor.jumpTo(jump);
        }
        const PlaylistItem* item = cursor.next();
        if (item == nullptr) {
            break;
        }
        stale = firsts.insert(item->id).second ? 0 : stale + 1;
        // Short walks try many beginnings; long ones reach the far ends of step sequences.
        const std::size_t length = seed % 4 == 0 ? 16 * counts.leaves + 16 : 2;
        for (std::size_t step = 0; item != nullptr && step < length; ++step) {
            map.segmentByItem.try_emplace(item->id, item->segment);
            const PlaylistItem* next = cursor.next();
            stale = addStep(map, *item, next) ? 0 : stale + 1;
            item = next;
        }
        if (item != nullptr) {
            map.segmentByItem.try_emplace(item->id, item->segment);
        }
    }
    return firsts;
}

} // namespace

ShortId PlaylistMap::before(ShortId item) const {
    const auto step = std::ranges::find(steps, item, &std::pair<ShortId, ShortId>::second);
    return step != steps.end() ? step->first : 0;
}

ShortId PlaylistMap::after(ShortId item) const {
    const auto step = steps.lower_bound({item, 1});
    return step != steps.end() && step->first == item ? step->second : 0;
}

PlaylistMap mapPlaylist(const Score& score, const Node& playlist) {
    PlaylistItem root = playlist.as<Playlist>()->root;
    const auto counts = evenOut(score, root);
    PlaylistMap map{.hasChance = counts.randomLeaves > 1};
    map.firsts = walk(root, counts, {0}, map);
    bool isResumed = false;
    for (const TransitionRule* rule : rulesAbove(score, playlist)) {
        const ShortId jump = rule->jumpItem;
        if (rule->jumpTo == TransitionRule::JumpTo::item && findItem(root, jump) != nullptr &&
            !map.firstsAfterJump.contains(jump)) {
            map.firstsAfterJump[jump] = walk(root, counts, {jump}, map);
        }
        isResumed = isResumed || resumes(score, *rule, playlist);
    }
    // Resuming at an item forgets where step groups were, which opens steps of its own.
    if (isResumed && !map.segmentByItem.empty()) {
        std::vector<ShortId> reached(map.segmentByItem.size());
        std::ranges::transform(map.segmentByItem, reached.begin(),
                               [](const auto& entry) { return entry.first; });
        walk(root, counts, reached, map);
    }
    return map;
}

} // namespace segue
