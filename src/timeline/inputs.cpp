#include "timeline/inputs.hpp"

namespace segue {

Action playAction(ShortId node) {
    return {.type = Action::Type::play, .target = node};
}

Action postEventAction(ShortId event) {
    return {.type = Action::Type::postEvent, .target = event};
}

Action triggerAction(ShortId trigger) {
    return {.type = Action::Type::trigger, .target = trigger};
}

Action setGroupAction(GroupRef group, ShortId value) {
    return {.type = Action::Type::setGroup, .target = value, .group = group};
}

Action setGameParameterAction(ShortId parameter, double value, Milliseconds ramp) {
    return {.type = Action::Type::setGameParameter,
            .target = parameter,
            .fade = {ramp},
            .value = {value}};
}

} // namespace segue
