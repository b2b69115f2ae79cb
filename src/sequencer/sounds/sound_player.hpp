#pragma once

#include "sequencer/sounds/playing.hpp"

namespace segue {

/// Plays the actor-mixer hierarchy: for Play actions, and for the notes of MIDI tracks.
class SoundPlayer final : private Playing::Parent {
public:
    using NoteId = std::uint64_t;

    explicit SoundPlayer(MixState& mix) : world_{mix} {}

    void play(const Node& node, Fading fading);
    /// Sends the note to the track's MIDI target. A guess: the track's own volume, bus and fades
    /// have no effect on it.
    NoteId noteOn(const Node& track, Note note, std::size_t play);
    void noteOff(NoteId id);

    void offer(const Command& command);
    void followGroup(GroupRef group);
    void resetPlaylist(ShortId container) { world_.cursors.erase(container); }

private:
    struct SoundingNote {
        const Node* target = nullptr;
        Cueing cueing;
    };

    void childEnded(Playing& child, Handover handover) override;
    std::uint64_t start(const Node& node, Cueing cueing);
    bool playsOnNoteOff(const Node& node);

    SoundWorld world_;
    /// In the order of their starts, which also gives notes their ids.
    std::map<std::uint64_t, std::unique_ptr<Playing>> playing_;
    std::map<const Playing*, std::uint64_t> numbers_;
    std::uint64_t started_ = 0;
    std::map<NoteId, SoundingNote> notes_;
    std::map<ShortId, bool> playsOnNoteOff_;
};

} // namespace segue
