#include "mixer/effects/reverb_network.hpp"

#include "base/lanes.hpp"

#include <utility>

namespace segue::mixing {
namespace {

static_assert(ReverbNetwork::lineCount == laneCount);

/// No two share a small factor, so their echoes do not pile up.
constexpr std::array<double, laneCount> lineMilliseconds{29.3, 37.1, 41.9, 47.3,
                                                         53.9, 61.3, 71.9, 83.3};

/// Eight frames of the eight lines, with a row for each line or for each frame.
using LineBlock = LaneSquare;
using StepBlocks = LineBlock[stepFrames / laneCount];
using LineValues = std::array<float, laneCount>;

/// The low-pass of every line at once, on a vector for each frame. The second of two frames does
/// not wait for the first.
inline void damp(LineBlock& frames, const Lanes& gains, const Lanes& poles, Lanes& held) {
    for (std::size_t frame = 0; frame < laneCount; frame += 2) {
        const Lanes first = frames[frame] * gains;
        const Lanes second = frames[frame + 1] * gains + first * poles;
        frames[frame] = first + held * poles;
        held = second + held * (poles * poles);
        frames[frame + 1] = held;
    }
}

/// One of the three stages of a Hadamard matrix, which mixes each line into all the others.
template <std::size_t Apart>
void scatter(LineBlock& lines) {
    for (std::size_t pair = 0; pair < laneCount / 2; ++pair) {
        const std::size_t line = pair / Apart * 2 * Apart + pair % Apart;
        const Lanes sum = lines[line] + lines[line + Apart];
        lines[line + Apart] = lines[line] - lines[line + Apart];
        lines[line] = sum;
    }
}

/// Each side enters all the lines, with signs that keep the two sides apart.
inline void feed(LineBlock& lines, const Lanes& left, const Lanes& right) {
    const Lanes sum = left + right;
    const Lanes difference = left - right;
    lines[0] += sum;
    lines[1] += difference;
    lines[2] += difference;
    lines[3] -= sum;
    lines[4] += sum;
    lines[5] -= difference;
    lines[6] -= difference;
    lines[7] -= sum;
}

inline void readAndDamp(std::array<const float*, laneCount> oldest, const LineValues& lineGains,
                        const LineValues& linePoles, LineValues& lineHeld, StepBlocks& damped) {
    Lanes gains;
    Lanes poles;
    Lanes held;
    load(gains, lineGains.data());
    load(poles, linePoles.data());
    load(held, lineHeld.data());
    for (std::size_t frame = 0; frame < stepFrames; frame += laneCount) {
        LineBlock lines;
        for (std::size_t line = 0; line < laneCount; ++line) {
            load(lines[line], oldest[line] + frame);
        }
        transpose(lines, damped[frame / laneCount]);
        damp(damped[frame / laneCount], gains, poles, held);
    }
    store(held, lineHeld.data());
}

inline void scatterAndWrite(const StepBlocks& damped, std::array<const float*, 2> input,
                            float inputGain, std::array<float*, laneCount> newest,
                            StepSides& output) {
    for (std::size_t frame = 0; frame < stepFrames; frame += laneCount) {
        LineBlock lines;
        transpose(damped[frame / laneCount], lines);
        scatter<1>(lines);
        scatter<2>(lines);
        scatter<4>(lines);
        store(lines[1], &output[0][frame]);
        store(lines[6], &output[1][frame]);
        Lanes left;
        Lanes right;
        load(left, input[0] + frame);
        load(right, input[1] + frame);
        feed(lines, left * inputGain, right * inputGain);
        for (std::size_t line = 0; line < laneCount; ++line) {
            store(lines[line], newest[line] + frame);
        }
    }
}

} // namespace

ReverbNetwork::ReverbNetwork(SampleRate rate) : rate_(rate) {
    for (std::size_t line = 0; line < lineCount; ++line) {
        // A line is at least a step long, so that no step reads what it writes.
        const Frames least = controlPeriod + Frames{static_cast<std::int64_t>(13 * line)};
        rings_[line] = StepRing(std::max(toFrames({lineMilliseconds[line]}, rate), least));
    }
}

void ReverbNetwork::clear() {
    held_ = {};
    for (StepRing& ring : rings_) {
        ring.clear();
    }
}

void ReverbNetwork::tune(double decaySeconds, double damping) {
    if (std::exchange(tuning_, {decaySeconds, damping}) == std::pair(decaySeconds, damping)) {
        return;
    }
    double energyKept = 0;
    for (std::size_t line = 0; line < lineCount; ++line) {
        const double seconds = toMilliseconds(lineLength(line), rate_).seconds();
        const double low = std::pow(1e-3, seconds / decaySeconds);
        const double highOverLow = std::pow(low, damping - 1);
        const double pole = std::min((1 - highOverLow) / (1 + highOverLow), 0.99);
        poles_[line] = static_cast<float>(pole);
        // The root makes the Hadamard matrix keep the lines' energy.
        gains_[line] = static_cast<float>(low * (1 - pole) / std::sqrt(double{lineCount}));
        energyKept += low * low / lineCount;
    }
    // Each side hears one line's worth of every pass, and the passes are a geometric series.
    inputGain_ = static_cast<float>(std::sqrt((1 - energyKept) / energyKept / 2));
}

void ReverbNetwork::process(std::array<const float*, 2> input, StepSides& output) {
    std::array<const float*, lineCount> oldest;
    std::array<float*, lineCount> newest;
    for (std::size_t line = 0; line < lineCount; ++line) {
        oldest[line] = rings_[line].past(lineLength(line));
        newest[line] = rings_[line].next();
    }
    vectorised([&] {
        // In one loop, the processor would wait on a longer chain of results.
        StepBlocks damped;
        readAndDamp(oldest, gains_, poles_, held_, damped);
        scatterAndWrite(damped, input, inputGain_, newest, output);
    });
    for (float& held : held_) {
        // Denormal numbers are slow, and rounding can hold one for ever.
        held = std::abs(held) > 1e-20F ? held : 0;
    }
    for (StepRing& ring : rings_) {
        ring.advance();
    }
}

} // namespace segue::mixing
