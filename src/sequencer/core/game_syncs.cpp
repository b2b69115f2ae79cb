#include "sequencer/core/game_syncs.hpp"

#include "sequencer/reach.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {
namespace {

struct ParameterRamp {
    Milliseconds length;
    Move::Glide glide = Move::Glide::linear;
};

/// Slew is in units a second. A guess: the filter has one pole.
ParameterRamp ownRampOf(const GameParameter& parameter, double from, double to) {
    const double setting = to > from ? parameter.rampUp : parameter.rampDown;
    if (parameter.ramping == GameParameter::Ramping::slew && setting > 0) {
        return {fromSeconds(std::abs(to - from) / setting)};
    }
    if (parameter.ramping == GameParameter::Ramping::filter) {
        return {fromSeconds(setting), Move::Glide::onePole};
    }
    return {};
}

} // namespace

GameSyncs::GroupState& GameSyncs::stateOf(GroupRef ref) {
    const auto [entry, isNew] = groups_.try_emplace(ref);
    GroupState& state = entry->second;
    if (!isNew) {
        return state;
    }
    const Group* group = stage_.score.group(ref);
    state.value = initialValueOf(stage_.score, ref);
    if (group != nullptr && group->drivenBy != 0) {
        const auto follow = [this, ref, group, &state](double input) {
            if (!state.overridden) {
                change(ref, valueSelectedBy(*group, input));
            }
        };
        state.driver.emplace(signals_, Control{.terms = {{parameter(group->drivenBy)}}}, follow);
        state.value = valueSelectedBy(*group, state.driver->value());
    }
    return state;
}

ShortId GameSyncs::value(GroupRef group) {
    return stateOf(group).value;
}

bool GameSyncs::hasJustChanged(GroupRef group, std::size_t after) {
    return stateOf(group).lastChange > std::pair(stage_.now, after);
}

void GameSyncs::set(GroupRef group, ShortId value) {
    stateOf(group).overridden = true;
    change(group, value);
}

void GameSyncs::change(GroupRef group, ShortId value) {
    if (std::exchange(stateOf(group).value, value) == value) {
        return;
    }
    stateOf(group).lastChange = {stage_.now, ++changes_};
    if (stage_.now > FramePos{}) {
        const Score& score = stage_.score;
        stage_.mark(Marker::Kind::change,
                    score.groupName(group) + "=" + score.valueName(group, value),
                    stateOf(group).overridden ? "set by the game" : "selected by a game parameter");
    }
    onChange_(group);
}

SignalIndex GameSyncs::parameter(ShortId id) {
    const auto [entry, isNew] = parameters_.try_emplace(id);
    if (isNew) {
        const auto known = stage_.score.gameParameters.find(id);
        const double initial =
            known != stage_.score.gameParameters.end() ? known->second.initial : 0;
        entry->second = signals_.add({.initial = initial, .gameParameter = id});
    }
    return entry->second;
}

void GameSyncs::setParameter(const Action& action) {
    const auto known = stage_.score.gameParameters.find(action.target);
    const auto described =
        known != stage_.score.gameParameters.end()
            ? known->second
            : GameParameter{.identity = {.name = std::to_string(action.target)}, .initial = 0};
    const SignalIndex signal = parameter(action.target);
    const double from = signals_.value(signal);
    double to = described.initial;
    if (action.type == Action::Type::setGameParameter) {
        to = stage_.draw(action.value, action.id, Draw::value) + (action.relative ? from : 0);
        to = std::min(std::max(to, described.min.value_or(to)), described.max.value_or(HUGE_VAL));
    }

    const bool isStartingValue = stage_.now == FramePos{};
    const auto fade = stage_.draw(action.fade, action.id, Draw::fade);
    const auto own =
        isStartingValue || action.bypassRamping ? ParameterRamp{} : ownRampOf(described, from, to);
    // A guess: where both an action's fade and the parameter's ramping apply, the slower one does.
    if (own.length > fade) {
        signals_.move(signal, to, stage_.frames(own.length), CurveShape::linear, own.glide);
    } else {
        signals_.move(signal, to, stage_.grid.fadeLength(fade), action.fadeShape);
    }
    if (isStartingValue) {
        return;
    }
    stage_.mark(Marker::Kind::change, fmt::format("{}={:g}", described.identity.name, to),
                "set by the game");
    for (auto& [ref, state] : groups_) {
        if (state.driver && stage_.score.group(ref)->drivenBy == action.target) {
            state.overridden = false;
        }
    }
}

} // namespace segue
