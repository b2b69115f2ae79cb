#include "sequencer/music/music_run.hpp"

#include "base/limits.hpp"
#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {
namespace {

using Role = SegmentPlay::Role;

Frames horizonOf(const Stage& stage, const Node* playlist) {
    if (playlist == nullptr) {
        return {};
    }
    Milliseconds longest;
    const auto addPreEntry = [&](ShortId id) {
        const Node* segment = stage.score.node(id);
        longest = std::max(longest, segment != nullptr && segment->as<Segment>()
                                        ? segment->as<Segment>()->entry
                                        : longest);
    };
    const auto addFade = [&](const MusicFade& fade) {
        longest = std::max(longest, fade.length - fade.offset);
    };
    for (const PlaylistItem* item : leavesOf(playlist->as<Playlist>()->root)) {
        addPreEntry(item->segment);
    }
    for (const TransitionRule& rule : playlist->rules()) {
        addFade(rule.fadeOut);
        if (rule.bridge) {
            addPreEntry(rule.bridge->segment);
        }
    }
    return stage.frames(longest) + stage.grid.buffer() + Frames{1};
}

Gate entryGate(const Slot& slot, bool playPreEntry, const MusicFade& fade, const MusicTime& time) {
    return Gate::from(playPreEntry ? slot.origin : slot.cues.begin) &
           time.fadeIn(slot.cues.begin, fade);
}

Gate exitGate(const Slot& slot, bool playPostExit, const MusicFade& fade, const MusicTime& time) {
    return Gate::until(playPostExit ? never : slot.cues.end) & time.fadeOut(slot.cues.end, fade);
}

} // namespace

MusicRun::MusicRun(MusicContext& context, const MusicTime& time, SegmentQueue queue,
                   const Entrance& entrance, Role role)
    : context_(context), time_(time), queue_(std::move(queue)), begin_(entrance.at),
      entrance_(time.fadeIn(entrance.at, entrance.fade)),
      horizon_(horizonOf(context.mix.stage, queue_.playlist())), scheduledUntil_(entrance.at) {
    const auto [segment, item] = queue_.current();
    exhausted_ = segment == nullptr;
    if (exhausted_) {
        return;
    }
    Slot& first = append(*segment, item, role, entrance.at - entrance.skipped);
    if (entrance.skipped == Frames{}) {
        first.in = Gate::from(entrance.playPreEntry ? first.origin : entrance.at);
    } else {
        // A guess: a fade-in that starts before a mid-segment sync point sounds what comes before.
        // That is never the pre-entry.
        first.in = Gate::from(entrance.fade.enabled() ? first.cues.begin : entrance.at);
    }
}

Slot& MusicRun::append(const Node& segment, ShortId item, Role role, FramePos entry) {
    // Those that wait for a clip have no voice yet, so the limit on voices does not bound them.
    if (slots_.size() >= limits::simultaneousVoices) {
        refuseAtLimit(
            fmt::format("more than {} segments are under way at once", limits::simultaneousVoices),
            slots_.front().segment->identity,
            "look for a clip or an event cue far past its exit cue");
    }
    const auto cues = cuesOf(segment, context_.mix.stage.options.rate);
    scheduledUntil_ = entry + cues.length();
    emptyInARow_ = cues.length() == Frames{} ? emptyInARow_ + 1 : 0;
    return slots_.emplace_back(Slot{.segment = &segment,
                                    .item = item,
                                    .role = role,
                                    .origin = entry - cues.entry,
                                    .cues = {entry, scheduledUntil_}});
}

/// A guess: a segment that loops onto itself is a join like any other, under the playlist's rules.
void MusicRun::appendNext() {
    Stage& stage = context_.mix.stage;
    const Node* playlist = queue_.playlist();
    const ShortId from = queue_.current().segment->identity.id;
    queue_.advance();
    if (std::cmp_greater(emptyInARow_, mostSegmentsAhead)) {
        stage.diagnostics.add(
            {.kind = DiagnosticKind::emptyLoop,
             .message = "it loops over segments of no length, which stops the music",
             .file = playlist->identity.file,
             .object = playlist->identity.label(),
             .cure = "move their exit cues past their entry cues"});
        exhausted_ = true;
        return;
    }
    const auto [next, item] = queue_.current();
    exhausted_ = next == nullptr;
    if (playlist == nullptr) {
        return;
    }
    const std::size_t index =
        matchRule(stage.score, *playlist, from, next != nullptr ? next->identity.id : nothing);
    const TransitionRule& rule = ruleAt(*playlist, index);
    slots_.back().out = exitGate(slots_.back(), rule.playPostExit, rule.fadeOut, time_);
    if (const Node* bridge = bridgeOf(stage.score, rule)) {
        Slot& slot = append(*bridge, 0, Role::transition, scheduledUntil_);
        slot.rule = index;
        slot.in = entryGate(slot, rule.bridge->playPreEntry, rule.bridge->fadeIn, time_);
        slot.out = exitGate(slot, rule.bridge->playPostExit, rule.bridge->fadeOut, time_);
    }
    if (next != nullptr) {
        Slot& slot = append(*next, item, Role::music, scheduledUntil_);
        slot.rule = index;
        slot.in = entryGate(slot, rule.playPreEntry, rule.fadeIn, time_);
    }
}

Slot* MusicRun::slotAt(std::size_t index) {
    // One that has been left, and has rung out, has no slots and gets no more.
    while (index >= slots_.size() && !exhausted_ && !slots_.empty()) {
        appendNext();
    }
    return index < slots_.size() ? &slots_[index] : nullptr;
}

FramePos MusicRun::end() const {
    return exhausted_ ? scheduledUntil_ : never;
}

FramePos MusicRun::firstSound() const {
    return slots_.empty() ? begin_ : startDue(slots_.front());
}

FramePos MusicRun::depart(const Departure& departure) {
    departure_ = departure;
    closing_ = time_.fadeOut(departure.at, departure.fade);
    runsOn_ = false;
    const Slot* slot = departure.slot;
    if (slot == nullptr) {
        return std::min(departure.at, closing_.closesFrom());
    }
    const bool atExitCue = departure.at == slot->cues.end;
    // Leaving mid-segment with no fade is a hard cut.
    if (!departure.fade.enabled() && !(atExitCue && departure.playPostExit)) {
        closing_ = Gate::until(departure.at);
    }
    runsOn_ = departure.at + context_.mix.stage.frames(departure.fade.offset) > slot->cues.end;
    // At the exit cue this rule replaces the playlist's, unless that one's fade has begun.
    replacesOwnRule_ =
        atExitCue && !runsOn_ && slot->role == Role::music && !time_.isDue(slot->out.closesFrom());
    FramePos firstEffect = std::min(
        {departure.at, closing_.closesFrom(), replacesOwnRule_ ? slot->out.closesFrom() : never});
    for (const Slot& later : slots_) {
        // A pickup that is left out can no longer be put back once its moment has passed.
        if (!runsOn_ && !later.player && comesAfterDeparture(later)) {
            firstEffect = std::min(firstEffect, later.in.open.begin);
        }
    }
    return firstEffect;
}

void MusicRun::stay() {
    departure_.reset();
}

bool MusicRun::comesAfterDeparture(const Slot& slot) const {
    if (!departure_ || departure_->slot == nullptr || &slot == departure_->slot ||
        slot.cues.begin < departure_->at) {
        return false;
    }
    // Segments of no length share their frame, so only the order tells.
    const auto isEither = [&](const Slot& other) {
        return &other == departure_->slot || &other == &slot;
    };
    return &*std::ranges::find_if(slots_, isEither) == departure_->slot;
}

bool MusicRun::isReached(const Slot& slot) const {
    const bool isLeft = departure_ && &slot == departure_->slot;
    return !comesAfterDeparture(slot) &&
           (isLeft || slot.cues.empty() || !activeRange(slot).empty());
}

FrameRange MusicRun::activeRange(const Slot& slot) const {
    const FrameRange range = intersection(slot.cues, {begin_, departure_ ? departure_->at : never});
    return {range.begin, std::max(range.begin, range.end)};
}

Gate MusicRun::gateOf(const Slot& slot) const {
    const Gate opening = entrance_ & slot.in;
    if (!departure_) {
        return opening & slot.out;
    }
    if (&slot == departure_->slot) {
        return opening & (replacesOwnRule_ ? Gate{} : slot.out) &
               exitGate(slot, departure_->playPostExit, {}, time_) & closing_;
    }
    if (runsOn_ || !comesAfterDeparture(slot)) {
        return opening & slot.out & closing_;
    }
    // A guess: a pickup that has begun goes out with the rule's fade, else at the sync point.
    const FramePos stop = departure_->fade.enabled() ? never : departure_->at;
    return opening & closing_ & Gate::until(slot.player ? stop : always);
}

bool MusicRun::wantsMore() const {
    return !exhausted_ && (!departure_ || (runsOn_ && scheduledUntil_ < closing_.open.end));
}

FramePos MusicRun::scheduleDue() const {
    const auto ahead = std::ranges::count_if(slots_, [](const Slot& slot) { return !slot.player; });
    if (!wantsMore() || std::cmp_greater(ahead, mostSegmentsAhead)) {
        return never;
    }
    return std::min(startDue(slots_.back()), scheduledUntil_ - horizon_);
}

FramePos MusicRun::startDue(const Slot& slot) const {
    const FrameRange open = gateOf(slot).open;
    const FramePos sounds = open.empty() ? never : open.begin;
    const bool isJoined = isReached(slot) || slot.cues.begin <= begin_;
    return std::min(sounds,
                    isJoined && !comesAfterDeparture(slot) ? activeRange(slot).begin : never);
}

void MusicRun::prepare() {
    for (bool started = true; started;) {
        bool scheduled = false;
        while (time_.isDue(scheduleDue())) {
            appendNext();
            scheduled = true;
        }
        started = false;
        for (Slot& slot : slots_) {
            if (!slot.player && time_.isDue(startDue(slot))) {
                const SegmentPlay play{
                    .segment = slot.segment->identity.id, .item = slot.item, .role = slot.role};
                slot.player = std::make_unique<SegmentPlayer>(context_, time_, play, slot.origin);
                started = true;
            }
        }
        if (scheduled || started) {
            refresh();
        }
    }
}

void MusicRun::refresh() {
    for (Slot& slot : slots_) {
        if (slot.player) {
            slot.player->update(gateOf(slot), activeRange(slot));
        }
    }
}

void MusicRun::step() {
    lastStep_ = context_.mix.stage.now;
    for (Slot& slot : slots_) {
        if (slot.player) {
            slot.player->step();
        }
    }
    const bool hasLeft = departure_ && time_.isDue(departure_->at);
    const auto isDone = [&](const Slot& slot) {
        if (!slot.player) {
            return hasLeft && startDue(slot) == never;
        }
        return time_.isDue(slot.player->end()) && (slot.entered || hasLeft);
    };
    // The departing slot stays while any after it does, since their gates are told by it.
    const auto isKept = [&](const Slot& slot) {
        return departure_ ? &slot == departure_->slot : slots_.size() == 1 && !exhausted_;
    };
    if (hasLeft && !wantsMore() && std::ranges::all_of(slots_, isDone)) {
        slots_.clear();
        exhausted_ = true;
        departure_->slot = nullptr;
    }
    while (!slots_.empty() && isDone(slots_.front()) && !isKept(slots_.front())) {
        slots_.pop_front();
    }
}

FramePos MusicRun::nextDue() const {
    const auto unlessSeen = [this](FramePos at) {
        return time_.toOutput(at) > lastStep_ ? at : never;
    };
    FramePos due = std::min(scheduleDue(), unlessSeen(end()));
    for (const Slot& slot : slots_) {
        if (!slot.player) {
            due = std::min(due, startDue(slot));
            continue;
        }
        due = std::min({due, slot.player->nextDue(), unlessSeen(slot.player->end())});
        if (!slot.entered && isReached(slot)) {
            due = std::min(due, activeRange(slot).begin);
        }
    }
    return due;
}

} // namespace segue
