#pragma once

#include "mixer/effects/processor.hpp"

#include <memory>

namespace segue::mixing {

/// Whether it can ever do anything.
bool isInUse(const EffectUse& use);

/// The effects of one strip, in order, each with its bypass.
class EffectChain {
public:
    EffectChain(std::span<const EffectUse> effects, Foresight known);

    const Timing& timing() const { return timing_; }

    /// The samples come out as those of the step that lies the chain's latency earlier, and
    /// `step` is moved there.
    void process(Step& step);

private:
    struct Slot {
        std::unique_ptr<Processor> processor;
        Control bypass;
        Frames latency;
        /// The input on its way through the latency, which a bypass keeps.
        std::vector<StepSamples> delayed;
        std::size_t oldest = 0;
    };

    static void runUnlessBypassed(Slot& slot, const Step& step);

    std::vector<Slot> slots_;
    Timing timing_;
};

} // namespace segue::mixing
