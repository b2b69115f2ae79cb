#include "sequencer/mix/action_offsets.hpp"

namespace segue {

Move::Glide glideOf(Property property) {
    const bool isSend =
        property >= Property::auxSendVolume0 && property <= Property::auxSendVolume3;
    const bool inDecibels = isSend || property == Property::volume ||
                            property == Property::makeUpGain || property == Property::busVolume ||
                            property == Property::outputBusVolume;
    return inDecibels ? Move::Glide::inGain : Move::Glide::linear;
}

SignalIndex ActionOffsets::signalOf(const Key& key) {
    const auto [entry, isNew] = signalByKey_.try_emplace(key);
    if (isNew) {
        entry->second = signals_.add({});
    }
    return entry->second;
}

SignalIndex ActionOffsets::offsetOf(ShortId object, Property property) {
    return signalOf({object, property});
}

SignalIndex ActionOffsets::muteOf(ShortId object) {
    return signalOf({object, std::nullopt});
}

double ActionOffsets::targetOf(const Action& action) {
    if (action.type != Action::Type::setProperty) {
        return action.type == Action::Type::mute ? silence.value : 0;
    }
    const double value = stage_.draw(action.value, action.id, Draw::value);
    if (action.property >= Property::bypassEffect0) {
        // A bypass replaces the object's own check box, where other actions add to a slider.
        const Mixable* object = stage_.score.node(action.target);
        object = object != nullptr ? object : stage_.score.bus(action.target);
        const bool hasOwn = object != nullptr && object->settings.contains(action.property);
        return value - (hasOwn ? object->settings.at(action.property).slider.value : 0);
    }
    const auto& moves = stage_.timeline.signals[offsetOf(action.target, action.property)].moves;
    return value + (action.relative && !moves.empty() ? moves.back().to : 0);
}

void ActionOffsets::apply(const Action& action) {
    const bool isMute = action.type == Action::Type::mute || action.type == Action::Type::unmute;
    const auto property = isMute ? std::nullopt : std::optional(action.property);
    const double target = targetOf(action);
    const Frames fade = stage_.grid.fadeLength(stage_.draw(action.fade, action.id, Draw::fade));
    const auto glide = glideOf(property.value_or(Property::volume));
    if (action.target != 0) {
        signals_.move(signalOf({action.target, property}), target, fade, action.heardShape(),
                      glide);
        return;
    }
    for (const auto& [key, signal] : signalByKey_) {
        if (key.second == property && std::ranges::count(action.exceptions, key.first) == 0) {
            signals_.move(signal, target, fade, action.heardShape(), glide);
        }
    }
}

} // namespace segue
