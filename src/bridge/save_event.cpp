#include "bridge/save_event.hpp"

#include "app/script/command_line.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

using WwiseType = wwise::EventAction::Type;

/// Far more than anyone would want to see in the Event Editor.
constexpr std::size_t mostEventActions = 1000;

const std::string& guidOfValue(const Group& group, ShortId value) {
    const auto found = std::ranges::find(group.values, value, &Identity::id);
    if (found == group.values.end() || found->guid.empty()) {
        throw Error({.kind = DiagnosticKind::notSaveable,
                     .message = "the script gives it a value that is no object in the project",
                     .object = group.identity.label(),
                     .cure = "choose one of the values that `segue list` shows"});
    }
    return found->guid;
}

wwise::EventAction toEventAction(const Score& score, const Action& action) {
    switch (action.type) {
    case Action::Type::setGroup:
        return {action.group.kind == GroupRef::Kind::stateGroup ? WwiseType::setState
                                                                : WwiseType::setSwitch,
                guidOfValue(score.groups.at(action.group), action.target)};
    case Action::Type::setGameParameter:
        return {.type = WwiseType::setGameParameter,
                .target = score.gameParameters.at(action.target).identity.guid,
                .value = action.value.value,
                .ramp = action.fade.value};
    case Action::Type::trigger:
        return {WwiseType::trigger, score.triggers.at(action.target).guid};
    case Action::Type::postEvent:
        return {WwiseType::postEvent, score.events.at(action.target).identity.guid};
    case Action::Type::play:
        return {WwiseType::play, score.nodes.at(action.target).identity.guid};
    default:
        throw Error({.kind = DiagnosticKind::notSaveable,
                     .message = "the script sets a volume or a mute",
                     .object = score.nodeName(action.target),
                     .cure = "leave that out, and add it to the Event in Wwise"});
    }
}

void refuseWhatWwiseCannotHold(std::span<const wwise::EventAction> actions) {
    if (actions.size() > mostEventActions) {
        throw Error(
            {.kind = DiagnosticKind::limit,
             .message = fmt::format("the Event would need more than {} actions", mostEventActions),
             .cure = "shorten the length, or step less often",
             .options = {"length", "every"}});
    }
    for (const wwise::EventAction& action : actions) {
        if (action.ramp > wwise::longestActionFade) {
            throw Error({.kind = DiagnosticKind::notSaveable,
                         .message = fmt::format("a ramp lasts {}, and Wwise fades for 60 s at most",
                                                formatTime(action.ramp)),
                         .cure = "shorten the ramp, or divide it into several",
                         .options = {"ramp"}});
        }
    }
    if (!actions.empty() && actions.back().delay > wwise::longestActionDelay) {
        throw Error({.kind = DiagnosticKind::notSaveable,
                     .message = fmt::format("a change comes at {}, and Wwise delays an action by "
                                            "10 minutes at most",
                                            formatTime(actions.back().delay)),
                     .cure = "shorten the length, or move the change earlier",
                     .options = {"length"}});
    }
}

/// Wwise takes letters, digits and underscores, and no digit first.
bool fitsEventName(unsigned char character) {
    return character < 0x80 && (std::isalnum(character) != 0 || character == '_');
}

std::string eventName(const std::string& wanted, const Target& target) {
    if (wanted.empty()) {
        auto name = "Segue_" + target.identity.name;
        std::ranges::replace_if(name, std::not_fn(fitsEventName), '_');
        return name;
    }
    if (!std::ranges::all_of(wanted, fitsEventName) || std::isdigit(wanted.front()) != 0) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = fmt::format("Wwise cannot call an Event \"{}\"", wanted),
                     .cure = "use letters, digits and underscores, and start with a letter"});
    }
    return wanted;
}

} // namespace

std::vector<wwise::EventAction> eventActions(const Source& source, const Target& target,
                                             const Script& script, Diagnostics& diagnostics) {
    const Plan plan = makePlan(source, target, script);
    if (!script.picks.empty() || script.seed != 0 || script.from.count > 0 ||
        script.fadeOut.count > 0) {
        diagnostics.add({.severity = Severity::warning,
                         .kind = DiagnosticKind::notSaved,
                         .message =
                             "an Event cannot hold a seed, picks, a later start or a fade-out, so "
                             "it plays from the start and Wwise makes its own choices"});
    }

    std::vector<wwise::EventAction> actions;
    for (const Input& input : plan.inputs) {
        if (input.at < plan.range.end || input.at.index == 0) {
            actions.push_back(toEventAction(source.score(), input.action));
            actions.back().delay = shortestTime(input.at, PlanOptions{}.rate);
        }
    }
    refuseWhatWwiseCannotHold(actions);
    return actions;
}

wwise::Object saveAsEvent(const wwise::Authoring& authoring, const Source& source,
                          const Target& target, const Script& script, const std::string& name,
                          Diagnostics& diagnostics) {
    const auto notes = "Made by Segue from: " + joinArguments(scriptArguments(script));
    return authoring.createEvent(eventName(name, target),
                                 eventActions(source, target, script, diagnostics), notes);
}

} // namespace segue
