#include "sequencer/muting.hpp"

#include <algorithm>

namespace segue {
namespace {

using ParameterValues = std::map<ShortId, double>;

ParameterValues mutingOfOne(const Score& score, const Node& node) {
    // Below the last bit of 16-bit audio.
    constexpr double inaudibleDecibels = -96;
    ParameterValues muting;
    for (const Setting* volume : volumesAbove(score, node)) {
        for (const auto& [input, curve] : volume->rtpcs) {
            const auto parameter = score.gameParameters.find(input.id);
            if (input.kind != ControlInput::Kind::gameParameter ||
                parameter == score.gameParameters.end() ||
                curve.at(parameter->second.initial) > inaudibleDecibels) {
                continue;
            }
            const CurvePoint open = std::ranges::min(
                curve.points, {}, [](const CurvePoint& point) { return std::abs(point.y); });
            if (open.y > inaudibleDecibels) {
                muting.try_emplace(input.id, open.x);
            }
        }
    }
    return muting;
}

/// Narrows `common` to what also mutes each track and sound in `node`.
void keepCommonMuting(const Score& score, const Node& node,
                      std::optional<ParameterValues>& common) {
    for (const ShortId child : node.children) {
        if (!common || !common->empty()) {
            keepCommonMuting(score, *score.node(child), common);
        }
    }
    if (node.as<Track>() != nullptr || node.as<Sound>() != nullptr) {
        const ParameterValues own = mutingOfOne(score, node);
        common = common.value_or(own);
        std::erase_if(*common, [&](const auto& entry) { return !own.contains(entry.first); });
    }
}

} // namespace

std::vector<const Setting*> volumesAbove(const Score& score, const Node& node) {
    std::vector<const Setting*> volumes;
    const auto add = [&](const Mixable& object) {
        for (const Property property : {Property::volume, Property::makeUpGain, Property::busVolume,
                                        Property::outputBusVolume}) {
            if (const auto setting = object.settings.find(property);
                setting != object.settings.end()) {
                volumes.push_back(&setting->second);
            }
        }
    };
    for (const Node* above = &node; above != nullptr; above = score.node(above->parent)) {
        add(*above);
    }
    for (const Bus* bus = score.bus(node.outputBus.value); bus != nullptr;
         bus = score.bus(bus->parent)) {
        add(*bus);
    }
    return volumes;
}

std::map<ShortId, double> mutingParameters(const Score& score, ShortId id) {
    std::optional<ParameterValues> common;
    if (const Node* node = score.node(id)) {
        keepCommonMuting(score, *node, common);
    }
    return common.value_or(ParameterValues{});
}

} // namespace segue
