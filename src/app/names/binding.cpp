#include "app/names/binding.hpp"

#include "app/names/names.hpp"
#include "app/names/picks.hpp"
#include "app/planning/assumed_values.hpp"
#include "base/text.hpp"
#include "sequencer/reach.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

bool answersTo(const Identity& identity, std::string_view typed) {
    return sameName(identity.name, typed) || identity.id == hashName(typed) ||
           identity.id == parseShortId(typed) || equalsIgnoringCase(identity.guid, typed);
}

std::string_view prefixOf(GroupRef::Kind kind) {
    return kind == GroupRef::Kind::stateGroup ? "state" : "switch";
}

/// The game syncs that a name can mean.
struct Syncs {
    std::vector<GroupRef> groups;
    const GameParameter* parameter = nullptr;

    std::size_t size() const { return groups.size() + (parameter != nullptr ? 1 : 0); }
};

Syncs findSyncs(const Score& score, std::string_view name) {
    std::string_view wanted;
    for (const std::string_view prefix : {"switch", "state", "parameter"}) {
        wanted = wanted.empty() && takePrefix(name, prefix) ? prefix : wanted;
    }
    Syncs found;
    for (const auto& [ref, group] : score.groups) {
        if ((wanted.empty() || wanted == prefixOf(ref.kind)) && answersTo(group.identity, name)) {
            found.groups.push_back(ref);
        }
    }
    for (const auto& [id, parameter] : score.gameParameters) {
        if ((wanted.empty() || wanted == "parameter") && answersTo(parameter.identity, name)) {
            found.parameter = &parameter;
        }
    }
    return found;
}

Error unknownSync(const Score& score, const std::string& name) {
    std::vector<std::string> names;
    names.reserve(score.groups.size() + score.gameParameters.size());
    for (const auto& [ref, group] : score.groups) {
        names.push_back(group.identity.name);
    }
    for (const auto& [id, parameter] : score.gameParameters) {
        names.push_back(parameter.identity.name);
    }
    return Error(
        {.kind = DiagnosticKind::unknownName,
         .message = fmt::format("there is no switch, state or game parameter \"{}\"", name),
         .file = score.files.empty() ? "" : score.files.front(),
         .cure = suggestName(name, names, "`segue list` shows those that there are")});
}

std::optional<ShortId> findValue(const Score& score, GroupRef ref, std::string_view typed) {
    for (const Identity& value : score.group(ref)->values) {
        if (answersTo(value, typed)) {
            return value.id;
        }
    }
    if (equalsIgnoringCase(typed, "None")) {
        return ref.kind == GroupRef::Kind::stateGroup ? stateNone : nothing;
    }
    return std::nullopt;
}

/// Banks keep only the values that something in them uses, so another may still be the game's.
Action bindUnlistedValue(const Score& score, GroupRef ref, const Change& change,
                         Diagnostics& diagnostics) {
    const Group& group = *score.group(ref);
    std::vector<std::string> names;
    names.reserve(group.values.size());
    for (const Identity& value : group.values) {
        names.push_back(value.name);
    }
    Diagnostic problem{.kind = DiagnosticKind::unknownName,
                       .message = fmt::format("has no value \"{}\"", *change.value),
                       .file = group.identity.file,
                       .object = change.name};
    if (!isNameless(group.identity) && std::ranges::none_of(group.values, isNameless)) {
        const auto nearest = nearestName(*change.value, names);
        problem.cure = (nearest ? fmt::format("did you mean \"{}\"? Its", *nearest) : "its") +
                       " values are " + (names.empty() ? "None" : listNames(names));
        throw Error(problem);
    }
    problem.severity = Severity::warning;
    problem.message += " that the banks use";
    problem.cure = "check its spelling";
    diagnostics.add(problem);
    return setGroupAction(ref, parseShortId(*change.value).value_or(hashName(*change.value)));
}

Action bindParameter(const GameParameter& parameter, const Change& change, Milliseconds ramp,
                     Diagnostics& diagnostics) {
    const auto value = parseNumber(*change.value);
    if (!value) {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = fmt::format("is a game parameter, and \"{}\" is not a number",
                                            *change.value),
                     .object = change.name,
                     .cure = "write a number such as 50 or 0.5"});
    }
    if (parameter.min && parameter.max && (*value < *parameter.min || *value > *parameter.max)) {
        diagnostics.add({.severity = Severity::warning,
                         .kind = DiagnosticKind::outOfRange,
                         .message = fmt::format("{} is outside its range of {} to {}", *value,
                                                *parameter.min, *parameter.max),
                         .object = change.name});
    }
    return setGameParameterAction(parameter.identity.id, *value, ramp);
}

std::vector<Action> bindAssignment(const Score& score, const Change& change, Milliseconds ramp,
                                   Diagnostics& diagnostics) {
    const Syncs syncs = findSyncs(score, change.name);
    if (syncs.size() == 0) {
        throw unknownSync(score, change.name);
    }
    std::vector<Action> actions;
    for (const GroupRef ref : syncs.groups) {
        if (const auto value = findValue(score, ref, *change.value)) {
            actions.push_back(setGroupAction(ref, *value));
        }
    }
    const bool suitsParameter =
        syncs.groups.empty() || ramp.count > 0 || (actions.empty() && parseNumber(*change.value));
    if (syncs.parameter != nullptr && suitsParameter) {
        return {bindParameter(*syncs.parameter, change, ramp, diagnostics)};
    }
    if (ramp.count > 0) {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = "is not a game parameter, so it cannot ramp",
                     .object = change.name,
                     .cure = "set it at once",
                     .options = {"at"}});
    }
    if (actions.empty()) {
        return {bindUnlistedValue(score, syncs.groups.front(), change, diagnostics)};
    }
    if (actions.size() > 1) {
        diagnostics.add({.severity = Severity::note,
                         .kind = DiagnosticKind::sharedName,
                         .message = "is a switch group and a state group, and both are set",
                         .object = change.name,
                         .cure = "put \"switch:\" or \"state:\" before it to set only one"});
    }
    return actions;
}

/// "volume:LAYER=-6" and "mute:LAYER=on": a scene's faders. Nothing for any other change.
std::optional<Action> bindFader(const Score& score, const Change& change, Milliseconds ramp) {
    std::string_view name = change.name;
    const bool isVolume = takePrefix(name, "volume");
    if (!isVolume && !takePrefix(name, "mute")) {
        return std::nullopt;
    }
    std::vector<std::string> layers;
    layers.reserve(score.layers.size());
    for (const ShortId layer : score.layers) {
        layers.push_back(score.nodeName(layer));
    }
    const auto layer =
        std::ranges::find_if(layers, [&](const auto& known) { return sameName(known, name); });
    if (layer == layers.end()) {
        throw Error({.kind = DiagnosticKind::unknownName,
                     .message = fmt::format("there is no layer \"{}\"", name),
                     .cure = suggestName(name, layers, "only the layers of a scene have faders")});
    }
    const auto decibels = parseNumber(*change.value);
    const bool mutes = equalsIgnoringCase(*change.value, "on");
    if (isVolume ? !decibels || *decibels > 96
                 : !mutes && !equalsIgnoringCase(*change.value, "off")) {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = fmt::format("cannot be \"{}\"", *change.value),
                     .object = change.name,
                     .cure = isVolume ? "give a number of dB, such as -6" : "write on or off"});
    }
    const auto muting = mutes ? Action::Type::mute : Action::Type::unmute;
    return Action{.type = isVolume ? Action::Type::setProperty : muting,
                  .target = score.layers[layer - layers.begin()],
                  .fade = {ramp},
                  .property = Property::volume,
                  .value = {decibels.value_or(0)}};
}

ShortId findTrigger(const Score& score, std::string_view name) {
    for (const auto& [id, trigger] : score.triggers) {
        if (answersTo(trigger, name)) {
            return id;
        }
    }
    return nothing;
}

/// As the game does, by the hash of its name or by its id.
ShortId findEvent(const Score& score, std::string_view name) {
    const ShortId id = score.events.contains(hashName(name)) ? hashName(name)
                                                             : parseShortId(name).value_or(nothing);
    return score.events.contains(id) ? id : nothing;
}

Error unknownPost(const Score& score, const std::string& name) {
    std::vector<std::string> names;
    names.reserve(score.events.size() + score.triggers.size());
    for (const auto& [id, event] : score.events) {
        names.push_back(event.identity.name);
    }
    for (const auto& [id, trigger] : score.triggers) {
        names.push_back(trigger.name);
    }
    return Error(
        {.kind = DiagnosticKind::unknownName,
         .message = fmt::format("there is no event or trigger \"{}\"", name),
         .file = score.files.empty() ? "" : score.files.front(),
         .cure = findSyncs(score, name).size() > 0
                     ? fmt::format("to set it, write {}=VALUE", name)
                     : suggestName(name, names, "`segue list` shows those that there are")});
}

Action bindPost(const NameIndex& names, const std::string& typed, Diagnostics& diagnostics) {
    const Score& score = names.score();
    std::string_view name = typed;
    const bool onlyTrigger = takePrefix(name, "trigger");
    const ShortId trigger = findTrigger(score, name);
    const ShortId event = onlyTrigger ? nothing : findEvent(score, name);
    if (event != nothing) {
        if (trigger != nothing) {
            diagnostics.add({.severity = Severity::note,
                             .kind = DiagnosticKind::sharedName,
                             .message = fmt::format("\"{}\" means the event", name),
                             .cure = fmt::format("for the trigger, write \"trigger:{}\"", name)});
        }
        return postEventAction(event);
    }
    if (trigger != nothing) {
        return triggerAction(trigger);
    }
    try {
        return startAction(resolveTarget(names, typed, diagnostics));
    } catch (const Error& error) {
        throw error.diagnostic.kind == DiagnosticKind::unknownName ? unknownPost(score, typed)
                                                                   : error;
    }
}

/// With its prefix only where the bare name would mean something else too.
std::string spellSync(const Score& score, std::string_view prefix, const std::string& name) {
    return findSyncs(score, name).size() > 1 ? fmt::format("{}:{}", prefix, name) : name;
}

std::string spellPost(const NameIndex& names, const Target& target) {
    auto text = spellTarget(names, target);
    if (text.empty() || findTrigger(names.score(), text) != nothing) {
        return fmt::format("{}:{}", nameOf(target.type), target.identity.name);
    }
    return text;
}

} // namespace

Action startAction(const Target& target) {
    return target.type == ObjectType::event ? postEventAction(target.identity.id)
                                            : playAction(target.identity.id);
}

std::vector<Action> bindChange(const NameIndex& names, const Change& change, Milliseconds ramp,
                               Diagnostics& diagnostics) {
    const Score& score = names.score();
    if (trim(change.name).empty()) {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = "a change has no name",
                     .cure = "write NAME=VALUE, or the name of an event or a trigger"});
    }
    if (change.value) {
        const auto fader = bindFader(score, change, ramp);
        return fader ? std::vector{*fader} : bindAssignment(score, change, ramp, diagnostics);
    }
    return {bindPost(names, change.name, diagnostics)};
}

Change spellAction(const NameIndex& names, const Action& action) {
    if (action.type == Action::Type::postEvent) {
        return {spellPost(names, eventTarget(names.score(), action.target))};
    }
    if (action.type == Action::Type::play) {
        return {spellPost(names, nodeTarget(names.score(), action.target))};
    }
    return spellGameSync(names.score(), action);
}

Change spellGameSync(const Score& score, const Action& action) {
    const auto id = std::to_string(action.target);
    switch (action.type) {
    case Action::Type::setGroup:
        return {spellSync(score, prefixOf(action.group.kind), score.groupName(action.group)),
                action.target == nothing ? "None" : score.valueName(action.group, action.target)};
    case Action::Type::setGameParameter: {
        const auto found = score.gameParameters.find(action.target);
        const auto& name = found != score.gameParameters.end() ? found->second.identity.name : id;
        return {spellSync(score, "parameter", name), fmt::format("{}", action.value.value)};
    }
    case Action::Type::trigger: {
        const auto found = score.triggers.find(action.target);
        const auto& name = found != score.triggers.end() ? found->second.name : id;
        const bool shared = findEvent(score, name) != nothing;
        return {shared ? "trigger:" + name : name};
    }
    default:
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = "a script can only set, post and play",
                     .cure = "post an event that has this action"});
    }
}

Script scriptFrom(const NameIndex& names, const Target& target, std::span<const Input> inputs,
                  const SequencerOptions& options) {
    const Score& score = names.score();
    Script script{.picks = spellPicks(names, options.steering), .seed = options.seed};
    const Action start = startAction(target);
    bool started = false;
    for (const auto& [at, action] : inputs) {
        const bool atStart = at.index == 0;
        if (atStart && !started && action.type == start.type && action.target == start.target) {
            started = true;
            continue;
        }
        Change change = spellAction(names, action);
        if (!atStart || !change.value || action.fade.value.count > 0) {
            script.at.push_back({shortestTime(at, options.rate), change, action.fade.value});
            continue;
        }
        script.set.push_back(std::move(change));
    }
    // Unless it is told that they are meant to stay as they are, a plan would fill these in.
    for (const Action& action : actionsAgainstAssuming(score, target, inputs)) {
        script.set.push_back(spellAction(names, action));
    }
    return script;
}

} // namespace segue
