#pragma once

#include "mixer/effects/processor.hpp"
#include "mixer/gain_path.hpp"
#include "mixer/mixer.hpp"
#include "mixer/voice_index.hpp"

namespace segue::mixing {

/// What follows from a Timeline's shape: where audio is summed, how far ahead of the output each
/// such place runs, and which voices a range has. Any thread may use it between updates.
///
/// A limiter's latency is hidden by running all that feeds it early. A bus feeds only those before
/// it, so nothing that joins the timeline later changes how early another runs.
class MixPlan {
public:
    MixPlan(const Timeline& timeline, MixOptions options, MeterBoard& meters);
    MixPlan(const MixPlan&) = delete;
    MixPlan& operator=(const MixPlan&) = delete;

    /// Takes in what the timeline has gained.
    void update();
    /// Needed before voicesOf(), with the end of all that is about to be rendered.
    void settleBefore(FramePos end);

    const Timeline& timeline() const { return timeline_; }
    bool keepsResampled() const { return options_.keepsResampled; }
    /// Whether any voice or bus may have to be run in time order.
    bool holdsState() const { return holdsState_; }
    /// Null unless something listens to a Meter.
    const MeterBoard* heardMeters() const { return hearsMeters_ ? &meters_ : nullptr; }
    /// Over all paths from a voice to the output.
    const Timing& longestPath() const { return longest_; }
    /// Where rendering must start for all state to be right at `at`. On the grid.
    FramePos warmUpFor(FramePos at) const;

    /// The busses that sum their input themselves, in ascending order. GainPaths end at one of
    /// these or at the output.
    const std::vector<std::size_t>& summingBusses() const { return summing_; }
    std::span<const EffectUse> effectsOf(const BusStrip& bus) const;
    /// How far ahead of the output the input of a bus runs; none for noIndex.
    Frames leadOf(std::size_t bus) const { return pathFrom(bus).latency; }
    Frames leadOfVoice(std::size_t voice) const { return voices_[voice].lead; }
    /// Whether it has an effect, or a filter that may ever be in use.
    bool voiceMayHoldState(std::size_t voice) const { return voices_[voice].mayHoldState; }
    /// The sends, then the dry path.
    std::vector<GainPath> pathsFrom(const Strip& strip) const;

    /// Those that are needed to render `range`, in ascending order.
    std::vector<std::size_t> voicesOf(FrameRange range) const;
    /// Whole steps, with the ring of its resampler, filters and effects.
    FrameRange reachOf(std::size_t voice) const;

private:
    struct BusPlan {
        bool sums = false;
        /// From its input to the output.
        Timing path;
        FramePos firstUse = never;
    };
    struct VoicePlan {
        Frames lead;
        Frames ringOut;
        bool mayHoldState = false;
    };

    Timing pathFrom(std::size_t bus) const { return bus == noIndex ? Timing{} : busses_[bus].path; }
    Timing pathAfter(const Strip& strip) const;
    void addBus(const BusStrip& bus);
    void addVoice(std::size_t position);
    Timing timingOf(const Voice& voice, FramePos horizon) const;
    void planVoice(std::size_t position);
    void noteUse(const Strip& strip, std::span<const EffectUse> effects, FramePos since);

    const Timeline& timeline_;
    MixOptions options_;
    MeterBoard& meters_;
    VoiceIndex index_;
    std::vector<BusPlan> busses_;
    std::vector<VoicePlan> voices_;
    /// Voices whose ring a move that is still to come may lengthen.
    std::vector<std::size_t> mayRingLonger_;
    std::vector<std::size_t> summing_;
    std::size_t signalsSeen_ = 0;
    std::set<ShortId> parametersHeard_;
    std::set<ShortId> parametersMetered_;
    bool hearsMeters_ = false;
    bool holdsState_ = false;
    Timing longest_;
    /// No filter or effect hears anything before this.
    FramePos firstRemembered_ = never;
};

} // namespace segue::mixing
