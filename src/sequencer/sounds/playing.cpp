#include "sequencer/sounds/playing.hpp"

#include <utility>

namespace segue {

ContainerCursor& SoundWorld::cursorOf(const Node& container) {
    return cursors.try_emplace(container.identity.id, *container.as<RandomSequence>())
        .first->second;
}

ShortId SoundWorld::nextItem(const Node& container, ContainerCursor& cursor) const {
    const auto& items = container.as<RandomSequence>()->playlist;
    const ShortId id = container.identity.id;
    if (const auto steered = mix.stage.steeredPick(id, items.size())) {
        cursor.countSteered();
        return items[*steered].node;
    }
    return items[cursor.next(mix.stage.stream(id, Draw::pick))].node;
}

/// A guess: a node's filters see the note after its own transposition and its ancestors'.
std::optional<Note> passNote(MixState& mix, const Node& node, Note note) {
    const auto moved =
        nearestFrames(mix.controls.read(node, Property::midiTransposition, note).value_or(0)).count;
    const MidiResponse& midi = node.midi;
    note.key =
        static_cast<int>(std::clamp<std::int64_t>(moved + note.key + midi.transposition, 0, 127));
    note.velocity = static_cast<int>(
        std::clamp<std::int64_t>(std::int64_t{note.velocity} + midi.velocityOffset, 1, 127));
    const bool passes = note.key >= midi.minKey && note.key <= midi.maxKey &&
                        note.velocity >= midi.minVelocity && note.velocity <= midi.maxVelocity &&
                        (midi.channels >> (note.channel & 15) & 1U) != 0;
    return passes ? std::optional(note) : std::nullopt;
}

std::unique_ptr<Playing> Playing::start(SoundWorld& world, const Node& node, Parent& parent,
                                        Cueing cueing, Frames extraDelay) {
    if (cueing.note) {
        cueing.note = passNote(world.mix, node, *cueing.note);
        if (!cueing.note ||
            (node.as<Sound>() && node.midiEvents.value.playOnNoteOff != cueing.isNoteOff)) {
            return nullptr;
        }
    }
    auto playing = (node.as<Sound>() ? makeSoundPlaying : makeContainerPlaying)(world, node, parent,
                                                                                std::move(cueing));
    MixState& mix = world.mix;
    const double seconds = mix.controls.read(node, Property::initialDelay).value_or(0);
    playing->delay_ = std::max(mix.stage.frames(fromSeconds(seconds)) + extraDelay, Frames{});
    playing->wait(playing->delay_, [self = playing.get()] {
        self->begun_ = true;
        self->begin();
    });
    return playing;
}

Playing::Playing(SoundWorld& world, const Node& node, Parent& parent, Cueing cueing)
    : world_(world), stage_(world.mix.stage), node_(node), parent_(parent),
      cueing_(std::move(cueing)), timer_(stage_.agenda), ending_(stage_.agenda) {
    world_.playingCount.enter(node.identity, stage_.now);
}

void Playing::wait(Frames length, std::function<void()> task) {
    task_ = std::move(task);
    due_ = (isPaused() ? pausedAt_ : stage_.now) + length;
    arm();
}

void Playing::stopWaiting() {
    task_ = nullptr;
    timer_.cancel();
}

void Playing::arm() {
    timer_.set(isPaused() || !task_ ? never : due_, [this] { std::exchange(task_, nullptr)(); });
}

void Playing::end(Handover handover) {
    stopWaiting();
    ending_.set(stage_.now, [this, handover] { parent_.childEnded(*this, handover); });
}

void Playing::offer(const Command& command) {
    if (command.reaches(stage_.score, node_) &&
        (command.action.target != 0 || command.action.exceptions.empty() || children_.empty())) {
        obey(command);
        return;
    }
    for (const auto& child : children_) {
        child->offer(command);
    }
}

void Playing::obey(const Command& command) {
    const bool wasPaused = std::exchange(pauses_, command.pausesAfter(pauses_)) > 0;
    if (command.action.type == Action::Type::stop) {
        cueing_.fading.add(Fading::out(stage_.now, isPaused() ? Frames{} : command.fade,
                                       command.action.heardShape()));
        if (!begun_) {
            end();
        }
    } else if (isPaused() && !wasPaused) {
        pausedAt_ = stage_.now;
        arm();
    } else if (wasPaused && !isPaused()) {
        due_ += stage_.now - pausedAt_;
        arm();
    }
    for (const auto& child : children_) {
        child->obey(command);
    }
}

void Playing::followGroup(GroupRef group) {
    for (const auto& child : children_) {
        child->followGroup(group);
    }
}

void Playing::noteOff() {
    for (const auto& child : children_) {
        child->noteOff();
    }
}

} // namespace segue
