#pragma once

#include "base/time.hpp"
#include "score/events.hpp"

#include <span>

// Values that move over time, and the gains and filter settings that are made of them.
namespace segue {

/// The sequencer samples moving speeds, and the mixer every Control, at multiples of this.
inline constexpr Frames controlPeriod{256};

struct Move {
    enum class Glide {
        linear,
        /// The values are dB, and it is their gain that follows the shape.
        inGain,
        /// Covers 99.5% of the way in `length`, and goes on from there.
        onePole,
    };

    FramePos at;
    Frames length;
    double from = 0;
    double to = 0;
    CurveShape shape = CurveShape::linear;
    Glide glide = Glide::linear;
};

/// An LFO with its random settings drawn.
struct Oscillator {
    Lfo::Wave wave = Lfo::Wave::sine;
    FramePos start;
    double cyclesPerFrame = 0;
    double startPhaseCycles = 0;
    /// These three are from 0 to 1.
    double depth = 1;
    double pulseWidth = 0.5;
    double smoothing = 0;
    Frames attack;
    std::uint64_t seed = 0;
};

/// A game parameter, a state's offset, a duck, a modulator: one value as a function of time.
struct Signal {
    double initial = 0;
    /// By time. Each takes over from the one before, finished or not.
    std::vector<Move> moves;
    /// In place of the two above.
    std::optional<Oscillator> oscillator;
    /// The game parameter that it is, or 0. Where a Meter writes it, the mixer uses the Meter's.
    ShortId gameParameter = 0;

    double at(FramePos time) const;
    /// Whether at() is the same for every frame of the range.
    bool isSteady(FrameRange range) const;
};

/// A position in Timeline::signals.
using SignalIndex = std::size_t;
/// In place of a signal: the seconds that have elapsed at the voice's own Pace.
inline constexpr SignalIndex voiceSeconds = ~SignalIndex{0};

/// A number made of a constant and of signals.
struct Control {
    enum class Combine { sum, product, highest };
    struct Term {
        SignalIndex signal = 0;
        /// Maps the signal's value; null leaves it as it is.
        const Curve* curve = nullptr;
    };

    double constant = 0;
    std::vector<Term> terms;
    Combine combine = Combine::sum;

    /// `valueOf(SignalIndex)` gives each signal's value at the moment in question.
    template <typename ValueOf>
    double evaluate(const ValueOf& valueOf) const {
        double total = constant;
        for (const Term& term : terms) {
            const double input = valueOf(term.signal);
            total = combined(total, term.curve != nullptr ? term.curve->at(input) : input);
        }
        return total;
    }

    double combined(double a, double b) const {
        if (combine == Combine::sum) {
            return a + b;
        }
        return combine == Combine::product ? a * b : std::max(a, b);
    }
};

/// A linear gain that is `from` before its range and `to` from its end on.
struct Fade {
    FrameRange range;
    double from = 0;
    double to = 1;
    CurveShape shape = CurveShape::linear;

    double gainAt(FramePos at) const;
};

/// Of all of them together.
double fadedGain(std::span<const Fade> fades, FramePos at);

} // namespace segue
