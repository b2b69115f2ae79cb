#include "sequencer/sounds/playing_count.hpp"

#include "base/limits.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {

void PlayingCount::enter(const Identity& starting, FramePos now) {
    const auto hold = [&](std::size_t count, std::size_t most, std::string_view outcome) {
        if (count > most) {
            refuseAtLimit(fmt::format("more than {} sounds and containers would {}", most, outcome),
                          starting, "look for looping containers whose sounds have no audio");
        }
    };
    onFrame_ = std::exchange(frame_, now) == now ? onFrame_ + 1 : 1;
    hold(onFrame_, limits::stepsAtOnce, "start at once");
    hold(++started_, limits::startsPerRender, "start in the render");
    hold(++underWay_, limits::stepsAtOnce, "be under way");
}

} // namespace segue
