#pragma once

#include "sequencer/music/segment_player.hpp"
#include "sequencer/music/segment_queue.hpp"
#include "sequencer/music/switch_path.hpp"

#include <deque>

namespace segue {

/// A segment with its place in time.
struct Slot {
    const Node* segment = nullptr;
    ShortId item = 0;
    SegmentPlay::Role role = SegmentPlay::Role::music;
    /// Where its time 0 falls.
    FramePos origin;
    FrameRange cues;
    /// From the playlist's rules on each side of it.
    Gate in;
    Gate out;
    /// The playlist's rule that led to it.
    std::size_t rule = noIndex;
    bool entered = false;
    std::unique_ptr<SegmentPlayer> player;
};

/// How a run is entered.
struct Entrance {
    FramePos at;
    /// How far past its entry cue the first segment is then.
    Frames skipped;
    bool playPreEntry = true;
    MusicFade fade;
};

/// How a run is left.
struct Departure {
    FramePos at;
    /// Null if it had run out by then.
    const Slot* slot = nullptr;
    bool playPostExit = true;
    MusicFade fade;
};

/// The join by which a run is reached.
struct Arrival {
    Join::Kind kind = Join::Kind::transition;
    /// Null for the silence before a Play.
    const Node* container = nullptr;
    std::size_t rule = noIndex;
    /// Of `container` in the path.
    std::size_t level = 0;
    /// In output time.
    FramePos requested;
    /// For its marker; empty for none.
    std::string detail;
    /// It follows a transition segment, and stands or falls with it.
    bool afterBridge = false;
    /// Until then nothing of it is audible.
    FramePos firstEffect;
    bool announced = false;
};

/// A stretch of music between two transitions: a playlist, a segment, a stinger or silence.
/// It schedules its segments a little ahead, and gives each its gate.
class MusicRun {
public:
    MusicRun(MusicContext& context, const MusicTime& time, SegmentQueue queue,
             const Entrance& entrance, SegmentPlay::Role role);

    SwitchPath path;
    Arrival arrival;

    FramePos begin() const { return begin_; }
    /// Where its first sound starts, or begin() if that is earlier.
    FramePos firstSound() const;
    std::deque<Slot>& slots() { return slots_; }
    const Node* playlist() const { return queue_.playlist(); }
    /// Schedules further if it has to. Null past the end.
    Slot* slotAt(std::size_t index);
    /// Where it runs out; `never` until that is known.
    FramePos end() const;

    const std::optional<Departure>& departure() const { return departure_; }
    /// Returns where the departure first changes the sound.
    FramePos depart(const Departure& departure);
    void stay();

    FrameRange activeRange(const Slot& slot) const;
    bool isReached(const Slot& slot) const;

    /// Schedules, starts and steps the segments that are due. It enters none: see MusicPlayback.
    void prepare();
    void step();
    void refresh();
    FramePos nextDue() const;
    /// Nothing of it sounds any more, nor will.
    bool isOver() const { return slots_.empty() && !wantsMore(); }

private:
    void appendNext();
    Slot& append(const Node& segment, ShortId item, SegmentPlay::Role role, FramePos entry);
    bool wantsMore() const;
    FramePos scheduleDue() const;
    FramePos startDue(const Slot& slot) const;
    Gate gateOf(const Slot& slot) const;
    bool comesAfterDeparture(const Slot& slot) const;

    MusicContext& context_;
    const MusicTime& time_;
    SegmentQueue queue_;
    FramePos begin_;
    Gate entrance_;
    /// How long before its entry cue a segment, or the fade into it, can matter.
    Frames horizon_;

    std::deque<Slot> slots_;
    /// Of the last slot that was scheduled.
    FramePos scheduledUntil_;
    bool exhausted_ = false;
    int emptyInARow_ = 0;
    /// In output time.
    FramePos lastStep_ = always;

    std::optional<Departure> departure_;
    Gate closing_;
    /// The departure takes the place of the playlist's rule after the departing slot.
    bool replacesOwnRule_ = false;
    /// The fade-out outlasts the segment, so the playlist goes on under it.
    bool runsOn_ = false;
};

/// Wwise schedules no further ahead than this.
inline constexpr std::size_t mostSegmentsAhead = 64;

} // namespace segue
