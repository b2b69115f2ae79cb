// The passing of time: starting, entering and ending segments. music_requests.cpp answers the game.
#include "sequencer/music/music_playback.hpp"

#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// Wwise's own range.
double clampPlaybackSpeed(double factor) {
    return factor > 0.25 ? std::min(factor, 4.0) : 0.25;
}

std::size_t firstPlayOf(MusicRun& run) {
    const auto& slots = run.slots();
    return slots.empty() || !slots.front().player ? noIndex : slots.front().player->play();
}

} // namespace

MusicPlayback::MusicPlayback(MusicContext& context, const Node& root, Fading fading)
    : context_(context), stage_(context.mix.stage), root_(root), time_(stage_),
      wake_(stage_.agenda), pause_(stage_.agenda) {
    time_.fading = std::move(fading);
    addRun(runs_, {}, {}, SegmentPlay::Role::music).arrival.announced = true;
    if (root.as<MusicSwitch>()) {
        reroute();
    } else {
        makeTransition(root, 0, {}, SegmentQueue(context_, &root));
    }
    wakeWhenDue();
}

MusicRun& MusicPlayback::addRun(std::list<MusicRun>& list, SegmentQueue queue,
                                const Entrance& entrance, SegmentPlay::Role role) {
    return list.emplace_back(context_, time_, std::move(queue), entrance, role);
}

void MusicPlayback::refresh() {
    for (auto* list : {&runs_, &stingers_}) {
        for (MusicRun& run : *list) {
            run.refresh();
        }
    }
    wakeWhenDue();
}

void MusicPlayback::wakeWhenDue() {
    FramePos due = never;
    for (const auto* list : {&runs_, &stingers_}) {
        for (const MusicRun& run : *list) {
            due = std::min({due, run.nextDue(), run.arrival.announced ? never : run.begin()});
        }
    }
    const FramePos at = std::min(paused_ ? never : time_.toOutput(due), time_.fading.cut);
    wake_.set(over_ ? never : std::max(at, stage_.now), [this] { step(); });
}

void MusicPlayback::step() {
    if (stage_.now >= time_.fading.cut) {
        finish();
        return;
    }
    for (auto* list : {&runs_, &stingers_}) {
        MusicRun* before = nullptr;
        for (MusicRun& run : *list) {
            run.prepare();
            if (!speed_ && firstPlayOf(run) != noIndex) {
                followSpeedOf(*run.slots().front().segment);
            }
            if (!run.arrival.announced && time_.isDue(run.begin())) {
                announce(run, before);
            }
            enterSlots(run);
            before = &run;
        }
    }
    for (auto* list : {&runs_, &stingers_}) {
        for (MusicRun& run : *list) {
            run.step();
        }
    }
    std::erase_if(stingers_, [](const MusicRun& stinger) { return stinger.isOver(); });
    while (runs_.size() > 1 && runs_.front().isOver() &&
           std::next(runs_.begin())->arrival.announced) {
        runs_.pop_front();
    }
    const bool listens = root_.as<MusicSwitch>() != nullptr;
    if (!listens && stingers_.empty() && runs_.size() == 1 && runs_.front().isOver()) {
        finish();
    }
    wakeWhenDue();
}

void MusicPlayback::announce(MusicRun& run, MusicRun* before) {
    Arrival& arrival = run.arrival;
    arrival.announced = true;
    const std::size_t play = firstPlayOf(run);
    if (arrival.kind != Join::Kind::stinger && before != nullptr && before->departure() &&
        before->departure()->slot != nullptr) {
        const Slot& left = *before->departure()->slot;
        const Node* whole = before->playlist() != nullptr ? before->playlist() : left.segment;
        history_.lastExit[whole->identity.id] = before->departure()->at - left.cues.begin;
        activePlay_ = left.player ? left.player->play() : activePlay_;
    }
    const Join join{.kind = arrival.kind,
                    .from = activePlay_,
                    .to = play,
                    .container = arrival.container->identity.id,
                    .rule = arrival.rule,
                    .requested = arrival.requested};
    if (arrival.kind == Join::Kind::stinger) {
        run.slots().front().entered = true;
        stage_.mark(Marker::Kind::stinger, arrival.detail,
                    fmt::format("a stinger of \"{}\"", arrival.container->identity.name),
                    stage_.addJoin(join));
        return;
    }
    activePlay_ = play;
    activeRun_ = &run;
    const std::size_t index =
        join.from != noIndex || join.to != noIndex ? stage_.addJoin(join) : noIndex;
    if (!arrival.detail.empty()) {
        stage_.mark(Marker::Kind::transition, arrival.detail,
                    describeRule(stage_.score, *arrival.container, arrival.rule), index);
    }
}

void MusicPlayback::enterSlots(MusicRun& run) {
    if (!run.arrival.announced || run.arrival.kind == Join::Kind::stinger) {
        return;
    }
    const Node* playlist = run.playlist();
    for (Slot& slot : run.slots()) {
        if (slot.entered || !slot.player || !run.isReached(slot) ||
            !time_.isDue(run.activeRange(slot).begin)) {
            continue;
        }
        slot.entered = true;
        const Node* container = run.arrival.container;
        std::size_t rule = run.arrival.rule;
        const std::size_t play = slot.player->play();
        if (play != activePlay_ && playlist != nullptr) {
            container = playlist;
            rule = slot.rule;
            stage_.addJoin({.from = activePlay_,
                            .to = play,
                            .container = playlist->identity.id,
                            .rule = rule,
                            .requested = stage_.now});
        }
        activePlay_ = play;
        if (slot.cues.begin >= run.begin() &&
            (slot.cues.empty() || !run.activeRange(slot).empty())) {
            stage_.mark(Marker::Kind::entry, slot.segment->identity.name,
                        describeRule(stage_.score, *container, rule),
                        stage_.timeline.joins.size() - 1);
        }
        if (slot.item != 0) {
            history_.lastItem[playlist->identity.id] = slot.item;
        }
        if (slot.role == SegmentPlay::Role::music &&
            !segmentsPlayed_.insert(slot.segment->identity.id).second) {
            stage_.noteReturn();
        }
        followSpeedOf(*slot.segment);
    }
    const bool runsOut =
        time_.isDue(run.end()) && (!run.departure() || run.departure()->slot == nullptr);
    if (runsOut && &run == activeRun_ && activePlay_ != noIndex) {
        const ShortId last = stage_.timeline.plays[activePlay_].segment;
        const Node& owner = playlist != nullptr ? *playlist : *stage_.score.node(last);
        stage_.addJoin({.kind = Join::Kind::end,
                        .from = activePlay_,
                        .container = owner.identity.id,
                        .rule = matchRule(stage_.score, owner, last, nothing),
                        .requested = stage_.now});
        activePlay_ = noIndex;
        stage_.lastEnd = stage_.now;
    }
}

void MusicPlayback::followSpeedOf(const Node& segment) {
    speed_.emplace(context_.mix.signals, context_.mix.router.speedOf(segment),
                   [this](double) { applySpeed(); });
    applySpeed();
}

void MusicPlayback::applySpeed() {
    const double running = speed_ ? clampPlaybackSpeed(speed_->value()) : 1;
    if (const double speed = paused_ ? 0 : running; speed != time_.pace.steps().back().speed) {
        time_.pace.setSpeed(stage_.now, speed);
        refresh();
    }
}

void MusicPlayback::finish() {
    forEachPlayer([](SegmentPlayer& player) { player.releaseAllNotes(); });
    speed_.reset();
    pause_.cancel();
    wake_.cancel();
    over_ = true;
}

} // namespace segue
