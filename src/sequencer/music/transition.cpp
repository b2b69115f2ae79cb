#include "sequencer/music/transition.hpp"

#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

#include <cmath>

namespace segue {
namespace {

using JumpTo = TransitionRule::JumpTo;
using SyncTo = TransitionRule::SyncTo;

ShortId idOrNothing(const Node* node) {
    return node != nullptr ? node->identity.id : nothing;
}

/// A guess: with no history, or with an item that is gone, the playlist starts at its start.
void applyJump(SegmentQueue& destination, const TransitionRule& rule,
               std::optional<ShortId> lastItem) {
    if (rule.jumpTo == JumpTo::item) {
        destination.jumpTo(rule.jumpItem);
    } else if (rule.jumpTo != JumpTo::start && lastItem) {
        SegmentQueue resumed = destination;
        resumed.jumpTo(*lastItem);
        if (rule.jumpTo == JumpTo::next) {
            resumed.advance();
        }
        if (resumed.current().segment != nullptr) {
            destination = std::move(resumed);
        }
    }
}

/// Where the bar and the beat that `reached` is under one clock come under another.
Frames sameBeat(Frames reached, const Clock& from, const Clock& to, SampleRate rate) {
    if (from.bar() == to.bar() && from.beat() == to.beat()) {
        return reached;
    }
    // A sync point is rounded to a frame, and so can lie a hair before its bar line.
    const Milliseconds time = toMilliseconds(reached, rate);
    const double bars =
        std::floor(toMilliseconds(reached + Frames{1}, rate).count / from.bar().count);
    const double beats = std::max(0.0, (time - from.bar() * bars).count / from.beat().count);
    return toFrames(to.bar() * bars + to.beat() * std::fmod(beats, to.beatsPerBar), rate);
}

class Planner {
public:
    Planner(Stage& stage, const MusicHistory& history, const TransitionRequest& request)
        : stage_(stage), history_(history), request_(request), rate_(stage.options.rate) {}

    Transition plan() {
        MusicRun& source = request_.source;
        const FramePos now = std::max(request_.now, source.begin());
        const Slot* active = nullptr;
        std::size_t tried = 0;
        for (std::size_t index = 0; const Slot* slot = source.slotAt(index); ++index) {
            const bool isPast = slot->cues.end < now || (index + 1 < source.slots().size() &&
                                                         source.slots()[index + 1].entered);
            if (isPast) {
                continue;
            }
            active = active != nullptr ? active : slot;
            if (++tried > mostSegmentsAhead) {
                return giveUp(*active);
            }
            if (auto transition = leave(*slot)) {
                return std::move(*transition);
            }
        }
        return fromNothing();
    }

private:
    const TransitionRule& ruleOf(const Transition& transition) const {
        return ruleAt(request_.container, transition.rule);
    }

    /// A guess: after a jump the rules are searched once more, and that rule's jump is ignored.
    Transition match(const Slot* from) const {
        const ShortId source = from != nullptr ? from->segment->identity.id : nothing;
        Transition transition{.destination = request_.destination};
        const auto search = [&] {
            transition.rule = matchRule(stage_.score, request_.container, source,
                                        idOrNothing(transition.destination.current().segment));
        };
        search();
        if (const Node* playlist = transition.destination.playlist();
            playlist != nullptr && ruleOf(transition).jumpTo != JumpTo::start) {
            std::optional<ShortId> lastItem;
            if (from != nullptr && from->item != 0 && request_.source.playlist() == playlist) {
                lastItem = from->item;
            } else if (history_.lastItem.contains(playlist->identity.id)) {
                lastItem = history_.lastItem.at(playlist->identity.id);
            }
            applyJump(transition.destination, ruleOf(transition), lastItem);
            search();
        }
        transition.departure = {.slot = from,
                                .playPostExit = ruleOf(transition).playPostExit,
                                .fade = ruleOf(transition).fadeOut};
        return transition;
    }

    FramePos earliest(const Transition& transition) const {
        const Slot* from = transition.departure.slot;
        const Frames lead =
            leadOf(stage_.score, ruleOf(transition), from != nullptr ? from->segment : nullptr,
                   transition.destination.current().segment, rate_,
                   request_.isStart ? LookAhead::ignored : LookAhead::counted);
        return std::max(request_.now + lead, request_.source.begin());
    }

    std::optional<Transition> leave(const Slot& slot) {
        Transition transition = match(&slot);
        const TransitionRule& rule = ruleOf(transition);
        const auto exitAt =
            slot.role == SegmentPlay::Role::transition ? SyncPoint::exitCue : rule.exitAt;
        const auto hit = nextSyncPoint(*slot.segment, exitAt, rule.exitCueFilter,
                                       earliest(transition) - slot.origin, rate_);
        if (!hit) {
            return std::nullopt;
        }
        transition.departure.at = slot.origin + hit->at;
        transition.skipped = entryPoint(transition, hit->cue);
        return transition;
    }

    /// A guess: with nothing playing, every exit point acts as Immediate.
    Transition fromNothing() {
        Transition transition = match(nullptr);
        transition.departure.at = std::max(earliest(transition), request_.source.end());
        transition.departure.fade = {};
        transition.skipped = entryPoint(transition, nullptr);
        return transition;
    }

    Transition giveUp(const Slot& active) {
        Transition transition = match(&active);
        stage_.diagnostics.add(
            {.severity = Severity::warning,
             .kind = DiagnosticKind::noSyncPoint,
             .message = describeRule(stage_.score, request_.container, transition.rule) +
                        " finds no exit point within 64 segments, so it uses the exit cue",
             .file = request_.container.identity.file,
             .object = request_.container.identity.label(),
             .cure = "add the custom cue that it waits for, or shorten its fades"});
        transition.departure.at = active.cues.end;
        // With no time for them, fades would have had to start in the past.
        transition.departure.fade = {};
        return transition;
    }

    Frames entryPoint(const Transition& transition, const Cue* leftOn) {
        const Node* segment = transition.destination.current().segment;
        const Frames length = segment != nullptr ? cuesOf(*segment, rate_).length() : Frames{};
        return {length == Frames{}
                    ? 0
                    : (rulesEntry(transition, *segment, leftOn) + request_.sought).count %
                          length.count};
    }

    /// A guess: Same Time counts from the two entry cues.
    Frames rulesEntry(const Transition& transition, const Node& segment, const Cue* leftOn) {
        const TransitionRule& rule = ruleOf(transition);
        const Slot* from = transition.departure.slot;
        if (rule.syncTo == SyncTo::sameTime && from != nullptr &&
            bridgeOf(stage_.score, rule) == nullptr) {
            const Frames reached = transition.departure.at - from->cues.begin;
            return rule.keepsBeat
                       ? sameBeat(reached, from->segment->clock.value, segment.clock.value, rate_)
                       : reached;
        }
        const Node* playlist = transition.destination.playlist();
        const auto exit =
            history_.lastExit.find(idOrNothing(playlist != nullptr ? playlist : &segment));
        if (rule.syncTo == SyncTo::lastExitPosition && exit != history_.lastExit.end()) {
            return exit->second;
        }
        const auto choices = entryChoices(rule, segment, leftOn, rate_);
        if (choices.size() == 1) {
            return choices.front();
        }
        const auto steered = stage_.steeredPick(segment.identity.id, choices.size());
        return choices[steered
                           ? *steered
                           : stage_.stream(segment.identity.id, Draw::pick).below(choices.size())];
    }

    Stage& stage_;
    const MusicHistory& history_;
    const TransitionRequest& request_;
    SampleRate rate_;
};

} // namespace

Transition planTransition(Stage& stage, const MusicHistory& history,
                          const TransitionRequest& request) {
    return Planner(stage, history, request).plan();
}

} // namespace segue
