#include "sequencer/mix/state_offsets.hpp"

#include "sequencer/reach.hpp"

#include <utility>

namespace segue {
namespace {

Milliseconds stateTransitionTime(const Group* group, ShortId from, ShortId to) {
    if (group == nullptr) {
        return Group{}.defaultTransition;
    }
    for (const auto& transition : group->transitions) {
        if (transition.from == from && transition.to == to) {
            return transition.time;
        }
    }
    return group->defaultTransition;
}

} // namespace

StateOffsets::GroupState& StateOffsets::stateOf(ShortId group) {
    const ShortId initial = initialValueOf(stage_.score, {GroupRef::Kind::stateGroup, group});
    return groups_.try_emplace(group, stage_.agenda, initial).first->second;
}

double StateOffsets::offsetIn(ShortId state, const Setting::StateOffsets& offsets,
                              const Follower& follower) const {
    const auto found = offsets.byState.find(state);
    return found == offsets.byState.end() || disabled_.contains(follower.object)
               ? follower.manner.neutral
               : found->second;
}

SignalIndex StateOffsets::signalOf(ShortId object, const Setting::StateOffsets& offsets,
                                   Manner manner) {
    GroupState& group = stateOf(offsets.group);
    const auto [entry, isNew] = group.followers.try_emplace(&offsets, Follower{object, manner});
    Follower& follower = entry->second;
    if (isNew) {
        // An object that starts during a glide joins it where it is.
        const Move glide{.at = group.glide.begin,
                         .length = group.glide.length(),
                         .from = offsetIn(group.previous, offsets, follower),
                         .to = offsetIn(group.state, offsets, follower),
                         .glide = manner.glide};
        follower.signal = group.glide.end > stage_.now
                              ? signals_.add({.initial = glide.from, .moves = {glide}})
                              : signals_.add({.initial = glide.to});
    }
    return follower.signal;
}

void StateOffsets::change(ShortId group, ShortId state, FramePos at) {
    stateOf(group).pending.cancel();
    if (at <= stage_.now) {
        apply(group, state);
    } else {
        stateOf(group).pending.set(at, [this, group, state] { apply(group, state); });
    }
}

void StateOffsets::apply(ShortId id, ShortId state) {
    GroupState& group = stateOf(id);
    group.previous = std::exchange(group.state, state);
    const auto time = stateTransitionTime(stage_.score.group({GroupRef::Kind::stateGroup, id}),
                                          group.previous, state);
    const Frames length = stage_.now == FramePos{} ? Frames{} : stage_.grid.fadeLength(time);
    group.glide = {stage_.now, stage_.now + length};
    for (const auto& [offsets, follower] : group.followers) {
        signals_.move(follower.signal, offsetIn(state, *offsets, follower), length,
                      CurveShape::linear, follower.manner.glide);
    }
}

void StateOffsets::setFollowing(ShortId object, bool follows) {
    if (follows) {
        disabled_.erase(object);
    } else {
        disabled_.insert(object);
    }
    for (const auto& [id, group] : groups_) {
        for (const auto& [offsets, follower] : group.followers) {
            if (follower.object == object) {
                signals_.move(follower.signal, offsetIn(group.state, *offsets, follower), {});
            }
        }
    }
}

} // namespace segue
