#pragma once

#include "mixer/strip_processor.hpp"
#include "mixer/voice_stage.hpp"

namespace segue::mixing {

/// The second stage: filters, effects, Meters and the busses that have any. It runs in time order
/// and in whole steps of the control grid, so no bit depends on how the time is cut up.
class EffectStage {
public:
    EffectStage(const MixPlan& plan, MeterBoard& meters) : plan_(plan), meters_(meters) {}

    /// Puts all state at rest, so that the next range may lie anywhere.
    void reset();
    /// Completes the output of a first stage, whose range follows on from the last one's.
    void run(VoiceStage& voices);

private:
    struct BusFeed {
        StripProcessor* bus;
        GainPath path;
    };

    void prepare(const VoiceStage& voices);
    void runVoice(const VoiceStage::Player& player, FrameRange block);
    void runBus(std::size_t bus, VoiceStage& voices, FrameRange block);
    /// Adds all that the first stage has left.
    void gather(std::size_t bus, VoiceStage& voices, StereoView sum);
    ControlReader busControls() const { return {&plan_.timeline(), plan_.heardMeters()}; }

    const MixPlan& plan_;
    MeterBoard& meters_;
    std::map<std::size_t, StripProcessor> voices_;
    std::map<std::size_t, StripProcessor> busses_;
    /// By destination.
    std::map<std::size_t, std::vector<BusFeed>> busFeeds_;
};

} // namespace segue::mixing
