#pragma once

#include "sequencer/music/gate.hpp"
#include "sequencer/sounds/sound_player.hpp"

namespace segue {

/// What music needs from the rest of the sequencer.
struct MusicContext {
    MixState& mix;
    SoundPlayer& sounds;
    std::function<void(ShortId event)> postEvent;
    /// The next sub-track of each sequence track. A guess: it outlives a Play.
    std::map<ShortId, std::size_t> nextSubTrack;
    /// How often each playlist has been started, which keys its random choices.
    std::map<ShortId, std::uint32_t> playlistStarts;
};

/// One sub-track during one playing of its segment: starts its clips, notes and event cues.
class Lane {
public:
    /// `origin` is where the segment's time 0 falls, and `play` its position in the timeline.
    Lane(MusicContext& context, const MusicTime& time, const Node& track, std::size_t subTrack,
         FramePos origin, std::size_t play);

    const Node& track() const { return *track_; }

    /// Set by a switch track's changes.
    Gate in;
    Gate out;

    /// `segment` is the gate of the whole segment, here and below.
    FramePos nextDue(const Gate& segment) const;
    void step(const Gate& segment);
    /// Brings its voices up to date with the gates and the pace.
    void refresh(const Gate& segment);
    void releaseAllNotes();

    /// Where its last clip, note or cue ends.
    FramePos end() const { return end_; }
    const std::vector<std::size_t>& voices() const { return voices_; }

private:
    struct Moment {
        FrameRange range;
        /// One of these three.
        const Clip* clip = nullptr;
        const MidiNote* note = nullptr;
        ShortId event = 0;
        /// For a note.
        const MidiInfo* midi = nullptr;
    };
    struct HeldNote {
        FramePos end;
        SoundPlayer::NoteId id;
    };

    FramePos at(Milliseconds segmentTime) const;
    FrameRange openRange(const Gate& segment) const;
    void addNotes(const Clip& clip);
    void startClip(const Clip& clip, const Gate& segment);
    Gate gateOf(const Clip& clip, const Gate& segment) const;

    MusicContext* context_;
    const MusicTime* time_;
    const Node* track_;
    std::size_t subTrack_;
    FramePos origin_;
    std::size_t play_;

    std::vector<Moment> moments_;
    std::size_t nextMoment_ = 0;
    FramePos end_ = always;
    std::vector<std::size_t> voices_;
    std::vector<HeldNote> held_;
};

} // namespace segue
