#pragma once

#include "mixer/effects/step_ring.hpp"

namespace segue::mixing {

/// One step of the left side and one of the right.
using StepSides = std::array<std::array<float, stepFrames>, 2>;

/// The late part of a reverb: delay lines that feed each other. Undamped, it gives out as much
/// energy as it takes in.
class ReverbNetwork {
public:
    static constexpr std::size_t lineCount = 8;

    explicit ReverbNetwork(SampleRate rate);

    Frames lineLength(std::size_t line) const { return rings_[line].length(); }
    Frames longestLine() const { return rings_.back().length(); }

    /// Makes it silent. Needed before its first use.
    void clear();
    /// `damping` is how many times faster the highest frequencies decay.
    void tune(double decaySeconds, double damping);
    /// `input` points at one step of each side.
    void process(std::array<const float*, 2> input, StepSides& output);

private:
    SampleRate rate_;
    std::array<StepRing, lineCount> rings_;
    std::pair<double, double> tuning_;
    /// Each line ends in a one-pole low-pass, which `held_` is the last output of.
    std::array<float, lineCount> gains_{};
    std::array<float, lineCount> poles_{};
    std::array<float, lineCount> held_{};
    float inputGain_ = 0;
};

} // namespace segue::mixing
