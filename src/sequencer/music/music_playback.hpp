#pragma once

#include "sequencer/music/transition.hpp"

#include <set>

namespace segue {

/// All that follows from one Play of a segment, a playlist or a music switch container.
class MusicPlayback {
public:
    MusicPlayback(MusicContext& context, const Node& root, Fading fading);

    const Node& root() const { return root_; }
    /// It will never sound again.
    bool isOver() const { return over_; }

    void followGroup(GroupRef group);
    void trigger(ShortId trigger);
    void obey(const Command& command);

    /// In output time: the earliest sync point that the playing objects set for a change of this
    /// state group. Nothing if none of them listens to it.
    std::optional<FramePos> stateSyncPoint(ShortId group);

private:
    /// A segment and the time for which it will be the active one.
    struct Turn {
        MusicRun* run = nullptr;
        const Slot* slot = nullptr;
        FrameRange active;
    };

    void reroute();
    bool takeBackPendingTransition(std::size_t level);
    void makeTransition(const Node& container, std::size_t level, SwitchPath path,
                        SegmentQueue destination, Frames sought = {});
    MusicRun& addRun(std::list<MusicRun>& list, SegmentQueue queue, const Entrance& entrance,
                     SegmentPlay::Role role);
    void seek(const Command& command);
    void countPause(const Command& command);

    /// The active segment and those after it, up to `count`.
    std::vector<Turn> comingTurns(std::size_t count);
    /// From `earliest` on.
    std::optional<FramePos> syncPointIn(const Turn& turn, SyncPoint kind, ShortId cueFilter,
                                        FramePos earliest) const;

    void refresh();
    void wakeWhenDue();
    void step();
    void announce(MusicRun& run, MusicRun* before);
    void enterSlots(MusicRun& run);
    void followSpeedOf(const Node& segment);
    void applySpeed();
    void finish();
    template <typename Visit>
    void forEachPlayer(const Visit& visit);

    MusicContext& context_;
    Stage& stage_;
    const Node& root_;
    MusicTime time_;
    MusicHistory history_;

    /// By time. The last is where the music is heading.
    std::list<MusicRun> runs_;
    std::list<MusicRun> stingers_;
    /// By trigger.
    std::map<ShortId, FramePos> stingersBlockedUntil_;

    /// The last to have begun.
    const MusicRun* activeRun_ = nullptr;
    /// In the timeline.
    std::size_t activePlay_ = noIndex;
    std::set<ShortId> segmentsPlayed_;
    std::optional<SignalBoard::Watch> speed_;
    int pauses_ = 0;
    /// Past the fade of a Pause.
    bool paused_ = false;
    bool over_ = false;
    Alarm wake_;
    Alarm pause_;
};

template <typename Visit>
void MusicPlayback::forEachPlayer(const Visit& visit) {
    for (auto* list : {&runs_, &stingers_}) {
        for (MusicRun& run : *list) {
            for (Slot& slot : run.slots()) {
                if (slot.player) {
                    visit(*slot.player);
                }
            }
        }
    }
}

} // namespace segue
