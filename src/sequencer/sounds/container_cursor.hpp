#pragma once

#include "score/sounds.hpp"
#include "sequencer/core/random_pool.hpp"

namespace segue {

/// Where a random or sequence container has got to in its playlist.
class ContainerCursor {
public:
    /// The container must outlive it.
    explicit ContainerCursor(const RandomSequence& container);

    /// A position in the playlist, which must not be empty.
    std::size_t next(RandomStream& chance);
    /// In place of next(), when something else has chosen the item.
    void countSteered() { ++playedInPass_; }

    void beginPass();
    bool passIsComplete() const;

    /// The cursor with which a continuous container starts again, after this one.
    ContainerCursor forNextPlay() const;

private:
    const RandomSequence* container_;
    RandomPool pool_;
    /// How many items a sequence has played, counted through its whole cycle.
    std::size_t position_ = 0;
    std::size_t playedInPass_ = 0;
};

/// Whether each item runs into the next. After a delay, or at a trigger rate, it does not.
bool joinsItems(const RandomSequence& container);

} // namespace segue
