#include "sequencer/mix/control_builder.hpp"

namespace segue {

void ControlBuilder::add(Control& control, ShortId object, const Settings& settings,
                         Property property, Modulation& voice) {
    const auto found = settings.find(property);
    if (found == settings.end()) {
        return;
    }
    const Setting& setting = found->second;
    const double neutral = property == Property::playbackSpeed ? 1 : 0;
    const auto purpose =
        static_cast<Draw>(static_cast<int>(Draw::firstProperty) + static_cast<int>(property));
    const double slider = stage_.draw(setting.slider, object, purpose);
    control.constant = control.combined(control.constant, slider == 0 ? neutral : slider);
    for (const auto& rtpc : setting.rtpcs) {
        addRtpc(control, rtpc.input, rtpc.curve, voice);
    }
    for (const auto& offsets : setting.states) {
        control.terms.push_back({states_.signalOf(object, offsets, {neutral, glideOf(property)})});
    }
    if (setting.setByActions && property != Property::playbackSpeed) {
        control.terms.push_back({actions_.offsetOf(object, property)});
    }
}

void ControlBuilder::addRtpc(Control& control, ControlInput input, const Curve& curve,
                             Modulation& voice) {
    if (curve.points.empty()) {
        return;
    }
    if (input.kind == ControlInput::Kind::gameParameter) {
        control.terms.push_back({syncs_.parameter(input.id), &curve});
    } else if (input.kind == ControlInput::Kind::modulator) {
        if (const auto signal = modulators_.signalOf(input.id, voice)) {
            control.terms.push_back({*signal, &curve});
        }
    } else if (const std::optional<int> value = voice.valueOf(input)) {
        control.constant = control.combined(control.constant, curve.at(*value));
    }
}

std::optional<double> ControlBuilder::read(const Mixable& object, Property property,
                                           std::optional<Note> note) {
    if (!object.settings.contains(property)) {
        return std::nullopt;
    }
    Control control;
    Modulation modulation{.note = note};
    add(control, object, property, modulation);
    return signals_.value(control);
}

void ControlBuilder::addMute(Control& decibels, const Mixable& object) {
    if (object.mutedByActions) {
        decibels.terms.push_back({actions_.muteOf(object.identity.id)});
    }
}

/// A guess, from one bank: an RTPC takes the place of an effect's slider and does not add to it.
Control ControlBuilder::effectParameter(ShortId effect, const Setting& setting, Modulation& voice) {
    Control control;
    for (const auto& rtpc : setting.rtpcs) {
        addRtpc(control, rtpc.input, rtpc.curve, voice);
    }
    if (control.terms.empty() && control.constant == 0) {
        control.constant = stage_.draw(setting.slider, effect, Draw::value);
    }
    for (const auto& offsets : setting.states) {
        control.terms.push_back({states_.signalOf(effect, offsets, {})});
    }
    return control;
}

} // namespace segue
