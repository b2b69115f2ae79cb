#include "timeline/controls.hpp"

#include "base/level.hpp"
#include "base/random.hpp"

#include <algorithm>
#include <numbers>

namespace segue {
namespace {

/// e^-5.3 is 0.005: the share that a parameter's filter leaves after its stated time.
constexpr double timeConstantsPerMove = 5.3;
/// By then the rest is below the precision of a float.
constexpr std::int64_t onePoleSettlesAfterMoves = 4;

FramePos endOf(const Move& move) {
    return move.at +
           move.length * (move.glide == Move::Glide::onePole ? onePoleSettlesAfterMoves : 1);
}

double shareOf(Frames part, Frames whole) {
    return static_cast<double>(part.count) / static_cast<double>(whole.count);
}

double valueOf(const Move& move, FramePos time) {
    if (time >= endOf(move)) {
        return move.to;
    }
    const double t = shareOf(time - move.at, move.length);
    switch (move.glide) {
    case Move::Glide::inGain:
        return toDecibels(
                   std::lerp(toGain({move.from}), toGain({move.to}), curveProgress(move.shape, t)))
            .value;
    case Move::Glide::onePole:
        return std::lerp(move.to, move.from, std::exp(-timeConstantsPerMove * t));
    case Move::Glide::linear:
        break;
    }
    return std::lerp(move.from, move.to, curveProgress(move.shape, t));
}

/// From 0 to 1.
double waveAt(const Oscillator& lfo, double cycles) {
    const double phase = cycles - std::floor(cycles);
    switch (lfo.wave) {
    case Lfo::Wave::triangle:
        return 1 - std::abs(2 * std::fmod(phase + 0.25, 1.0) - 1);
    case Lfo::Wave::square:
        return phase < lfo.pulseWidth ? 1 : 0;
    case Lfo::Wave::sawUp:
        return phase;
    case Lfo::Wave::sawDown:
        return 1 - phase;
    case Lfo::Wave::random:
        return RandomStream(lfo.seed,
                            static_cast<std::uint64_t>(nearestFrames(std::floor(cycles)).count))
            .unit();
    case Lfo::Wave::sine:
        break;
    }
    return 0.5 + std::sin(2 * std::numbers::pi * phase) / 2;
}

/// A guess: smoothing averages the wave over up to half a cycle, and depth scales it about 0.5.
double oscillatorValue(const Oscillator& lfo, FramePos time) {
    const Frames elapsed = std::max(time - lfo.start, Frames{});
    const double cycles =
        lfo.startPhaseCycles + static_cast<double>(elapsed.count) * lfo.cyclesPerFrame;
    const int taps = lfo.smoothing > 0 && lfo.wave != Lfo::Wave::sine ? 32 : 1;
    double sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
        sum += waveAt(lfo, cycles - lfo.smoothing / 2 * tap / taps);
    }
    const double attack = elapsed < lfo.attack ? shareOf(elapsed, lfo.attack) : 1;
    return 0.5 + (sum / taps - 0.5) * lfo.depth * attack;
}

} // namespace

double Signal::at(FramePos time) const {
    if (oscillator) {
        return oscillatorValue(*oscillator, time);
    }
    const auto next = std::ranges::upper_bound(moves, time, {}, &Move::at);
    return next == moves.begin() ? initial : valueOf(*std::prev(next), time);
}

bool Signal::isSteady(FrameRange range) const {
    const auto next = std::ranges::upper_bound(moves, range.begin, {}, &Move::at);
    return !oscillator && (next == moves.end() || next->at >= range.end) &&
           (next == moves.begin() || endOf(*std::prev(next)) <= range.begin);
}

double Fade::gainAt(FramePos at) const {
    if (at >= range.end || at <= range.begin) {
        return at >= range.end ? to : from;
    }
    return std::lerp(from, to, curveProgress(shape, shareOf(at - range.begin, range.length())));
}

double fadedGain(std::span<const Fade> fades, FramePos at) {
    double gain = 1;
    for (const Fade& fade : fades) {
        gain *= fade.gainAt(at);
    }
    return gain;
}

} // namespace segue
