#include "sequencer/performer.hpp"

#include "base/limits.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {

Performer::Performer(Stage& stage)
    : stage_(stage), mix_(stage, [this](GroupRef group) { followGroup(group); }),
      // From the agenda, since the event may stop or reroute the music whose cue posts it.
      context_{mix_, sounds_, [this](ShortId event) {
                   stage_.agenda.add(stage_.now,
                                     [this, event] { perform(postEventAction(event)); });
               }} {}

void Performer::countAction(const Identity& origin) {
    actionsOnFrame_ =
        std::exchange(countedFrame_, stage_.now) == stage_.now ? actionsOnFrame_ + 1 : 1;
    if (actionsOnFrame_ > limits::stepsAtOnce || stage_.agenda.size() > limits::stepsAtOnce) {
        refuseAtLimit(
            fmt::format("more than {} actions are due or waiting at once", limits::stepsAtOnce),
            origin, "look for events that post each other");
    }
}

/// A guess: undelayed actions run in list order, before any audio of their frame.
void Performer::perform(const Action& action, Origin origin) {
    countAction(*origin.event);
    if (action.probability < 100 &&
        stage_.stream(action.id, Draw::probability).unit() * 100 >= action.probability) {
        return;
    }
    const Frames delay = stage_.frames(stage_.draw(action.delay, action.id, Draw::delay));
    if (delay <= Frames{}) {
        run(action, origin);
        return;
    }
    // Events that post each other every few frames make no sound, and so meet no other limit.
    origin.depth = delay < stage_.frames({1}) ? origin.depth : 0;
    // A Play keeps its exact frame. The rest run at the start of the buffer that holds theirs.
    const FramePos exact = stage_.now + delay;
    const FramePos early = stage_.grid.bufferStart(exact);
    const bool isEarly = action.type != Action::Type::play && early > stage_.now;
    const auto due =
        stage_.agenda.add(isEarly ? early : exact, [this, action, origin] { run(action, origin); });
    if (const Node* node = stage_.score.node(action.target);
        node && action.type == Action::Type::play) {
        delayedPlays_.erase(delayedPlays_.begin(), delayedPlays_.lower_bound({stage_.now, 0}));
        delayedPlays_.emplace(due, node);
    }
}

/// A guess: a post past an event's instance limit, or within its cooldown, is the one dropped.
bool Performer::admit(const Event& event, Origin& origin) {
    if (event.instanceLimit <= 0 && event.cooldown.count <= 0) {
        return true;
    }
    Posts& posts = postsByEvent_[event.identity.id];
    std::erase_if(posts.playing, [](const auto& post) { return post.expired(); });
    if (stage_.now < posts.coolsAt ||
        (event.instanceLimit > 0 && std::ssize(posts.playing) >= event.instanceLimit)) {
        return false;
    }
    posts.coolsAt = stage_.now + stage_.frames(event.cooldown);
    origin.post = std::make_shared<char>();
    posts.playing.push_back(origin.post);
    return true;
}

void Performer::postEvent(ShortId id, const Origin& poster) {
    const auto event = stage_.score.events.find(id);
    if (event == stage_.score.events.end()) {
        stage_.reportMissing(*poster.event, id);
        return;
    }
    Origin origin{&event->second.identity, poster.depth + 1};
    if (origin.depth > limits::nesting) {
        refuseAtLimit(fmt::format("events post each other more than {} deep", limits::nesting),
                      *origin.event,
                      "remove the Post Event action that closes the circle, or give it a delay");
    }
    if (admit(event->second, origin)) {
        for (const Action& action : event->second.actions) {
            perform(action, origin);
        }
    }
}

void Performer::run(const Action& action, const Origin& origin) {
    using Type = Action::Type;
    std::erase_if(music_, [](const MusicPlayback& playback) { return playback.isOver(); });
    switch (action.type) {
    case Type::play:
        play(action, origin);
        break;
    case Type::stop:
    case Type::pause:
    case Type::resume:
    case Type::breakLoop:
    case Type::seek:
    case Type::releaseEnvelope:
        command(action);
        break;
    case Type::mute:
    case Type::unmute:
    case Type::setProperty:
    case Type::resetProperty:
        mix_.actions.apply(action);
        break;
    case Type::setGroup:
        mix_.syncs.set(action.group, action.target);
        break;
    case Type::setGameParameter:
    case Type::resetGameParameter:
        mix_.syncs.setParameter(action);
        break;
    case Type::trigger:
        for (MusicPlayback& playback : music_) {
            playback.trigger(action.target);
        }
        break;
    case Type::postEvent:
        postEvent(action.target, origin);
        break;
    case Type::resetPlaylist:
        sounds_.resetPlaylist(action.target);
        break;
    case Type::enableState:
    case Type::disableState:
        mix_.states.setFollowing(action.target, action.type == Type::enableState);
        break;
    case Type::unsupported:
        stage_.diagnostics.notRendered(action.description, origin.event->label(),
                                       origin.event->file);
        break;
    }
}

void Performer::play(const Action& action, const Origin& origin) {
    const Node* node = stage_.score.node(action.target);
    if (node == nullptr) {
        if (action.target != 0) {
            stage_.reportMissing(*origin.event, action.target);
        }
        return;
    }
    auto fading = Fading::in(
        stage_.now, stage_.grid.fadeLength(stage_.draw(action.fade, action.id, Draw::fade)),
        action.fadeShape);
    fading.post = origin.post;
    if (!node->isMusic()) {
        sounds_.play(*node, std::move(fading));
        return;
    }
    if (music_.size() >= limits::simultaneousVoices) {
        refuseAtLimit(
            fmt::format("it would play more than {} times at once", limits::simultaneousVoices),
            node->identity, "stop it before playing it again");
    }
    music_.emplace_back(context_, *node, std::move(fading));
}

void Performer::command(const Action& action) {
    const Command command{action,
                          stage_.grid.fadeLength(stage_.draw(action.fade, action.id, Draw::fade)),
                          stage_.draw(action.value, action.id, Draw::value)};
    // A Stop also calls off the Plays of its target that are still waiting out a delay.
    std::erase_if(delayedPlays_, [&](const auto& play) {
        const bool stops =
            action.type == Action::Type::stop && command.reaches(stage_.score, *play.second);
        if (stops) {
            stage_.agenda.remove(play.first);
        }
        return stops;
    });
    sounds_.offer(command);
    for (MusicPlayback& playback : music_) {
        if (command.reaches(stage_.score, playback.root())) {
            playback.obey(command);
        }
    }
}

/// A guess: switch containers answer a state at once, and only its offsets wait for the music.
void Performer::followGroup(GroupRef group) {
    if (group.kind == GroupRef::Kind::stateGroup) {
        std::optional<FramePos> earliest;
        for (MusicPlayback& playback : music_) {
            if (const auto at = playback.stateSyncPoint(group.id)) {
                earliest = std::min(earliest.value_or(never), *at);
            }
        }
        const bool isStartingValue = stage_.now == FramePos{};
        mix_.states.change(group.id, mix_.syncs.value(group),
                           isStartingValue ? stage_.now : earliest.value_or(stage_.now));
    }
    for (MusicPlayback& playback : music_) {
        playback.followGroup(group);
    }
    sounds_.followGroup(group);
}

} // namespace segue
