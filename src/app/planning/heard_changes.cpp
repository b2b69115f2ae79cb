#include "app/planning/heard_changes.hpp"

#include "base/limits.hpp"
#include "sequencer/music/rules.hpp"

namespace segue {
namespace {

/// What a list of inputs does to the game syncs, with the actions of the events that it posts.
class SyncHistory {
public:
    GroupValues start;
    /// The groups that have been set since the start, at first and after each change. None repeats.
    std::vector<GroupValues> stages{{}};
    /// What is set or triggered after the start.
    Drivers changed;
    std::set<ShortId> played;
    /// Whether `stages` has all of them.
    bool isWhole = true;

    SyncHistory(const Score& score, std::span<const Input> inputs) : score_(score) {
        std::vector<const Input*> byTime;
        std::ranges::transform(inputs, std::back_inserter(byTime),
                               [](const Input& input) { return &input; });
        std::ranges::stable_sort(byTime, {}, &Input::at);
        for (const Input* input : byTime) {
            std::set<ShortId> posted;
            add(input->action, input->at.index == 0, posted);
        }
    }

private:
    void add(const Action& action, bool isAtStart, std::set<ShortId>& posted) {
        const auto event = score_.events.find(action.target);
        if (action.type == Action::Type::setGroup) {
            set(action.group, action.target, isAtStart);
        } else if (action.type == Action::Type::setGameParameter) {
            move(action.target, action.value.value, isAtStart && action.fade.value.count <= 0);
        } else if (action.type == Action::Type::trigger) {
            changed.triggers.insert(action.target);
        } else if (action.type == Action::Type::play) {
            played.insert(action.target);
        } else if (action.type == Action::Type::postEvent && event != score_.events.end() &&
                   std::cmp_less(posted.size(), limits::nesting) &&
                   posted.insert(action.target).second) {
            for (const Action& inner : event->second.actions) {
                add(inner, isAtStart && inner.delay.value.count <= 0, posted);
            }
        }
    }

    void move(ShortId parameter, double value, bool isAtStart) {
        if (!isAtStart) {
            changed.gameParameters.insert(parameter);
        }
        for (const auto& [ref, group] : score_.groups) {
            if (group.drivenBy == parameter) {
                set(ref, valueSelectedBy(group, value), isAtStart);
            }
        }
    }

    void set(GroupRef group, ShortId value, bool isAtStart) {
        // The search takes time in proportion to their square.
        constexpr std::size_t mostStages = 24;
        if (isAtStart) {
            start[group] = value;
            return;
        }
        changed.groups.insert(group);
        latest_[group] = value;
        if (std::ranges::count(stages, latest_) == 0) {
            isWhole = isWhole && stages.size() < mostStages;
            if (isWhole) {
                stages.push_back(latest_);
            }
        }
    }

    const Score& score_;
    GroupValues latest_;
};

GroupValues laidOver(GroupValues top, const GroupValues& bottom) {
    top.insert(bottom.begin(), bottom.end());
    return top;
}

/// Judges the changes of a SyncHistory in one node, under any starting values.
class ChangeHearing {
public:
    enum class Effect { none, onMix, onChoice };

    ChangeHearing(const Score& score, const Node& node, const SyncHistory& history)
        : score_(score), node_(node), history_(history) {}

    bool isDrivenBy(GroupRef group) { return driversIn(node_.identity.id).groups.contains(group); }

    Effect effectOf(GroupRef group, const GroupValues& start) {
        std::set<ShortId> values;
        for (const GroupValues& stage : history_.stages) {
            values.insert(valueIn(laidOver(stage, start), group));
        }
        Effect effect = Effect::none;
        for (const GroupValues& stage : history_.stages) {
            const Choice now = choiceFor(laidOver(stage, start));
            for (const ShortId value : values) {
                if (choiceFor(laidOver({{group, value}}, laidOver(stage, start))) != now) {
                    return Effect::onChoice;
                }
            }
            const auto follows = [&](ShortId leaf) {
                return driversIn(leaf).groups.contains(group);
            };
            effect = values.size() > 1 && std::ranges::any_of(now.leaves, follows) ? Effect::onMix
                                                                                   : effect;
        }
        return effect;
    }

    /// Greater where more of the changes are heard.
    int merit(const GroupValues& start) {
        int merit = 0;
        for (const GroupRef group : history_.changed.groups) {
            merit += isDrivenBy(group) ? static_cast<int>(effectOf(group, start)) : 0;
        }
        std::set<ShortId> parameters;
        std::set<ShortId> triggers;
        for (const GroupValues& stage : history_.stages) {
            for (const ShortId leaf : choiceFor(laidOver(stage, start)).leaves) {
                const Drivers& drivers = driversIn(leaf);
                std::ranges::set_intersection(drivers.gameParameters,
                                              history_.changed.gameParameters,
                                              std::inserter(parameters, parameters.end()));
                std::ranges::set_intersection(drivers.triggers, history_.changed.triggers,
                                              std::inserter(triggers, triggers.end()));
            }
        }
        return merit + static_cast<int>(parameters.size() + triggers.size());
    }

    /// The merit that no start can pass.
    int ceiling() {
        const Drivers& drivers = driversIn(node_.identity.id);
        const Drivers& changed = history_.changed;
        const auto shared = [](const auto& a, const auto& b) {
            return static_cast<int>(
                std::ranges::count_if(a, [&](const auto& item) { return b.contains(item); }));
        };
        return shared(changed.groups, drivers.groups) * static_cast<int>(Effect::onChoice) +
               shared(changed.gameParameters, drivers.gameParameters) +
               shared(changed.triggers, drivers.triggers);
    }

    bool playsUnder(const GroupValues& values) const { return !choiceFor(values).leaves.empty(); }

private:
    struct Choice {
        /// The playlists and segments that may play.
        std::vector<ShortId> leaves;
        /// The arguments of containers that start again on every change.
        std::vector<ShortId> restarting;

        bool operator==(const Choice&) const = default;
    };

    ShortId valueIn(const GroupValues& values, GroupRef group) const {
        return values.contains(group) ? values.at(group) : initialValueOf(score_, group);
    }

    Choice choiceFor(const GroupValues& values) const {
        Choice choice;
        std::set<ShortId> visited;
        for (std::vector<const Node*> open{&node_}; !open.empty();) {
            const Node* node = open.back();
            open.pop_back();
            if (node == nullptr || !visited.insert(node->identity.id).second) {
                continue;
            }
            const auto* container = node->as<MusicSwitch>();
            if (container == nullptr) {
                choice.leaves.push_back(node->identity.id);
                continue;
            }
            std::vector<ShortId> path;
            std::ranges::transform(container->arguments, std::back_inserter(path),
                                   [&](GroupRef group) { return valueIn(values, group); });
            if (!container->continuePlay) {
                choice.restarting.insert(choice.restarting.end(), path.begin(), path.end());
            }
            for (const MusicSwitch::Entry* entry : matchEntries(*container, path)) {
                open.push_back(score_.node(entry->target));
            }
        }
        return choice;
    }

    const Drivers& driversIn(ShortId node) {
        const auto [entry, isNew] = drivers_.try_emplace(node);
        if (isNew) {
            entry->second = driversOf(score_, node);
        }
        return entry->second;
    }

    const Score& score_;
    const Node& node_;
    const SyncHistory& history_;
    std::map<ShortId, Drivers> drivers_;
};

/// For each way through `node` at each stage: the values that it needs from the start.
std::set<GroupValues> startsToTry(const Score& score, const Node& node, const GroupValues& given,
                                  const GroupValues& usual, const SyncHistory& history) {
    constexpr std::size_t enough = 256;
    std::set<GroupValues> starts;
    for (const GroupValues& stage : history.stages) {
        for (Way& way : starts.size() < enough ? waysThrough(score, node, laidOver(stage, given))
                                               : std::vector<Way>{}) {
            std::erase_if(way.values, [&](const auto& entry) {
                return given.contains(entry.first) || stage.contains(entry.first) ||
                       entry.second == initialValueOf(score, entry.first);
            });
            std::ranges::copy_if(usual, std::inserter(way.values, way.values.end()),
                                 [&](const auto& entry) { return stage.contains(entry.first); });
            starts.insert(std::move(way.values));
        }
    }
    return starts;
}

std::optional<GroupValues> searchStarts(const Score& score, const Node& node,
                                        const GroupValues& given, const GroupValues& usual,
                                        const SyncHistory& history) {
    ChangeHearing hearing(score, node, history);
    if (node.as<MusicSwitch>() == nullptr || hearing.ceiling() == 0) {
        return std::nullopt;
    }
    const int usualMerit = hearing.merit(laidOver(given, usual));
    if (usualMerit == hearing.ceiling()) {
        return std::nullopt;
    }
    std::optional<GroupValues> best;
    // The most that is heard, then the least silence, the fewest values, and the first by name.
    std::tuple<int, std::ptrdiff_t, std::size_t, std::vector<std::string>> bestCost;
    for (const GroupValues& values : startsToTry(score, node, given, usual, history)) {
        const GroupValues start = laidOver(given, values);
        const int merit = hearing.playsUnder(start) ? hearing.merit(start) : 0;
        if (merit <= usualMerit) {
            continue;
        }
        const auto silent = std::ranges::count_if(history.stages, [&](const GroupValues& stage) {
            return !hearing.playsUnder(laidOver(stage, start));
        });
        decltype(bestCost) cost{-merit, silent, values.size(), {}};
        for (const auto& [group, value] : values) {
            std::get<3>(cost).push_back(score.valueName(group, value));
        }
        if (!best || cost < bestCost) {
            best = values;
            bestCost = std::move(cost);
        }
    }
    return best;
}

} // namespace

std::optional<GroupValues> betterStart(const Score& score, const Node& node,
                                       const GroupValues& given, const GroupValues& usual,
                                       std::span<const Input> inputs) {
    return searchStarts(score, node, given, usual, SyncHistory(score, inputs));
}

std::vector<UnheardGroup> unheardGroups(const Score& score, std::span<const Input> inputs) {
    const SyncHistory history(score, inputs);
    std::vector<UnheardGroup> unheard;
    for (const GroupRef group : history.isWhole ? history.changed.groups : std::set<GroupRef>{}) {
        const ShortId first =
            laidOver(history.start, {{group, initialValueOf(score, group)}})[group];
        const Node* deaf = nullptr;
        bool isHeard = std::ranges::all_of(history.stages, [&](const GroupValues& stage) {
            return !stage.contains(group) || stage.at(group) == first;
        });
        for (const ShortId id : history.played) {
            const Node* node = score.node(id);
            if (isHeard || node == nullptr) {
                continue;
            }
            if (ChangeHearing hearing(score, *node, history); hearing.isDrivenBy(group)) {
                isHeard = hearing.effectOf(group, history.start) != ChangeHearing::Effect::none;
                deaf = node;
            }
        }
        if (!isHeard && deaf != nullptr) {
            GroupValues cure = searchStarts(score, *deaf, {{group, first}}, history.start, history)
                                   .value_or(GroupValues{});
            std::erase_if(cure, [&](const auto& entry) {
                return history.start.contains(entry.first) &&
                       history.start.at(entry.first) == entry.second;
            });
            unheard.push_back({group, std::move(cure)});
        }
    }
    return unheard;
}

} // namespace segue
