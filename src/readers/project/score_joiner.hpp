#pragma once

#include "score/score.hpp"

#include <map>
#include <mutex>

namespace segue::project {

/// What some work units add. Its media indexes count from its own first source.
struct ScorePart {
    Score score;
    /// Kept here, not in a Diagnostics, so that their order does not depend on the threads.
    std::vector<Diagnostic> warnings;
};

/// Joins parts in a fixed order, yet each as soon as it can, while it is still in the cache.
class ScoreJoiner {
public:
    explicit ScoreJoiner(std::size_t expectedNodes);

    /// Any thread may call it, once for each `turn` from 0 up.
    void add(std::size_t turn, ScorePart part);
    ScorePart take() { return std::move(whole_); }

private:
    void join(ScorePart& part);

    std::mutex mutex_;
    std::size_t nextTurn_ = 0;
    std::map<std::size_t, ScorePart> ahead_;
    ScorePart whole_;
};

} // namespace segue::project
