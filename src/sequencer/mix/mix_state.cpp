#include "sequencer/mix/mix_state.hpp"

namespace segue {
namespace {

bool playsThrough(const Score& score, const Node& node, ShortId object) {
    for (const Bus* bus = score.bus(node.outputBus.value); bus != nullptr;
         bus = score.bus(bus->parent)) {
        if (bus->identity.id == object) {
            return true;
        }
    }
    return score.isWithin(node.identity.id, object);
}

} // namespace

bool Command::reaches(const Score& score, const Node& playing) const {
    const auto through = [&](ShortId object) { return playsThrough(score, playing, object); };
    return action.target != 0 ? through(action.target)
                              : std::ranges::none_of(action.exceptions, through);
}

int Command::pausesAfter(int before) const {
    if (action.type == Action::Type::resume) {
        return action.isMasterResume ? 0 : std::max(before - 1, 0);
    }
    return action.type == Action::Type::pause ? before + 1 : before;
}

Fading Fading::in(FramePos now, Frames length, CurveShape shape) {
    return length > Frames{} ? Fading{{{{now, now + length}, 0, 1, shape}}} : Fading{};
}

Fading Fading::out(FramePos now, Frames length, CurveShape shape) {
    return length > Frames{} ? Fading{{{{now, now + length}, 1, 0, shape}}, now + length}
                             : Fading{{}, now};
}

void Fading::add(const Fading& other) {
    fades.insert(fades.end(), other.fades.begin(), other.fades.end());
    cut = std::min(cut, other.cut);
}

} // namespace segue
