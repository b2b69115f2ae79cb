#include "app/planning/assumed_values.hpp"

#include "app/planning/heard_changes.hpp"
#include "sequencer/muting.hpp"
#include "sequencer/reach.hpp"

namespace segue {
namespace {

bool setsParameter(const Input& input, ShortId parameter) {
    return input.action.type == Action::Type::setGameParameter && input.action.target == parameter;
}

GroupValues startingValues(const Score& score, std::span<const Input> inputs) {
    GroupValues given;
    std::map<ShortId, double> moved;
    for (const auto& [at, action] : inputs) {
        const bool atOnce = at.index == 0 && action.fade.value.count <= 0;
        if (action.type == Action::Type::setGroup && atOnce) {
            given[action.group] = action.target;
        }
        const auto parameter = score.gameParameters.find(action.target);
        if (action.type == Action::Type::setGameParameter &&
            parameter != score.gameParameters.end()) {
            double& start =
                moved.try_emplace(action.target, parameter->second.initial).first->second;
            start = atOnce ? action.value.value : start;
        }
    }
    // A group whose parameter the script moves must go on following it.
    for (const auto& [ref, group] : score.groups) {
        if (const auto start = moved.find(group.drivenBy); start != moved.end()) {
            given.try_emplace(ref, valueSelectedBy(group, start->second));
        }
    }
    return given;
}

/// A change to the value that the music starts on would do nothing, so another start is better.
ShortId otherSoundingValue(const Score& score, const Node& node, const GroupValues& given,
                           GroupRef group, ShortId value) {
    if (node.as<MusicSwitch>() != nullptr) {
        for (const Way& way : waysThrough(score, node, given)) {
            const auto other = way.values.find(group);
            if (way.nodes.back() != nothing && other != way.values.end() &&
                other->second != value) {
                return other->second;
            }
        }
    }
    return value;
}

} // namespace

std::vector<Action> assumedActions(const Score& score, const Target& target,
                                   std::span<const Input> inputs) {
    const Node* node = target.type != ObjectType::event ? score.node(target.identity.id) : nullptr;
    if (node == nullptr) {
        return {};
    }
    const ShortId id = target.identity.id;
    std::vector<Action> actions;
    for (const auto& muting : mutingParameters(score, id)) {
        if (std::ranges::none_of(
                inputs, [&](const Input& one) { return setsParameter(one, muting.first); })) {
            actions.push_back(setGameParameterAction(muting.first, muting.second));
        }
    }
    const GroupValues asked = startingValues(score, inputs);
    GroupValues given = asked;
    GroupValues chosen;
    for (const auto& [group, value] : soundingValues(score, id, given)) {
        const auto first = std::ranges::find_if(inputs, [ref = group](const Input& input) {
            return input.action.type == Action::Type::setGroup && input.action.group == ref;
        });
        if (first != inputs.end() && first->action.target == value) {
            chosen[group] = otherSoundingValue(score, *node, given, group, value);
            given[group] = chosen[group];
        }
    }
    chosen.merge(soundingValues(score, id, given));
    if (auto better = betterStart(score, *node, asked, chosen, inputs)) {
        chosen = *better;
        better->insert(asked.begin(), asked.end());
        chosen.merge(soundingValues(score, id, *better));
    }
    for (const auto& [group, value] : chosen) {
        actions.push_back(setGroupAction(group, value));
    }
    return actions;
}

std::vector<Action> actionsAgainstAssuming(const Score& score, const Target& target,
                                           std::span<const Input> inputs) {
    std::vector<Action> actions;
    std::vector<Input> pinned(inputs.begin(), inputs.end());
    for (auto unset = assumedActions(score, target, pinned); !unset.empty();
         unset = assumedActions(score, target, pinned)) {
        for (Action& action : unset) {
            if (action.type == Action::Type::setGroup) {
                action.target = initialValueOf(score, action.group);
            } else {
                action.value.value = score.gameParameters.at(action.target).initial;
            }
            pinned.push_back({{}, action});
            actions.push_back(action);
        }
    }
    return actions;
}

} // namespace segue
