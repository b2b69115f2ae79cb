#include "app/planning/performance.hpp"

#include "app/names/names.hpp"
#include "app/names/picks.hpp"
#include "app/planning/assumed_values.hpp"
#include "base/limits.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

SequencerOptions sequencerOptionsOf(const Programme& programme) {
    if (programme.rate < limits::lowestRate || programme.rate > limits::highestRate) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = fmt::format("{} Hz is not a sample rate", programme.rate.hertz),
                     .cure = fmt::format("choose one from {} to {}", limits::lowestRate.hertz,
                                         limits::highestRate.hertz)});
    }
    Steering steering = programme.frozen;
    Steering picked = bindPicks(programme.source->names(), programme.script.picks);
    steering.playlistItems.merge(picked.playlistItems);
    steering.picks.merge(picked.picks);
    return {programme.rate, programme.script.seed, std::move(steering), programme.resampling,
            programme.keepsEngineGrid};
}

/// On frame 0, parameters go first so that an explicit switch overrides the one that drives it,
/// and both go ahead of the Play. The rest keep their order.
int startingRank(const Input& input) {
    if (input.at.index != 0 || input.action.fade.value.count > 0) {
        return 2;
    }
    switch (input.action.type) {
    case Action::Type::setGameParameter:
        return 0;
    case Action::Type::setGroup:
    case Action::Type::setProperty:
    case Action::Type::mute:
    case Action::Type::unmute:
        return 1;
    default:
        return 2;
    }
}

bool setSameThing(const Action& a, const Action& b) {
    const auto typeOfSetting = [](const Action& action) {
        return action.type == Action::Type::unmute ? Action::Type::mute : action.type;
    };
    return typeOfSetting(a) == typeOfSetting(b) &&
           (a.type == Action::Type::setGroup ? a.group == b.group : a.target == b.target);
}

} // namespace

Performance::Performance(const Programme& programme)
    : score_(programme.source->score()), names_(programme.source->names()), rate_(programme.rate),
      sequencer_(score_, programme.source->media(), diagnostics_, sequencerOptionsOf(programme)) {
    std::vector<Input> inputs;
    const auto add = [&](FramePos at, const std::vector<Action>& actions) {
        for (const Action& action : actions) {
            inputs.push_back({at, action});
        }
        lastInput_ = std::max(lastInput_, at);
    };
    for (const Change& change : programme.script.set) {
        add({}, bind(change));
    }
    for (const Cycle& cycle : programme.script.cycles) {
        cycles_.push_back(bind(cycle));
        add({}, cycles_.back().values.front());
        lastInput_ =
            std::max(lastInput_, frameAt(cycle.every * static_cast<double>(cycle.values.size())));
    }
    for (const TimedChange& timed : programme.script.at) {
        add(frameAt(timed.at), bind(timed.change, timed.ramp));
        lastInput_ = std::max(lastInput_, frameAt(timed.at + timed.ramp));
    }
    if (programme.restartEvery.count > 0) {
        cycles_.push_back(
            {{{startAction(*programme.target)}}, toMilliseconds(programme.restartEvery, rate_)});
    }
    start(programme, std::move(inputs));
}

void Performance::start(const Programme& programme, std::vector<Input> inputs) {
    std::ranges::stable_sort(inputs, {},
                             [](const Input& one) { return std::pair(one.at, startingRank(one)); });
    auto next = inputs.begin();
    for (; next != inputs.end() && startingRank(*next) < 2; ++next) {
        send(*next);
    }
    if (const auto& target = programme.target) {
        for (const Action& action : assumedActions(score_, *target, withOneRound(inputs))) {
            assumed_.push_back(spellGameSync(score_, action));
            send({{}, action});
        }
        if (!programme.isStartedByScript) {
            send({{}, startAction(*target)});
        }
    }
    for (; next != inputs.end(); ++next) {
        send(*next);
    }
}

std::vector<Input> Performance::withOneRound(std::vector<Input> inputs) const {
    for (const BoundCycle& cycle : cycles_) {
        for (std::size_t step = 1; step < cycle.values.size(); ++step) {
            for (const Action& action : cycle.values[step]) {
                inputs.push_back({frameAt(cycle.every * static_cast<double>(step)), action});
            }
        }
    }
    std::ranges::stable_sort(inputs, {}, &Input::at);
    return inputs;
}

std::vector<Action> Performance::bind(const Change& change, Milliseconds ramp) {
    auto actions = bindChange(names_, change, ramp, diagnostics_);
    if (const Action& action = actions.front(); action.type == Action::Type::setGroup) {
        const auto group = score_.groupName(action.group);
        const auto value = score_.valueName(action.group, action.target);
        const auto typedGroup = change.name.substr(change.name.find(':') + 1);
        typedNames_[group + '=' + value] = (parseShortId(group) ? typedGroup : group) + '=' +
                                           (parseShortId(value) ? *change.value : value);
    }
    return actions;
}

Performance::BoundCycle Performance::bind(const Cycle& cycle) {
    if (cycle.values.empty() || !(cycle.every.count >= 1)) {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = "a cycle needs values, and at least 1 ms between its steps",
                     .object = cycle.name,
                     .cure = "give it values, and a time such as 15s",
                     .options = {"cycle NAME=A,B", "every 15s"}});
    }
    BoundCycle bound{.every = cycle.every};
    for (const std::string& value : cycle.values) {
        bound.values.push_back(bind({cycle.name, value}));
    }
    for (const BoundCycle& earlier : cycles_) {
        if (std::ranges::find_first_of(earlier.values.front(), bound.values.front(),
                                       setSameThing) != earlier.values.front().end()) {
            throw twoCyclesOf(cycle.name);
        }
    }
    return bound;
}

void Performance::send(const Input& input) {
    if (inputs_.size() >= limits::voicesPerRender) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = fmt::format("the script makes more than the limit of {} changes",
                                            limits::voicesPerRender),
                     .cure = "step less often, or choose a shorter length"});
    }
    inputs_.push_back(input);
    sequencer_.post(input);
}

FramePos Performance::frameAt(Milliseconds time) const {
    return FramePos{} + toFrames(time, rate_);
}

void Performance::post(FramePos at, const Change& change, Milliseconds ramp) {
    for (const Action& action : bind(change, ramp)) {
        send({at, action});
    }
}

void Performance::advanceTo(FramePos end, const Progress& progress) {
    // In strides, so that cycles are never queued far ahead and a long plan can be cancelled.
    const Frames stride = toFrames(fromSeconds(60), rate_);
    while (sequencer_.now() < end) {
        const FramePos until = std::min(end, sequencer_.now() + stride);
        for (BoundCycle& cycle : cycles_) {
            for (;; ++cycle.nextStep) {
                const FramePos at = frameAt(cycle.every * static_cast<double>(cycle.nextStep));
                if (at >= until) {
                    break;
                }
                for (const Action& action : cycle.values[cycle.nextStep % cycle.values.size()]) {
                    send({at, action});
                }
            }
        }
        sequencer_.advanceTo(until);
        if (progress && !progress(0)) {
            throw cancelled();
        }
    }
}

Timeline Performance::takeTimeline() {
    Timeline timeline = sequencer_.takeTimeline();
    for (Marker& marker : timeline.markers) {
        marker = named(std::move(marker));
    }
    return timeline;
}

Marker Performance::named(Marker marker) const {
    if (marker.kind == Marker::Kind::change) {
        if (const auto found = typedNames_.find(marker.detail); found != typedNames_.end()) {
            marker.detail = found->second;
        }
    }
    return marker;
}

} // namespace segue
