#include "readers/bank/names/names.hpp"

#include "score/media_indexes.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace segue::bank {
namespace {

/// Keeps the id and the file, which are the bank's.
void rename(Identity& identity, const Identity* known) {
    if (known != nullptr) {
        identity.name = known->name;
        identity.path = known->path;
        identity.guid = known->guid;
    }
}

template <typename Map>
void renameFromProject(Map& objects, const Map& inProject) {
    for (auto& [id, object] : objects) {
        if (const auto found = inProject.find(id); found != inProject.end()) {
            if constexpr (std::is_same_v<typename Map::mapped_type, Identity>) {
                rename(object, &found->second);
            } else {
                rename(object.identity, &found->second.identity);
            }
        }
    }
}

void addValue(Group& group, const Identity& known) {
    auto value = std::ranges::find(group.values, known.id, &Identity::id);
    if (value == group.values.end()) {
        value = group.values.insert(value, {.id = known.id, .file = group.identity.file});
    }
    rename(*value, &known);
}

void applyProject(const Score& project, Score& score) {
    renameFromProject(score.nodes, project.nodes);
    renameFromProject(score.busses, project.busses);
    renameFromProject(score.effects, project.effects);
    renameFromProject(score.modulators, project.modulators);
    renameFromProject(score.events, project.events);
    renameFromProject(score.groups, project.groups);
    renameFromProject(score.gameParameters, project.gameParameters);
    renameFromProject(score.triggers, project.triggers);
    for (const auto& [ref, known] : project.groups) {
        if (const auto group = score.groups.find(ref); group != score.groups.end()) {
            // In the project's order, so that a value which Segue picks is the same for both.
            std::vector<Identity> inBanks = std::exchange(group->second.values, known.values);
            for (Identity& value : inBanks) {
                if (std::ranges::count(known.values, value.id, &Identity::id) == 0) {
                    group->second.values.push_back(std::move(value));
                }
            }
        }
    }
    for (const auto& [id, known] : project.gameParameters) {
        if (const auto found = score.gameParameters.find(id); found != score.gameParameters.end()) {
            found->second.min = known.min;
            found->second.max = known.max;
        }
    }
}

/// A .txt file gives the path of the object that plays each of the media, and so of its ancestors.
/// Media that several objects share, and folders on the way, make it unsure; an object is named
/// only if all the paths that lead through it agree.
void nameNodesByMedia(const Names& names, const std::vector<ShortId>& mediaIds, Score& score) {
    std::vector<std::set<ShortId>> players(mediaIds.size());
    for (const auto& [id, node] : score.nodes) {
        forEachMediaIndex(node,
                          [&, player = id](MediaIndex media) { players[media].insert(player); });
    }
    std::map<ShortId, std::set<std::string_view>> pathsByNode;
    for (MediaIndex media = 0; media < mediaIds.size(); ++media) {
        const auto known = names.media.find(mediaIds[media]);
        if (known == names.media.end() || players[media].size() != 1) {
            continue;
        }
        for (std::string_view path : known->second.objectPaths) {
            const Node* node = score.node(*players[media].begin());
            for (; node != nullptr && path.rfind('\\') < path.size() - 1 && !path.empty();
                 node = score.node(node->parent)) {
                pathsByNode[node->identity.id].insert(path);
                path = path.substr(0, path.rfind('\\'));
            }
        }
    }
    for (const auto& [id, paths] : pathsByNode) {
        if (const std::string_view path = *paths.begin(); paths.size() == 1) {
            Identity& identity = score.nodes.at(id).identity;
            identity.path = path;
            identity.name = path.substr(path.rfind('\\') + 1);
        }
    }
}

} // namespace

void applyNames(const Names& names, const Score* project, const std::vector<ShortId>& mediaIds,
                Score& score) {
    using enum Names::Kind;
    const auto renameAll = [&](auto& objects, Names::Kind kind) {
        for (auto& [id, object] : objects) {
            rename(object.identity, names.find(kind, id));
        }
    };
    renameAll(score.events, event);
    renameAll(score.busses, bus);
    renameAll(score.effects, plugin);
    renameAll(score.modulators, plugin);
    renameAll(score.gameParameters, gameParameter);
    for (auto& [id, identity] : score.triggers) {
        rename(identity, names.find(trigger, id));
    }
    for (auto& [ref, group] : score.groups) {
        const bool isState = ref.kind == GroupRef::Kind::stateGroup;
        rename(group.identity, names.find(isState ? stateGroup : switchGroup, ref.id));
        if (const auto known = names.values.find(ref); known != names.values.end()) {
            for (const auto& value : known->second) {
                addValue(group, value.second);
            }
        }
    }
    nameNodesByMedia(names, mediaIds, score);
    if (project != nullptr) {
        applyProject(*project, score);
    }
}

} // namespace segue::bank
