// How playing music answers the game: switches, triggers, states and actions.
#include "sequencer/music/music_playback.hpp"

#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

namespace segue {
namespace {

std::string nameOfEnd(const SwitchPath& path) {
    return path.empty() || path.back().target == nullptr ? "Nothing"
                                                         : path.back().target->identity.name;
}

bool listensToState(const Mixable& object, ShortId group) {
    return std::ranges::any_of(object.settings, [&](const auto& entry) {
        return std::ranges::count(entry.second.states, group, &Setting::StateOffsets::group) > 0;
    });
}

/// The sync points that a segment's tracks, ancestors and busses ask for.
std::set<SyncPoint> stateSyncsOf(const Score& score, const Node& segment, ShortId group) {
    std::set<SyncPoint> syncs;
    const auto ask = [&](const Mixable& object) {
        if (object.stateSyncs.contains(group) || listensToState(object, group)) {
            syncs.insert(object.stateSyncs.contains(group) ? object.stateSyncs.at(group)
                                                           : SyncPoint::immediate);
        }
    };
    for (const Node* node = &segment; node != nullptr; node = score.node(node->parent)) {
        ask(*node);
    }
    for (const ShortId child : segment.children) {
        ask(*score.node(child));
        for (const Bus* bus = score.bus(score.node(child)->outputBus.value); bus != nullptr;
             bus = score.bus(bus->parent)) {
            ask(*bus);
        }
    }
    return syncs;
}

std::pair<const Node*, const Stinger*> nearestStinger(const Score& score, const Node* from,
                                                      ShortId trigger) {
    for (const Node* node = from; node != nullptr; node = score.node(node->parent)) {
        const auto stinger = std::ranges::find(node->stingers(), trigger, &Stinger::trigger);
        if (stinger != node->stingers().end()) {
            return {node, &*stinger};
        }
    }
    return {};
}

} // namespace

void MusicPlayback::followGroup(GroupRef group) {
    if (over_) {
        return;
    }
    reroute();
    refresh();
    forEachPlayer([&](SegmentPlayer& player) { player.followGroup(group); });
    refresh();
}

void MusicPlayback::reroute() {
    SwitchPath path = chooseRoute(context_.mix, root_, runs_.back().path);
    auto level = partingLevel(runs_.back().path, path);
    while (level && takeBackPendingTransition(*level)) {
        level = partingLevel(runs_.back().path, path);
    }
    if (!level) {
        runs_.back().path = std::move(path);
        return;
    }
    const Node& container = *path[*level].container;
    SegmentQueue destination(context_, path.back().target);
    makeTransition(container, *level, std::move(path), std::move(destination));
}

/// A guess: a pending transition is taken back while nothing of it is audible. After that it runs
/// its course, and the next is scheduled from its destination.
bool MusicPlayback::takeBackPendingTransition(std::size_t level) {
    const Arrival& pending = runs_.back().arrival;
    // A nested container waits for its parent's transition, unless both changes came together.
    const bool waits = level > pending.level && pending.requested < stage_.now;
    const auto first = std::prev(runs_.end(), pending.afterBridge && runs_.size() > 1 ? 2 : 1);
    const bool hasSounded = std::any_of(first, runs_.end(), [](MusicRun& run) {
        return run.arrival.announced || (!run.slots().empty() && run.slots().front().player);
    });
    if (waits || hasSounded || time_.toOutput(pending.firstEffect) < stage_.now) {
        return false;
    }
    runs_.erase(first, runs_.end());
    runs_.back().stay();
    return true;
}

void MusicPlayback::makeTransition(const Node& container, std::size_t level, SwitchPath path,
                                   SegmentQueue destination, Frames sought) {
    MusicRun& source = runs_.back();
    const bool isStart = source.arrival.container == nullptr;
    const Transition plan =
        planTransition(stage_, history_,
                       {container, source, std::move(destination), time_.now(), isStart, sought});
    const TransitionRule& rule = ruleAt(container, plan.rule);
    Arrival arrival{.kind = isStart ? Join::Kind::start : Join::Kind::transition,
                    .container = &container,
                    .rule = plan.rule,
                    .level = level,
                    .requested = stage_.now,
                    .detail = isStart ? "" : nameOfEnd(source.path) + " > " + nameOfEnd(path),
                    .firstEffect = source.depart(plan.departure)};
    FramePos at = plan.departure.at;
    // A transition segment takes its volume and bus from its own ancestors.
    if (const Node* bridge = bridgeOf(stage_.score, rule)) {
        MusicRun& run = addRun(runs_, SegmentQueue(context_, bridge),
                               {at, {}, rule.bridge->playPreEntry, rule.bridge->fadeIn},
                               SegmentPlay::Role::transition);
        const Slot& slot = *run.slotAt(0);
        at = slot.cues.end;
        arrival.firstEffect = std::min(arrival.firstEffect, run.firstSound());
        run.arrival = arrival;
        run.depart({at, &slot, rule.bridge->playPostExit, rule.bridge->fadeOut});
        arrival.kind = Join::Kind::transition;
        arrival.detail.clear();
        arrival.afterBridge = true;
    }
    MusicRun& run =
        addRun(runs_, plan.destination, {at, plan.skipped, rule.playPreEntry, rule.fadeIn},
               SegmentPlay::Role::music);
    arrival.firstEffect = std::min(arrival.firstEffect, run.firstSound());
    run.arrival = std::move(arrival);
    run.path = std::move(path);
}

std::vector<MusicPlayback::Turn> MusicPlayback::comingTurns(std::size_t count) {
    std::vector<Turn> turns;
    for (MusicRun& run : runs_) {
        for (std::size_t index = 0; turns.size() < count; ++index) {
            const Slot* slot = run.slotAt(index);
            if (slot == nullptr || (run.departure() && slot->cues.begin >= run.departure()->at)) {
                break;
            }
            const FrameRange active = run.activeRange(*slot);
            if (active.end > time_.now() && !active.empty()) {
                turns.push_back({&run, slot, active});
            }
        }
    }
    return turns;
}

std::optional<FramePos> MusicPlayback::syncPointIn(const Turn& turn, SyncPoint kind,
                                                   ShortId cueFilter, FramePos earliest) const {
    const Slot& slot = *turn.slot;
    // Unlike a rule's, this Next Cue counts the entry cue.
    if (kind == SyncPoint::cue && std::max(earliest, turn.active.begin) == slot.cues.begin) {
        return slot.cues.begin;
    }
    const auto hit =
        nextSyncPoint(*slot.segment, kind, cueFilter,
                      std::max(earliest, turn.active.begin) - slot.origin, stage_.options.rate);
    return hit && slot.origin + hit->at <= turn.active.end ? std::optional(slot.origin + hit->at)
                                                           : std::nullopt;
}

/// A guess: a stinger plays its post-exit, and survives a transition but not a Stop.
void MusicPlayback::trigger(ShortId trigger) {
    const auto blocked = stingersBlockedUntil_.find(trigger);
    if (over_ || (blocked != stingersBlockedUntil_.end() && time_.now() <= blocked->second)) {
        return;
    }
    const auto turns = comingTurns(2);
    const SwitchPath& path = runs_.back().path;
    const Node* silentContainer = path.empty() ? &root_ : path.back().container;
    const bool inMusic = !turns.empty() && turns.front().slot->role == SegmentPlay::Role::music;
    const auto [owner, stinger] = nearestStinger(
        stage_.score, inMusic ? turns.front().slot->segment : silentContainer, trigger);
    const Node* segment = stinger != nullptr ? stage_.score.node(stinger->segment) : nullptr;
    if (segment == nullptr || !segment->as<Segment>()) {
        return;
    }
    const SampleRate rate = stage_.options.rate;
    const FramePos earliest = time_.now() + cuesOf(*segment, rate).entry +
                              lookAheadOf(stage_.score, *segment, Milliseconds{}, rate);
    std::optional<FramePos> at = turns.empty() ? std::optional(earliest) : std::nullopt;
    for (std::size_t turn = 0;
         !at && turn < turns.size() && (turn == 0 || stinger->mayUseNextSegment); ++turn) {
        at = syncPointIn(turns[turn], stinger->playAt, stinger->cueFilter, earliest);
    }
    if (at) {
        stingersBlockedUntil_[trigger] = *at + stage_.frames(stinger->dontPlayAgain);
        addRun(stingers_, SegmentQueue(context_, segment), {.at = *at}, SegmentPlay::Role::stinger)
            .arrival = {.kind = Join::Kind::stinger,
                        .container = owner,
                        .requested = stage_.now,
                        .detail = segment->identity.name};
    }
    refresh();
}

std::optional<FramePos> MusicPlayback::stateSyncPoint(ShortId group) {
    const auto turns = over_ || paused_ ? std::vector<Turn>{} : comingTurns(2);
    std::optional<FramePos> earliest;
    for (const SyncPoint sync :
         turns.empty() ? std::set<SyncPoint>{}
                       : stateSyncsOf(stage_.score, *turns.front().slot->segment, group)) {
        std::optional<FramePos> at;
        for (std::size_t turn = 0; !at && sync != SyncPoint::immediate && turn < turns.size();
             ++turn) {
            at = syncPointIn(turns[turn], sync, 0, time_.now());
        }
        earliest = std::min(earliest.value_or(never), at ? time_.toOutput(*at) : stage_.now);
    }
    refresh();
    return earliest;
}

void MusicPlayback::obey(const Command& command) {
    if (over_) {
        return;
    }
    switch (command.action.type) {
    case Action::Type::stop:
        time_.fading.add(Fading::out(stage_.now, paused_ ? Frames{} : command.fade,
                                     command.action.heardShape()));
        break;
    case Action::Type::pause:
    case Action::Type::resume:
        countPause(command);
        break;
    case Action::Type::seek:
        seek(command);
        break;
    default:
        break;
    }
    refresh();
}

void MusicPlayback::countPause(const Command& command) {
    const bool wasPaused = std::exchange(pauses_, command.pausesAfter(pauses_)) > 0;
    const bool paused = pauses_ > 0;
    if (paused == wasPaused) {
        return;
    }
    forEachPlayer([&](const SegmentPlayer& player) {
        for (const std::size_t voice : player.voices()) {
            context_.mix.voices.fadeTo(voice, paused ? silence : Decibels{}, command.fade,
                                       command.action.heardShape());
        }
    });
    pause_.set(stage_.now + (paused ? command.fade : Frames{}), [this, paused] {
        paused_ = paused;
        applySpeed();
    });
}

/// The position counts from the active segment's entry cue. In a switch container the jump is a
/// transition under its rules. A guess: elsewhere it is a hard cut.
void MusicPlayback::seek(const Command& command) {
    const auto turns = comingTurns(1);
    if (turns.empty() || turns.front().run != &runs_.back()) {
        return;
    }
    MusicRun& source = runs_.back();
    const Slot& slot = *turns.front().slot;
    const Frames length = slot.cues.length();
    const Frames wanted =
        command.action.relative
            ? nearestFrames(command.value / 100 * static_cast<double>(length.count))
            : stage_.frames(fromSeconds(command.value));
    SegmentQueue queue(context_, source.playlist() != nullptr && slot.item != 0 ? source.playlist()
                                                                                : slot.segment);
    queue.jumpTo(slot.item);
    if (!source.path.empty()) {
        makeTransition(*source.path.back().container, source.path.size() - 1, source.path,
                       std::move(queue), std::max(wanted, Frames{}));
        return;
    }
    const FramePos at = std::max(time_.now(), turns.front().active.begin);
    source.depart({.at = at, .slot = &slot, .playPostExit = false});
    MusicRun& run =
        addRun(runs_, std::move(queue),
               {.at = at, .skipped = std::clamp(wanted, Frames{}, length), .playPreEntry = false},
               SegmentPlay::Role::music);
    run.arrival = {.container = &root_, .requested = stage_.now, .firstEffect = always};
}

} // namespace segue
