#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

namespace segue::project {
namespace {

void readStateTransitions(const Fields& fields, Group& group) {
    Reading& reading = fields.reading;
    group.defaultTransition = fields.seconds("DefaultTransitionTime", 1);
    for (const auto entry : fields.element.child("TransitionList")) {
        const ShortId from = reading.idOf(entry.child("StartState"), Kind::groupValue);
        const ShortId to = reading.idOf(entry.child("EndState"), Kind::groupValue);
        if (from == 0 || to == 0) {
            continue;
        }
        const auto time = fromSeconds(reading.number(entry, "Time"));
        group.transitions.push_back({from, to, time});
        if (reading.number(entry, "IsShared") != 0) {
            group.transitions.push_back({to, from, time});
        }
    }
}

/// A guess: the curve's y counts the switches from 1, in the order of the file.
void readSwitchSteps(const Fields& fields, Group& group) {
    const auto binding = fields.element.child("SwitchOnRTPC");
    group.drivenBy = fields.reading.idOf(binding.child("GameParameterRef"), Kind::gameParameter);
    for (const auto& point : readCurve(binding.child("Curve"), fields.reading).points) {
        const bool known = point.y >= 1 && point.y <= static_cast<double>(group.values.size());
        group.steps.push_back(
            {point.x, known ? group.values[static_cast<std::size_t>(point.y) - 1].id : 0});
    }
}

} // namespace

Group readGroup(const Fields& fields) {
    Reading& reading = fields.reading;
    Group group{.identity = identityOf(*reading.object, reading)};
    for (const auto element : fields.children) {
        if (const Object* value = reading.find(element)) {
            group.values.push_back(identityOf(*value, reading));
        }
    }
    if (reading.object->kind == Kind::stateGroup) {
        readStateTransitions(fields, group);
    } else if (fields.flag("UseGameParameter")) {
        readSwitchSteps(fields, group);
    }
    return group;
}

GameParameter readGameParameter(const Fields& fields) {
    using Ramping = GameParameter::Ramping;
    const double min = fields.number("Min");
    GameParameter parameter{.identity = identityOf(*fields.reading.object, fields.reading),
                            .min = min,
                            .max = std::max(min, fields.number("Max", 100)),
                            .initial = fields.number("InitialValue", 50),
                            .ramping =
                                fields.choice("RTPCRamping", Ramping::none, Ramping::filter)};
    if (parameter.ramping == Ramping::slew) {
        parameter.rampUp = fields.number("SlewRateUp", 50);
        parameter.rampDown = fields.number("SlewRateDown", 50);
    } else if (parameter.ramping == Ramping::filter) {
        parameter.rampUp = fields.number("FilterTimeUp");
        parameter.rampDown = fields.number("FilterTimeDown");
    }
    return parameter;
}

} // namespace segue::project
