#pragma once

#include "mixer/mix_plan.hpp"
#include "mixer/resampled_sum.hpp"
#include "mixer/source/recent_reads.hpp"

#include <deque>

namespace segue::mixing {

/// The first stage: all that can be done for a range of the output with no state, and so on any
/// thread and in any order. Each thread has its own.
///
/// Voices are always summed in one order: what is resampled together, then the voices that never
/// hold state, then the rest. This stage sums them up to the first that needs state, and reads the
/// others ahead; where that line falls changes no bit.
class VoiceStage {
public:
    struct Player {
        std::size_t position = 0;
        VoiceSource source;
        ControlReader controls;
        std::vector<GainPath> paths;
        /// It has effects, or a filter that is in use.
        bool needsState = false;
        /// Its source's samples, if they have been read ahead.
        StereoView fetched;
        /// Where its inlet's ResampledSum plays it, by time.
        std::vector<FrameRange> pooled;
    };

    struct Feed {
        const Player* player = nullptr;
        const GainPath* path = nullptr;
    };

    /// The input of a summing bus or of the output, for the range plus that bus's lead.
    struct Inlet {
        StereoView sum;
        ResampledSum resampled;
        /// What is still to be added.
        std::vector<Feed> deferred;
    };

    /// `worker` is its number among the `workers` that run at once.
    VoiceStage(const MixPlan& plan, MediaStore& media, std::size_t worker, std::size_t workers)
        : plan_(plan), media_(media), worker_(worker), workers_(workers) {}

    void run(FrameRange range);

    const std::deque<Player>& players() const { return players_; }
    /// Null for a bus that no voice feeds directly.
    const Inlet* inlet(std::size_t bus) const;
    StereoView output() const { return inlets_.at(noIndex).sum; }

    static void read(const Player& player, StereoView into);
    /// For a player that needs no state.
    void mix(const Feed& feed, StereoView to);

private:
    /// All that decides the output of a range, wherever in time it lies.
    struct Blend {
        Frames length;
        std::vector<std::pair<VoiceSource::Excerpt, StereoGain>> parts;
        std::vector<std::size_t> resampledOrder;
        bool operator==(const Blend&) const = default;
    };
    /// Nothing where a gain moves, a voice loops, or anything holds state.
    std::optional<Blend> steadyBlend() const;

    bool needsState(const Player& player) const;
    Inlet& openInlet(std::size_t bus);
    void addPlayer(std::size_t position);
    void fetch();
    void sum(Inlet& inlet);
    void mixUnpooled(const Feed& feed, StereoView to);

    const MixPlan& plan_;
    MediaStore& media_;
    std::size_t worker_;
    std::size_t workers_;
    FrameRange range_;
    std::deque<Player> players_;
    std::map<std::size_t, Inlet> inlets_;
    std::vector<StereoBuffer> sums_;
    /// Of the last range. The next is often another pass through the same clips.
    std::optional<Blend> summed_;
    RecentReads reads_;
    StereoBuffer scratch_;
};

} // namespace segue::mixing
