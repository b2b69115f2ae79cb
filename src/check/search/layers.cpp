#include "check/search/layers.hpp"

#include "sequencer/muting.hpp"

namespace segue {
namespace {

/// A layer that is less far down has its faults heard where it is.
constexpr Decibels heldDown{-18};
/// A change that gains less is left out, and a layer this near to its top counts as up.
constexpr Decibels slight{3};

GroupRef stateGroup(ShortId id) {
    return {GroupRef::Kind::stateGroup, id};
}

/// Each single change that moves one of the layer's volumes to a point of its own.
std::vector<StartingValues> changesOf(const Layer& layer, const StartingValues& given) {
    std::vector<StartingValues> changes;
    for (const Setting* volume : layer.volumes) {
        for (const auto& [input, curve] : volume->rtpcs) {
            for (const CurvePoint& point : curve.points) {
                if (input.kind == ControlInput::Kind::gameParameter &&
                    layer.atStart.parameters.contains(input.id) &&
                    !given.parameters.contains(input.id)) {
                    changes.push_back({.parameters = {{input.id, point.x}}});
                }
            }
        }
        for (const auto& [group, offsets] : volume->states) {
            for (const auto& [state, offset] : offsets) {
                if (!given.groups.contains(stateGroup(group))) {
                    changes.push_back({.groups = {{stateGroup(group), state}}});
                }
            }
        }
    }
    return changes;
}

/// Those of `first` win.
StartingValues merged(StartingValues first, StartingValues second) {
    first.groups.merge(second.groups);
    first.parameters.merge(second.parameters);
    return first;
}

Layer layerOf(const Score& score, const Node& node, const StartingValues& atStart,
              const StartingValues& given) {
    Layer layer{volumesAbove(score, node), atStart};
    for (const Setting* volume : layer.volumes) {
        for (const auto& [input, curve] : volume->rtpcs) {
            if (const auto known = score.gameParameters.find(input.id);
                known != score.gameParameters.end()) {
                layer.atStart.parameters.try_emplace(input.id, known->second.initial);
            }
        }
    }
    // The largest gain first, for as long as one is left.
    const std::vector<StartingValues> changes = changesOf(layer, given);
    const auto levelWith = [&](const StartingValues& change) {
        return layer.levelWith(merged(layer.raised, change)).value;
    };
    while (!changes.empty() && levelWith({}) < -slight.value) {
        const StartingValues& best = *std::ranges::max_element(changes, {}, levelWith);
        if (levelWith(best) < levelWith({}) + slight.value) {
            break;
        }
        layer.raised = merged(layer.raised, best);
    }
    return layer;
}

} // namespace

Decibels Layer::levelWith(const StartingValues& changes) const {
    const StartingValues values = merged(changes, atStart);
    Decibels level;
    for (const Setting* volume : volumes) {
        level.value += volume->slider.value;
        for (const auto& [input, curve] : volume->rtpcs) {
            const auto value = values.parameters.find(input.id);
            if (input.kind == ControlInput::Kind::gameParameter &&
                value != values.parameters.end()) {
                level.value += curve.at(value->second);
            }
        }
        for (const auto& [group, offsets] : volume->states) {
            const auto state = values.groups.find(stateGroup(group));
            const auto offset =
                offsets.find(state != values.groups.end() ? state->second : stateNone);
            level.value += offset != offsets.end() ? offset->second : 0;
        }
    }
    return level;
}

std::vector<Layer> layersOf(const Score& score, const Node& node,
                            const std::map<ShortId, double>& unmuting,
                            const StartingValues& given) {
    std::vector<Layer> layers;
    for (const ShortId id : node.as<Sound>() ? std::vector{node.identity.id} : node.children) {
        Layer layer =
            layerOf(score, *score.node(id), merged(given, {.parameters = unmuting}), given);
        if (layer.levelWith({}).value - layer.levelWith(layer.raised).value <= heldDown.value) {
            layers.push_back(std::move(layer));
        }
    }
    return layers;
}

std::vector<StartingValues> valuesThatRaise(std::span<const Layer* const> layers) {
    std::vector<StartingValues> sets;
    std::vector<std::vector<const Layer*>> members;
    for (const Layer* layer : layers) {
        const auto suits = [&](std::size_t set) {
            const StartingValues together = merged(sets[set], layer->raised);
            const auto isUp = [&](const Layer* each) {
                return each->levelWith(together).value >=
                       each->levelWith(each->raised).value - slight.value;
            };
            return isUp(layer) && std::ranges::all_of(members[set], isUp);
        };
        std::size_t set = 0;
        while (set < sets.size() && !suits(set)) {
            ++set;
        }
        sets.resize(std::max(sets.size(), set + 1));
        members.resize(sets.size());
        sets[set] = merged(sets[set], layer->raised);
        members[set].push_back(layer);
    }
    return sets;
}

} // namespace segue
