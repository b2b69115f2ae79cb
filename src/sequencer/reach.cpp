#include "sequencer/reach.hpp"

#include "base/limits.hpp"
#include "sequencer/music/playlist_cursor.hpp"

namespace segue {
namespace {

void collectPlayed(const Score& score, ShortId id, std::set<ShortId>& visited,
                   std::vector<ShortId>& nodes, int depth) {
    const auto event = score.events.find(id);
    if (event == score.events.end() || depth > limits::nesting || !visited.insert(id).second) {
        return;
    }
    for (const Action& action : event->second.actions) {
        if (action.type == Action::Type::postEvent) {
            collectPlayed(score, action.target, visited, nodes, depth + 1);
        } else if (action.type == Action::Type::play && score.node(action.target) != nullptr &&
                   std::ranges::count(nodes, action.target) == 0) {
            nodes.push_back(action.target);
        }
    }
}

class DriverSearch {
public:
    explicit DriverSearch(const Score& score) : score_(score) {}

    Drivers run(const Node& node) {
        for (const Node* above = score_.node(node.parent); above != nullptr;
             above = score_.node(above->parent)) {
            addNode(*above);
        }
        addTree(node);
        for (const GroupRef& ref : found_.groups) {
            if (const Group* group = score_.group(ref); group != nullptr && group->drivenBy != 0) {
                found_.gameParameters.insert(group->drivenBy);
            }
        }
        return std::move(found_);
    }

private:
    void addInput(ControlInput input) {
        if (input.kind == ControlInput::Kind::gameParameter && input.id != 0) {
            found_.gameParameters.insert(input.id);
        }
    }

    template <typename SettingsByKey>
    void addSettings(const SettingsByKey& settings) {
        for (const auto& [key, setting] : settings) {
            for (const auto& rtpc : setting.rtpcs) {
                addInput(rtpc.input);
            }
            for (const auto& offsets : setting.states) {
                found_.groups.insert({GroupRef::Kind::stateGroup, offsets.group});
            }
        }
    }

    void addEffects(const std::vector<ShortId>& effects) {
        for (const ShortId id : effects) {
            if (const auto effect = score_.effects.find(id); effect != score_.effects.end()) {
                addSettings(effect->second.parameters);
            }
        }
    }

    void addNode(const Node& node) {
        addSettings(node.settings);
        addEffects(node.effects.value);
        for (const Stinger& stinger : node.stingers()) {
            if (stinger.trigger != 0) {
                found_.triggers.insert(stinger.trigger);
            }
        }
        std::vector<ShortId> outputs = node.auxSends.value;
        outputs.push_back(node.outputBus.value);
        while (!outputs.empty()) {
            const Bus* bus = score_.bus(outputs.back());
            outputs.pop_back();
            if (bus != nullptr && busses_.insert(bus).second) {
                addSettings(bus->settings);
                addEffects(bus->effects);
                outputs.push_back(bus->parent);
                outputs.insert(outputs.end(), bus->auxSends.begin(), bus->auxSends.end());
            }
        }
    }

    void addTree(const Node& node) {
        addNode(node);
        if (const auto* music = node.as<MusicSwitch>()) {
            found_.groups.insert(music->arguments.begin(), music->arguments.end());
        } else if (const auto* track = node.as<Track>();
                   track != nullptr && track->type == Track::Type::switched) {
            found_.groups.insert(track->group);
        } else if (const auto* sounds = node.as<SoundSwitch>()) {
            found_.groups.insert(sounds->group);
        } else if (const auto* blend = node.as<Blend>()) {
            for (const auto& blendTrack : blend->tracks) {
                addSettings(blendTrack.settings);
                addInput(blendTrack.crossfadeInput);
            }
        }
        std::erase_if(found_.groups, [](GroupRef group) { return group.id == 0; });
        for (const ShortId child : node.children) {
            addTree(*score_.node(child));
        }
    }

    const Score& score_;
    Drivers found_;
    std::set<const Bus*> busses_;
};

bool hasClips(const Score& score, const Node* node) {
    if (node == nullptr) {
        return false;
    }
    if (const auto* track = node->as<Track>()) {
        return std::ranges::any_of(
            track->subTracks, [](const SubTrack& subTrack) { return !subTrack.clips.empty(); });
    }
    if (const auto* playlist = node->as<Playlist>()) {
        return std::ranges::any_of(leavesOf(playlist->root), [&](const PlaylistItem* item) {
            const Node* segment = score.node(item->segment);
            return segment != nullptr && segment->as<Segment>() && hasClips(score, segment);
        });
    }
    return std::ranges::any_of(node->children,
                               [&](ShortId child) { return hasClips(score, score.node(child)); });
}

/// Gives a value to each switch track and sound switch container below `node` that would
/// otherwise select nothing.
void addSoundingSwitches(const Score& score, const Node& node, GroupValues& values) {
    std::vector<ShortId> sounding;
    GroupRef group;
    ShortId fallback = 0;
    if (const auto* track = node.as<Track>();
        track != nullptr && track->type == Track::Type::switched) {
        std::tie(group, fallback) = std::tuple(track->group, track->defaultValue);
        for (const SubTrack& subTrack : track->subTracks) {
            if (!subTrack.clips.empty() && subTrack.switchValue != 0) {
                sounding.push_back(subTrack.switchValue);
            }
        }
    } else if (const auto* container = node.as<SoundSwitch>()) {
        std::tie(group, fallback) = std::tuple(container->group, container->defaultValue);
        for (const auto& [value, children] : container->childrenByValue) {
            if (!children.empty()) {
                sounding.push_back(value);
            }
        }
    }
    const auto sounds = [&](ShortId value) { return std::ranges::count(sounding, value) > 0; };
    if (!sounding.empty() && !sounds(fallback) && !sounds(initialValueOf(score, group))) {
        values.try_emplace(group, sounding.front());
    }
    for (const ShortId child : node.children) {
        addSoundingSwitches(score, *score.node(child), values);
    }
}

/// The way that needs the fewest values changed; among those, the first by name.
std::optional<Way> easiestSoundingWay(const Score& score, const Node& container,
                                      const GroupValues& given) {
    // Only one way to each target is listed, which need not be the one that changes nothing.
    GroupValues untouched = given;
    for (const GroupRef group : driversOf(score, container.identity.id).groups) {
        untouched.try_emplace(group, initialValueOf(score, group));
    }
    for (Way& way : waysThrough(score, container, untouched)) {
        if (hasClips(score, score.node(way.nodes.back()))) {
            way.values = given;
            return way;
        }
    }
    std::optional<Way> best;
    std::pair<std::ptrdiff_t, std::vector<std::string>> bestCost;
    for (Way& way : waysThrough(score, container, given)) {
        std::erase_if(way.values, [&](const auto& entry) {
            return !given.contains(entry.first) &&
                   entry.second == initialValueOf(score, entry.first);
        });
        decltype(bestCost) cost{std::ssize(way.values), {}};
        for (const auto& [group, value] : way.values) {
            cost.second.push_back(score.valueName(group, value));
        }
        if (hasClips(score, score.node(way.nodes.back())) && (!best || cost < bestCost)) {
            best = std::move(way);
            bestCost = std::move(cost);
        }
    }
    return best;
}

} // namespace

ShortId valueSelectedBy(const Group& group, double parameter) {
    const auto next = std::ranges::upper_bound(group.steps, parameter, {}, &Group::Step::from);
    return group.steps.empty() ? 0 : (next == group.steps.begin() ? next : std::prev(next))->value;
}

ShortId initialValueOf(const Score& score, GroupRef ref) {
    const Group* group = score.group(ref);
    if (group != nullptr && group->drivenBy != 0) {
        const auto parameter = score.gameParameters.find(group->drivenBy);
        return valueSelectedBy(
            *group, parameter != score.gameParameters.end() ? parameter->second.initial : 0);
    }
    if (group != nullptr && group->initialValue != 0) {
        return group->initialValue;
    }
    return ref.kind == GroupRef::Kind::stateGroup ? stateNone : 0;
}

std::vector<ShortId> nodesPlayedBy(const Score& score, ShortId event) {
    std::set<ShortId> visited;
    std::vector<ShortId> nodes;
    collectPlayed(score, event, visited, nodes, 0);
    return nodes;
}

Drivers driversOf(const Score& score, ShortId node) {
    return score.node(node) != nullptr ? DriverSearch(score).run(*score.node(node)) : Drivers{};
}

GroupValues soundingValues(const Score& score, ShortId id, const GroupValues& given) {
    const Node* node = score.node(id);
    GroupValues values = given;
    if (node != nullptr && node->as<MusicSwitch>()) {
        const auto way = easiestSoundingWay(score, *node, given);
        values = way ? way->values : given;
        node = way ? score.node(way->nodes.back()) : nullptr;
    }
    if (node != nullptr) {
        addSoundingSwitches(score, *node, values);
    }
    std::erase_if(values, [&](const auto& entry) { return given.contains(entry.first); });
    return values;
}

} // namespace segue
