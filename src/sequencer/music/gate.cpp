#include "sequencer/music/gate.hpp"

namespace segue {

FramePos Gate::closesFrom() const {
    FramePos first = open.end;
    for (const Fade& fade : fades) {
        first = std::min(first, fade.range.begin);
    }
    return first;
}

Gate operator&(Gate a, const Gate& b) {
    a.open = intersection(a.open, b.open);
    if (!b.fades.empty()) {
        a.fades.insert(a.fades.end(), b.fades.begin(), b.fades.end());
    }
    return a;
}

FramePos MusicTime::now() const {
    // The allowance keeps a whole number that is a rounding error too high from being passed over.
    return FramePos{} + nearestFrames(std::ceil(pace.elapsedAt(stage_.now) - 1e-6));
}

FramePos MusicTime::toOutput(FramePos at) const {
    return pace.frameOf(static_cast<double>(at.index));
}

Gate MusicTime::fadeIn(FramePos syncPoint, const MusicFade& fade) const {
    if (!fade.enabled()) {
        return {};
    }
    const FramePos begin = syncPoint + stage_.frames(fade.offset);
    Gate gate = Gate::from(begin);
    if (const Frames length = stage_.grid.fadeLength(fade.length); length > Frames{}) {
        gate.fades.push_back({{begin, begin + length}, 0, 1, fade.shape});
    }
    return gate;
}

Gate MusicTime::fadeOut(FramePos syncPoint, const MusicFade& fade) const {
    const EngineGrid& grid = stage_.grid;
    const FramePos end = syncPoint + stage_.frames(fade.offset);
    const Frames length = grid.fadeLength(fade.length);
    if (length == Frames{}) {
        return fade.enabled() ? Gate::until(end) : Gate{};
    }
    // The engine starts it with the buffer that holds its start. Off the grid, it gets the
    // phase that comes nearest to what the rule says.
    const FramePos exact = end - stage_.frames(fade.length);
    const Frames early = grid.isKept()
                             ? toOutput(exact) - grid.bufferStart(toOutput(exact))
                             : std::min({length - (end - exact), grid.buffer(), syncPoint - exact});
    const FramePos begin = std::min(exact, std::max(exact - early, now()));
    return {{always, begin + length}, {{{begin, begin + length}, 1, 0, fade.shape}}};
}

Gate MusicTime::toOutput(const Gate& gate) const {
    Gate output{toOutput(gate.open), fading.fades};
    for (Fade fade : gate.fades) {
        const bool closesGate = fade.to == 0 && fade.range.end == gate.open.end;
        const FramePos begin = toOutput(fade.range.begin);
        const double speed = pace.stepAt(begin - Frames{1}).speed;
        const auto length = static_cast<double>(fade.range.length().count);
        fade.range = {begin, begin + nearestFrames(speed > 0 ? length / speed : length)};
        output.open.end = closesGate ? std::min(fade.range.end, never) : output.open.end;
        output.fades.push_back(fade);
    }
    output.open.end = std::min(output.open.end, fading.cut);
    return output;
}

} // namespace segue
