#include "sequencer/sounds/container_cursor.hpp"

#include <algorithm>

namespace segue {
namespace {

std::vector<double> weightsOf(const RandomSequence& container) {
    std::vector<double> weights(container.playlist.size());
    std::ranges::transform(container.playlist, weights.begin(), &RandomSequence::Item::weight);
    return weights;
}

} // namespace

ContainerCursor::ContainerCursor(const RandomSequence& container)
    : container_(&container),
      pool_(weightsOf(container),
            container.shuffle ? RandomPool::Mode::shuffle : RandomPool::Mode::standard,
            container.avoidRepeat) {}

std::size_t ContainerCursor::next(RandomStream& chance) {
    ++playedInPass_;
    if (container_->random) {
        return pool_.pick(chance);
    }
    const std::size_t count = container_->playlist.size();
    const std::size_t cycle = container_->reverseAtEnd && count > 1 ? 2 * count - 2 : count;
    const std::size_t step = position_++ % cycle;
    return step < count ? step : cycle - step;
}

void ContainerCursor::beginPass() {
    pool_.beginPass();
    playedInPass_ = 0;
}

bool ContainerCursor::passIsComplete() const {
    return container_->random ? pool_.passIsComplete()
                              : playedInPass_ >= container_->playlist.size();
}

ContainerCursor ContainerCursor::forNextPlay() const {
    ContainerCursor fresh(*container_);
    fresh.position_ = container_->resetEachPlay ? 0 : position_;
    return fresh;
}

bool joinsItems(const RandomSequence& container) {
    return container.continuous && container.transition != RandomSequence::Transition::delay &&
           container.transition != RandomSequence::Transition::triggerRate;
}

} // namespace segue
