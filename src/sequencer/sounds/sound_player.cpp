#include "sequencer/sounds/sound_player.hpp"

namespace segue {

void SoundPlayer::play(const Node& node, Fading fading) {
    start(node, {std::move(fading)});
}

std::uint64_t SoundPlayer::start(const Node& node, Cueing cueing) {
    MixState& mix = world_.mix;
    const std::uint64_t number = started_++;
    cueing.changesBefore = mix.syncs.changes();
    std::vector<const Node*> ancestors;
    for (const Node* at = mix.stage.score.node(node.parent); at != nullptr;
         at = mix.stage.score.node(at->parent)) {
        ancestors.insert(ancestors.begin(), at);
    }
    double delaySeconds = 0;
    for (const Node* ancestor : ancestors) {
        delaySeconds += mix.controls.read(*ancestor, Property::initialDelay).value_or(0);
        if (cueing.note) {
            cueing.note = passNote(mix, *ancestor, *cueing.note);
            if (!cueing.note) {
                return number;
            }
        }
    }
    if (auto playing = Playing::start(world_, node, *this, std::move(cueing),
                                      mix.stage.frames(fromSeconds(delaySeconds)))) {
        numbers_[playing.get()] = number;
        playing_[number] = std::move(playing);
    }
    return number;
}

SoundPlayer::NoteId SoundPlayer::noteOn(const Node& track, Note note, std::size_t play) {
    Stage& stage = world_.mix.stage;
    const Node* target = stage.score.node(track.midiTarget.value);
    if (target == nullptr) {
        stage.diagnostics.add({.severity = Severity::warning,
                               .kind = DiagnosticKind::missingObject,
                               .message = "its MIDI clips have no MIDI target, and play as nothing",
                               .file = track.identity.file,
                               .object = track.identity.label(),
                               .cure = "set one on its MIDI tab, or load the bank that holds it"});
        return started_++;
    }
    const Cueing cueing{.note = note, .play = play};
    const NoteId id = start(*target, cueing);
    if (playsOnNoteOff(*target)) {
        notes_[id] = {target, cueing};
    }
    return id;
}

void SoundPlayer::noteOff(NoteId id) {
    if (const auto playing = playing_.find(id); playing != playing_.end()) {
        playing->second->noteOff();
    }
    if (auto note = notes_.extract(id)) {
        note.mapped().cueing.isNoteOff = true;
        start(*note.mapped().target, std::move(note.mapped().cueing));
    }
}

bool SoundPlayer::playsOnNoteOff(const Node& node) {
    const auto [entry, isNew] =
        playsOnNoteOff_.try_emplace(node.identity.id, node.midiEvents.value.playOnNoteOff);
    if (isNew && !entry->second) {
        entry->second = std::ranges::any_of(node.children, [this](ShortId child) {
            return playsOnNoteOff(*world_.mix.stage.score.node(child));
        });
    }
    return entry->second;
}

void SoundPlayer::childEnded(Playing& child, Handover /*handover*/) {
    playing_.erase(numbers_.extract(&child).mapped());
}

void SoundPlayer::offer(const Command& command) {
    for (const auto& [number, playing] : playing_) {
        playing->offer(command);
    }
}

void SoundPlayer::followGroup(GroupRef group) {
    for (const auto& [number, playing] : playing_) {
        playing->followGroup(group);
    }
}

} // namespace segue
