#include "readers/project/score_joiner.hpp"

#include "score/media_indexes.hpp"

#include <algorithm>

namespace segue::project {

ScoreJoiner::ScoreJoiner(std::size_t expectedNodes) {
    // Each node that shares a bucket is a cache miss for every look-up.
    whole_.score.nodes.reserve(4 * expectedNodes);
    whole_.score.media.reserve(expectedNodes);
}

void ScoreJoiner::add(std::size_t turn, ScorePart part) {
    const std::scoped_lock lock(mutex_);
    ahead_.emplace(turn, std::move(part));
    while (auto next = ahead_.extract(nextTurn_)) {
        join(next.mapped());
        ++nextTurn_;
    }
}

void ScoreJoiner::join(ScorePart& part) {
    Score& from = part.score;
    Score& to = whole_.score;
    for (auto& [id, node] : from.nodes) {
        forEachMediaIndex(node, [&](MediaIndex& media) { media += to.media.size(); });
    }
    to.nodes.merge(from.nodes);
    to.busses.merge(from.busses);
    to.effects.merge(from.effects);
    to.modulators.merge(from.modulators);
    to.events.merge(from.events);
    to.groups.merge(from.groups);
    to.gameParameters.merge(from.gameParameters);
    to.triggers.merge(from.triggers);
    std::ranges::move(from.media, std::back_inserter(to.media));
    std::ranges::move(part.warnings, std::back_inserter(whole_.warnings));
}

} // namespace segue::project
