#include "reports/page/page_json.hpp"

#include "app/listing.hpp"
#include "app/names/binding.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue {
namespace {

// These give the names that a script uses, which have a prefix where two things share one.

std::string scriptNameOf(const Score& score, GroupRef ref) {
    const Group* group = score.group(ref);
    return group == nullptr || group->values.empty()
               ? score.groupName(ref)
               : spellGameSync(score, setGroupAction(ref, group->values.front().id)).name;
}

std::string parameterNameOf(const Score& score, ShortId parameter) {
    return spellGameSync(score, setGameParameterAction(parameter, 0)).name;
}

std::string triggerNameOf(const Score& score, ShortId trigger) {
    return spellGameSync(score, triggerAction(trigger)).name;
}

/// Rows and not objects, because a studio's project has tens of thousands.
Json objectRows(const Score& score) {
    Json rows = Json::array();
    for (const auto& [id, event] : score.events) {
        rows.push_back({fmt::format("e{}", id), "event", event.identity.name, ""});
    }
    for (const auto& [id, node] : score.nodes) {
        if (node.as<Track>() == nullptr) {
            rows.push_back({fmt::format("n{}", id), nameOf(typeOf(node)), node.identity.name,
                            node.parent != 0 ? fmt::format("n{}", node.parent) : ""});
        }
    }
    return rows;
}

Json groupsJson(const Score& score) {
    Json groups = Json::array();
    for (const auto& [ref, group] : score.groups) {
        std::vector<std::string> values;
        std::ranges::transform(group.values, std::back_inserter(values), &Identity::name);
        groups.push_back({{"name", scriptNameOf(score, ref)},
                          {"isState", ref.kind == GroupRef::Kind::stateGroup},
                          {"values", values}});
    }
    return groups;
}

/// The groups of the switch containers that it starts.
std::vector<GroupRef> argumentsPlayedBy(const Score& score, const Target& target) {
    std::vector<GroupRef> groups;
    for (const ShortId played : nodesPlayedBy(score, target)) {
        const Node* node = score.node(played);
        if (const auto* container = node != nullptr ? node->as<MusicSwitch>() : nullptr) {
            groups.insert(groups.end(), container->arguments.begin(), container->arguments.end());
        } else if (const auto* sounds = node != nullptr ? node->as<SoundSwitch>() : nullptr) {
            groups.push_back(sounds->group);
        }
    }
    return groups;
}

} // namespace

Json catalogJson(const Source& source) {
    const Score& score = source.score();
    Json json{{"objects", objectRows(score)},
              {"groups", groupsJson(score)},
              {"parameters", Json::array()},
              {"triggers", Json::array()},
              {"layers", Json::array()},
              {"start", score.startEvent != 0 ? fmt::format("e{}", score.startEvent) : ""},
              {"diagnostics", diagnosticListJson(source.diagnostics())}};
    for (const auto& [id, parameter] : score.gameParameters) {
        json["parameters"].push_back(
            {{"name", parameterNameOf(score, id)}, {"initial", parameter.initial}});
    }
    for (const auto& [id, trigger] : score.triggers) {
        json["triggers"].push_back(triggerNameOf(score, id));
    }
    for (const ShortId layer : score.layers) {
        json["layers"].push_back(score.nodeName(layer));
    }
    return json;
}

Json driversJson(const Score& score, const Target& target) {
    const Drivers drivers = driversOf(score, target);
    std::vector<std::string> names;
    for (const GroupRef group : argumentsPlayedBy(score, target)) {
        names.push_back(scriptNameOf(score, group));
    }
    for (const GroupRef group : drivers.groups) {
        names.push_back(scriptNameOf(score, group));
    }
    for (const ShortId parameter : drivers.gameParameters) {
        names.push_back(parameterNameOf(score, parameter));
    }
    for (const ShortId trigger : drivers.triggers) {
        names.push_back(triggerNameOf(score, trigger));
    }
    std::set<std::string> listed;
    std::erase_if(names, [&](const std::string& name) { return !listed.insert(name).second; });
    return names;
}

} // namespace segue
