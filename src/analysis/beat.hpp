#pragma once

// Where the beat of a recording lies. Each function gives nothing where the audio leaves it in
// doubt, as it does for a pad, a free tempo or speech.

#include "analysis/features.hpp"

#include <optional>
#include <span>

namespace segue {

/// A steady tempo that most onsets keep to.
struct Pulse {
    /// The shortest note value that they keep to, such as a sixteenth.
    Milliseconds step;
    /// The whole number of steps that is likeliest to be counted. It is one step if none stands
    /// out.
    Milliseconds beat;
    /// Of any one beat.
    Milliseconds phase;
    /// From 0 to 1, which is every onset exactly on a step.
    double clarity = 0;

    /// The beat doubled or halved until it lies between 83 and 166 a minute.
    double tempo() const;
    /// Whether the onsets would also keep to a grid of that beat, for as long as `length`. Soft
    /// attacks leave the step uncertain by up to 50 ms over a whole piece, so it allows for 80.
    bool suits(Milliseconds otherBeat, Milliseconds length) const;
};

std::optional<Pulse> pulseOf(std::span<const Onset> onsets);

/// How onsets lie against a grid whose beat is known.
struct GridFit {
    /// By how much they are late. Negative is early.
    Milliseconds lateness;
    /// The share of their strength that falls on the grid once that is taken off, and as they are.
    double share = 0;
    double shareAsItIs = 0;
};

/// The grid has a beat at time 0, and its sixteenths and triplets.
std::optional<GridFit> fitToGrid(std::span<const Onset> onsets, Milliseconds beat);

/// Which beat of the bar the harmony changes on, counted from 0 at the beat that lies on `from`.
std::optional<int> downbeatOf(const AudioFeatures& features, Milliseconds from, Milliseconds to,
                              Milliseconds beat, int beatsPerBar);

} // namespace segue
