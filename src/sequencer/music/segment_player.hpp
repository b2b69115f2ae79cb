#pragma once

#include "sequencer/music/lane.hpp"

#include <list>

namespace segue {

/// One segment from when it begins to sound: chooses its sub-tracks, follows its switch tracks,
/// marks its custom cues, and keeps its SegmentPlay up to date.
class SegmentPlayer {
public:
    /// `play` gives the segment, item and role.
    SegmentPlayer(MusicContext& context, const MusicTime& time, SegmentPlay play, FramePos origin);

    /// Its position in the timeline.
    std::size_t play() const { return play_; }

    /// Also to be called when the pace changes. `active` runs from sync point to sync point.
    void update(Gate gate, FrameRange active);
    void followGroup(GroupRef group);

    FramePos nextDue() const;
    void step();
    /// After this it has nothing left to do.
    FramePos end() const;

    std::vector<std::size_t> voices() const;
    void releaseAllNotes();

private:
    using LanesBySubTrack = std::map<std::size_t, Lane*>;

    struct TrackChange {
        const Node* track = nullptr;
        FramePos at;
        /// Until then it can be taken back.
        FramePos firstEffect;
        /// In output time.
        FramePos requested;
        LanesBySubTrack previous;
    };

    std::vector<std::size_t> chooseSubTracks(const Node& track);
    Lane& addLane(const Node& track, std::size_t subTrack);
    void changeSubTracks(const Node& track);
    FramePos takeBackPendingChange(const Node& track);

    MusicContext& context_;
    const MusicTime& time_;
    const Node& segment_;
    FramePos origin_;
    std::size_t play_;
    Gate gate_;
    FrameRange active_;

    std::list<Lane> lanes_;
    /// By track: its sub-tracks that play, or will once pending changes are through.
    std::map<ShortId, LanesBySubTrack> chosen_;
    std::vector<TrackChange> changes_;
    /// Latest first.
    std::vector<std::pair<FramePos, const Cue*>> cues_;
};

} // namespace segue
