#include "readers/bank/object_pool.hpp"

#include "score/media_indexes.hpp"
#include "score/plugins.hpp"

#include <algorithm>
#include <ranges>

namespace segue::bank {
namespace {

Identity unnamed(ShortId id) {
    return {id, id == stateNone ? "None" : std::to_string(id)};
}

/// Every game sync that is used or that Init.bnk describes gets an identity.
class GameSyncs {
public:
    explicit GameSyncs(Score& score) : score_(score) {}

    void addUsesOf(const BankObject& object) {
        for (const auto& [group, value] : object.groupValues) {
            values_[group].insert(value);
        }
        for (const ShortId id : object.gameParameters) {
            score_.gameParameters.try_emplace(id);
        }
        for (const ShortId id : object.triggers) {
            score_.triggers.try_emplace(id, unnamed(id));
        }
    }

    void finish() {
        for (const auto& used : values_) {
            score_.groups.try_emplace(used.first);
        }
        std::erase_if(score_.groups, [](const auto& group) { return group.first.id == 0; });
        for (auto& [ref, group] : score_.groups) {
            finishGroup(ref, group);
        }
        score_.triggers.erase(0);
        score_.gameParameters.erase(0);
        for (auto& [id, parameter] : score_.gameParameters) {
            parameter.identity = unnamed(id);
        }
    }

private:
    void finishGroup(GroupRef ref, Group& group) {
        std::set<ShortId>& values = values_[ref];
        for (const Group::Step& step : group.steps) {
            values.insert(step.value);
        }
        for (const Group::Transition& transition : group.transitions) {
            values.insert({transition.from, transition.to});
        }
        if (ref.kind == GroupRef::Kind::stateGroup) {
            values.insert(stateNone);
        }
        values.erase(0);
        group.identity = unnamed(ref.id);
        std::ranges::transform(values, std::back_inserter(group.values), unnamed);
    }

    Score& score_;
    std::map<GroupRef, std::set<ShortId>> values_;
};

bool isExternal(const SourceRef& source) {
    return source.plugin == 0x80001;
}

} // namespace

auto ObjectPool::withId(ShortId id) const {
    return std::ranges::subrange(objects_.lower_bound({id, 0}),
                                 objects_.upper_bound({id, std::variant_npos}));
}

void ObjectPool::add(std::vector<BankObject>&& objects, Role role) {
    for (BankObject& object : objects) {
        const ObjectKey key{object.id, object.content.index()};
        objects_.try_emplace(key, std::move(object));
        if (role == Role::wanted) {
            wanted_.insert(key);
        }
    }
}

bool ObjectPool::lacksSomething(const MediaFinder& media) const {
    const auto isAbsent = [&](ShortId id) { return id != 0 && withId(id).empty(); };
    const auto isInAnotherBank = [&](const SourceRef& source) {
        return !source.isGenerated() && source.storage == SourceRef::Storage::inMemory &&
               !media.find(source);
    };
    return std::ranges::any_of(wanted_, [&](const ObjectKey& key) {
        const BankObject& object = objects_.at(key);
        return std::ranges::any_of(object.needs, isAbsent) ||
               std::ranges::any_of(object.sources, isInAnotherBank);
    });
}

std::set<ObjectPool::ObjectKey> ObjectPool::chosen() const {
    std::set<ObjectKey> keys = wanted_;
    std::vector<ObjectKey> pending(keys.begin(), keys.end());
    while (!pending.empty()) {
        const BankObject& object = objects_.at(pending.back());
        pending.pop_back();
        for (const ShortId id : object.needs) {
            for (const auto& needed : withId(id)) {
                if (keys.insert(needed.first).second) {
                    pending.push_back(needed.first);
                }
            }
        }
    }
    return keys;
}

std::vector<std::string> ObjectPool::unrenderedOf(const BankObject& user) const {
    std::set<std::string> features = user.unrendered;
    for (const ShortId id : user.needs) {
        for (const auto& [key, used] : withId(id)) {
            if (!std::holds_alternative<Node>(used.content) &&
                !std::holds_alternative<Bus>(used.content)) {
                features.insert(used.unrendered.begin(), used.unrendered.end());
            }
        }
    }
    return {features.begin(), features.end()};
}

MediaSource ObjectPool::sourceOf(const SourceRef& source, const MediaFinder& media,
                                 const std::string& bank) const {
    if (!source.isGenerated() && !isExternal(source)) {
        return media.describe(source, bank);
    }
    MediaSource result{.name = isExternal(source) ? "an external source, which the game supplies"
                                                  : pluginName(source.plugin)};
    result.content = AbsentMedia{{.severity = Severity::warning,
                                  .kind = DiagnosticKind::notRendered,
                                  .message = "not rendered: " + result.name,
                                  .file = bank,
                                  .object = std::to_string(source.id)}};
    for (const auto& [key, object] : withId(source.id)) {
        if (const auto* generator = std::get_if<Generator>(&object.content)) {
            std::visit([&](const auto& content) { result.content = content; }, generator->content);
        }
    }
    return result;
}

std::vector<ShortId> ObjectPool::moveInto(Score& score, const MediaFinder& media) {
    std::vector<ShortId> mediaIds;
    std::map<ShortId, MediaIndex> indexById;
    GameSyncs gameSyncs(score);
    for (const ObjectKey& key : chosen()) {
        BankObject& object = objects_.at(key);
        gameSyncs.addUsesOf(object);
        if (auto* node = std::get_if<Node>(&object.content)) {
            forEachMediaIndex(*node, [&](MediaIndex& index) {
                const SourceRef& source = object.sources.at(index);
                const auto [entry, isNew] = indexById.try_emplace(source.id, score.media.size());
                if (isNew) {
                    score.media.push_back(sourceOf(source, media, node->identity.file));
                    mediaIds.push_back(source.id);
                }
                index = entry->second;
                for (const auto& [unused, used] : withId(source.id)) {
                    if (const auto* generator = std::get_if<Generator>(&used.content)) {
                        for (const auto& [property, setting] : generator->moves) {
                            addMoves(node->settings[property], setting);
                        }
                    }
                }
            });
            node->unrendered = unrenderedOf(object);
            score.nodes.emplace(object.id, std::move(*node));
        } else if (auto* bus = std::get_if<Bus>(&object.content)) {
            bus->unrendered = unrenderedOf(object);
            score.busses.emplace(object.id, std::move(*bus));
        } else if (auto* effect = std::get_if<Effect>(&object.content)) {
            score.effects.emplace(object.id, std::move(*effect));
        } else if (auto* modulator = std::get_if<Modulator>(&object.content)) {
            score.modulators.emplace(object.id, std::move(*modulator));
        } else if (auto* event = std::get_if<Event>(&object.content)) {
            score.events.emplace(object.id, std::move(*event));
        }
    }
    gameSyncs.finish();
    return mediaIds;
}

} // namespace segue::bank
