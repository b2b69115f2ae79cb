#include "app/listening/playlist_loops.hpp"

#include "sequencer/music/playlist_cursor.hpp"

#include <algorithm>

namespace segue {
namespace {

std::size_t childHolding(const PlaylistItem& group, ShortId item) {
    const auto found = std::ranges::find_if(group.children, [&](const PlaylistItem& child) {
        return findItem(child, item) != nullptr;
    });
    return found == group.children.end() ? noIndex
                                         : static_cast<std::size_t>(found - group.children.begin());
}

bool hasRepeats(const PlaylistItem& item) {
    const Randomized<int>& count = item.loopCount;
    return count.value != 1 || count.maxOffset > 0;
}

/// Follows one playing of a playlist from item to item.
class Rounds {
public:
    bool comesRound(const PlaylistItem& root, ShortId from, ShortId to) {
        bool mayRepeat = false;
        for (const PlaylistItem* group = &root;;) {
            mayRepeat = mayRepeat || hasRepeats(*group);
            const std::size_t left = childHolding(*group, from);
            const std::size_t entered = childHolding(*group, to);
            if (left == noIndex || entered == noIndex) {
                return mayRepeat && from == to;
            }
            if (left != entered) {
                return goesBack(*group, left, entered) && mayRepeat;
            }
            group = &group->children[left];
        }
    }

private:
    bool goesBack(const PlaylistItem& group, std::size_t left, std::size_t entered) {
        if (group.mode == PlaylistItem::Mode::sequenceContinuous ||
            group.mode == PlaylistItem::Mode::sequenceStep) {
            return entered < left;
        }
        std::set<std::size_t>& heard = heardByGroup_[&group];
        heard.insert(left);
        const bool returns = heard.contains(entered);
        if (returns) {
            heard.clear();
        }
        return returns;
    }

    std::map<const PlaylistItem*, std::set<std::size_t>> heardByGroup_;
};

} // namespace

std::set<std::size_t> playlistLoops(const Score& score, const Timeline& timeline) {
    struct Progression {
        /// The last one that was played. A transition segment has none of its own.
        ShortId item = 0;
        Rounds rounds;
    };
    // By the play that it has come to, since a playlist may be playing twice.
    std::map<std::size_t, Progression> underWay;
    std::set<std::size_t> loops;
    for (std::size_t index = 0; index < timeline.joins.size(); ++index) {
        const Join& join = timeline.joins[index];
        const Node* node = score.node(join.container);
        if (join.kind != Join::Kind::playlistStep || node == nullptr || !node->as<Playlist>() ||
            join.from == noIndex || join.to == noIndex) {
            continue;
        }
        Progression progression = std::move(underWay[join.from]);
        underWay.erase(join.from);
        if (timeline.plays[join.from].role == SegmentPlay::Role::music) {
            progression.item = timeline.plays[join.from].item;
        }
        const SegmentPlay& to = timeline.plays[join.to];
        if (to.role == SegmentPlay::Role::music &&
            progression.rounds.comesRound(node->as<Playlist>()->root, progression.item, to.item)) {
            loops.insert(index);
        }
        underWay[join.to] = std::move(progression);
    }
    return loops;
}

} // namespace segue
