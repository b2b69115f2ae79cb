#include "readers/scene/parameters.hpp"

#include "readers/scene/scene_values.hpp"

#include <fmt/format.h>

namespace segue::scene {
namespace {

constexpr double largestValue = 1e9;

/// Evenly from 0 to 100, unless `at` says otherwise.
std::vector<double> placesOf(const TomlValue& table, const TomlValue& values) {
    const std::size_t count = values.items().size();
    const TomlValue* at = table.find("at");
    if (count < 2 || (at != nullptr && at->items().size() != count)) {
        throw values.error("needs two values or more, and one for each of \"at\"",
                           R"(write at = [20, 80] and volume = [0, 1], for example)");
    }
    std::vector<double> places;
    for (std::size_t index = 0; index < count; ++index) {
        places.push_back(at != nullptr
                             ? at->items()[index].number(-largestValue, largestValue)
                             : 100.0 * static_cast<double>(index) / static_cast<double>(count - 1));
        if (at != nullptr && index > 0 && places[index] <= places[index - 1]) {
            throw at->error("does not rise", "list its values from the lowest to the highest");
        }
    }
    return places;
}

} // namespace

void readFollow(const TomlValue& table, Node& layer, Builder& builder) {
    table.allowOnly({"parameter", "at", "volume", "lowpass", "pitch"});
    const TomlValue& name = table.require("parameter");
    GameParameter& parameter = builder.parameter(checkedName(name.text(), name));
    bool follows = false;
    for (const auto& [key, property, read] :
         {std::tuple{"volume", Property::volume, &volumeDecibels},
          {"lowpass", Property::lowpass, &lowpassAmount},
          {"pitch", Property::pitch, &pitchCents}}) {
        const TomlValue* values = table.find(key);
        if (values == nullptr) {
            continue;
        }
        if (property == Property::pitch && layer.isMusic()) {
            throw values->error("cannot be on a layer that follows a switch", "remove it");
        }
        Curve curve{.scaling =
                        property == Property::volume ? CurveScaling::decibels : CurveScaling::none};
        for (const double place : placesOf(table, *values)) {
            curve.points.push_back({place, read(values->items()[curve.points.size()]).value});
        }
        parameter.min = std::min(parameter.min.value_or(largestValue), curve.points.front().x);
        parameter.max = std::max(parameter.max.value_or(-largestValue), curve.points.back().x);
        layer.settings[property].rtpcs.push_back(
            {{ControlInput::Kind::gameParameter, parameter.identity.id}, std::move(curve)});
        follows = true;
    }
    if (!follows) {
        throw table.error("changes nothing", "give it a list for volume, lowpass or pitch");
    }
    // The game's range is wider than the part of it that a curve uses, and is mostly one of these.
    parameter.initial = std::min(parameter.min.value_or(0), 0.0);
    parameter.min = parameter.initial;
    parameter.max = parameter.max <= 1 ? 1 : std::max(parameter.max.value_or(0), 100.0);
}

void readParameters(const TomlValue& table, Builder& builder) {
    for (const TomlValue& entry : table.entries()) {
        GameParameter& parameter = builder.parameter(checkedName(entry.key(), entry));
        if (!parameter.min) {
            throw entry.error("is followed by no layer",
                              fmt::format("give one follow = {{ parameter = {}, volume = [0, 1] }}",
                                          quoteToml(entry.key())));
        }
        if (entry.isTable()) {
            entry.allowOnly({"initial", "glide"});
            parameter.rampUp = parameter.rampDown = timeOf(entry, "glide").seconds();
            parameter.ramping = parameter.rampUp > 0 ? GameParameter::Ramping::filter
                                                     : GameParameter::Ramping::none;
        }
        if (const TomlValue* initial = entry.isTable() ? entry.find("initial") : &entry) {
            parameter.initial =
                initial->number(*parameter.min, parameter.max.value_or(largestValue));
        }
    }
}

} // namespace segue::scene
