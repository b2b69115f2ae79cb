#pragma once

#include "sequencer/mix/mix_state.hpp"
#include "sequencer/sounds/container_cursor.hpp"
#include "sequencer/sounds/playing_count.hpp"

#include <list>

namespace segue {

/// What the sounds of one render share.
struct SoundWorld {
    MixState& mix;
    /// By container. There is one game object, so global and per-object memory are the same.
    std::map<ShortId, ContainerCursor> cursors;
    PlayingCount playingCount;

    ContainerCursor& cursorOf(const Node& container);
    /// The container's next item, by that cursor unless it is steered.
    ShortId nextItem(const Node& container, ContainerCursor& cursor) const;
};

/// What a node hands down to the children that it starts.
struct Cueing {
    Fading fading;
    std::optional<Note> note;
    bool isNoteOff = false;
    /// For a MIDI note: its segment, in the timeline.
    std::size_t play = noIndex;
    /// GameSyncs::changes() at the Play.
    std::size_t changesBefore = 0;
};

/// The end of one sound, offered to the next so that it can go on from the very next sample.
struct Handover {
    std::size_t voice = noIndex;
    /// Where the sound ends in its stream, if it ran to its end at one speed.
    std::optional<Frames> streamEnd;
};

/// One playing of a sound or a container, in the tree that one Play makes.
/// It ends only from the agenda, so a walk through the tree never has it change underfoot.
class Playing {
public:
    /// Told by the playings that it started.
    class Parent {
    public:
        virtual ~Parent() = default;
        /// The child may be destroyed from here.
        virtual void childEnded(Playing& child, Handover handover) = 0;
        /// How long before its end a sound should call handOver. Nothing for not at all.
        virtual std::optional<Frames> crossfadeWanted() { return std::nullopt; }
        /// Returns the shape with which the sound should fade out, or nothing if none follows.
        virtual std::optional<CurveShape> handOver(Frames /*overlap*/, std::size_t /*voice*/) {
            return std::nullopt;
        }
        /// A sound below it has started. Returns the sound that it continues, if any.
        virtual Handover soundStarting(std::size_t /*voice*/) { return {}; }
    };

    /// Null if the node does not answer that note. It begins after the node's initial delay plus
    /// `extraDelay`.
    static std::unique_ptr<Playing> start(SoundWorld& world, const Node& node, Parent& parent,
                                          Cueing cueing, Frames extraDelay = {});

    virtual ~Playing() { world_.playingCount.leave(); }
    Playing(const Playing&) = delete;
    Playing& operator=(const Playing&) = delete;

    const Node& node() const { return node_; }
    Frames delay() const { return delay_; }

    /// Passes it down to the first nodes that it reaches, which pass it to all below them.
    void offer(const Command& command);
    virtual void obey(const Command& command);
    virtual void followGroup(GroupRef group);
    virtual void noteOff();

protected:
    Playing(SoundWorld& world, const Node& node, Parent& parent, Cueing cueing);

    /// Called once, after its delay.
    virtual void begin() = 0;
    /// Runs `task` after that much unpaused time, in place of any that is waiting.
    void wait(Frames length, std::function<void()> task);
    void stopWaiting();
    bool isWaiting() const { return static_cast<bool>(task_); }
    /// Tells the parent, from the agenda.
    void end(Handover handover = {});
    bool hasBegun() const { return begun_; }
    bool isPaused() const { return pauses_ > 0; }

    SoundWorld& world_;
    Stage& stage_;
    const Node& node_;
    Parent& parent_;
    Cueing cueing_;
    std::list<std::unique_ptr<Playing>> children_;

private:
    void arm();

    Frames delay_;
    bool begun_ = false;
    int pauses_ = 0;
    /// While paused, `due_` is counted from `pausedAt_`.
    FramePos due_;
    FramePos pausedAt_;
    std::function<void()> task_;
    Alarm timer_;
    Alarm ending_;
};

/// In their own files.
std::unique_ptr<Playing> makeSoundPlaying(SoundWorld& world, const Node& node,
                                          Playing::Parent& parent, Cueing cueing);
std::unique_ptr<Playing> makeContainerPlaying(SoundWorld& world, const Node& node,
                                              Playing::Parent& parent, Cueing cueing);

/// Applies one node's transposition and velocity offset. Nothing if its filters stop the note.
std::optional<Note> passNote(MixState& mix, const Node& node, Note note);

} // namespace segue
