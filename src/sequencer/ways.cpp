#include "sequencer/reach.hpp"

#include "base/limits.hpp"
#include "sequencer/music/combinations.hpp"
#include "sequencer/music/rules.hpp"

#include <utility>

namespace segue {
namespace {

class WaySearch {
public:
    WaySearch(const Score& score, const Node& root, const ValueSet* neverSet = nullptr)
        : score_(score), neverSet_(neverSet) {
        collectNamedValues(root);
    }

    std::vector<Way> from(const Node& container, const Way& above) {
        const MusicSwitch& body = *container.as<MusicSwitch>();
        std::vector<Way> ways;
        std::map<std::vector<ShortId>, int> waysByNodes;
        const auto keep = [&](Way way) {
            const int wanted =
                std::ranges::all_of(way.nodes, [this](ShortId id) { return continuesPlay(id); })
                    ? 1
                    : 2;
            if (waysByNodes[way.nodes]++ < wanted) {
                ways.push_back(std::move(way));
            }
        };
        std::set<std::pair<ShortId, GroupValues>> entered;
        for (const auto& values : combinationsOf(body, above.values)) {
            const auto entries = matchEntries(body, values);
            for (std::size_t pick = 0; pick < std::max<std::size_t>(entries.size(), 1); ++pick) {
                Way way = above;
                way.nodes.push_back(container.identity.id);
                for (std::size_t argument = 0; argument < values.size(); ++argument) {
                    way.values[body.arguments[argument]] = values[argument];
                }
                if (entries.size() > 1) {
                    way.picks[container.identity.id] = pick;
                }
                const Node* target = entries.empty() ? nullptr : score_.node(entries[pick]->target);
                if (target == nullptr || !target->as<MusicSwitch>()) {
                    way.nodes.push_back(target != nullptr ? target->identity.id : nothing);
                    keep(std::move(way));
                } else if (std::ranges::count(way.nodes, target->identity.id) == 0 &&
                           std::cmp_less(way.nodes.size(), limits::nesting) &&
                           (!body.continuePlay ||
                            entered
                                .emplace(target->identity.id, valuesUsedBelow(*target, way.values))
                                .second)) {
                    std::ranges::for_each(from(*target, way), keep);
                }
            }
        }
        return ways;
    }

private:
    bool continuesPlay(ShortId id) const {
        const Node* node = score_.node(id);
        return node == nullptr || !node->as<MusicSwitch>() || node->as<MusicSwitch>()->continuePlay;
    }

    /// Returns the groups that the node and those below it take as arguments.
    const std::set<GroupRef>& collectNamedValues(const Node& node) {
        auto& groups = groupsBelow_[node.identity.id];
        if (const auto* body = node.as<MusicSwitch>()) {
            groups.insert(body->arguments.begin(), body->arguments.end());
            for (const auto& entry : body->entries) {
                for (std::size_t argument = 0;
                     argument < std::min(entry.path.size(), body->arguments.size()); ++argument) {
                    named_[body->arguments[argument]].insert(entry.path[argument]);
                }
            }
            for (const ShortId child : node.children) {
                const auto& below = collectNamedValues(*score_.node(child));
                groups.insert(below.begin(), below.end());
            }
        }
        return groups;
    }

    GroupValues valuesUsedBelow(const Node& node, GroupValues values) {
        const auto& groups = groupsBelow_[node.identity.id];
        std::erase_if(values, [&](const auto& entry) { return !groups.contains(entry.first); });
        return values;
    }

    /// The group's starting value, every value that an entry names, and one that none does.
    /// An unset switch group comes last, because the game cannot return to it.
    std::vector<ShortId> candidatesOf(GroupRef ref) {
        const ShortId initial = initialValueOf(score_, ref);
        const auto& named = named_[ref];
        std::vector<ShortId> values(initial != 0 ? 1 : 0, initial);
        std::ranges::copy_if(named, std::back_inserter(values), [&](ShortId value) {
            return value != 0 && value != initial && isSet(ref, value);
        });
        if (const Group* group = score_.group(ref)) {
            const auto other = std::ranges::find_if(group->values, [&](const Identity& value) {
                return value.id != initial && !named.contains(value.id) && isSet(ref, value.id);
            });
            if (other != group->values.end()) {
                values.push_back(other->id);
            }
        }
        if (initial == 0) {
            values.push_back(0);
        } else if (neverSet_ != nullptr && (initial == stateNone || !isSet(ref, initial))) {
            std::ranges::rotate(values, values.begin() + 1);
        }
        return values;
    }

    bool isSet(GroupRef group, ShortId value) const {
        return neverSet_ == nullptr || !neverSet_->contains({group, value});
    }

    std::vector<std::vector<ShortId>> combinationsOf(const MusicSwitch& body,
                                                     const GroupValues& fixed) {
        std::vector<std::vector<ShortId>> choices;
        choices.reserve(body.arguments.size());
        for (const GroupRef& group : body.arguments) {
            choices.push_back(fixed.contains(group) ? std::vector{fixed.at(group)}
                                                    : candidatesOf(group));
        }
        auto all = allCombinations(choices);
        return all ? std::move(*all) : oneForEachEntry(body, choices);
    }

    static std::vector<std::vector<ShortId>>
    oneForEachEntry(const MusicSwitch& body, const std::vector<std::vector<ShortId>>& choices) {
        std::vector<std::vector<ShortId>> combinations;
        for (const auto& entry : body.entries) {
            auto& values = combinations.emplace_back(entry.path);
            values.resize(choices.size());
            for (std::size_t argument = 0; argument < values.size(); ++argument) {
                if (values[argument] == 0 || choices[argument].size() == 1) {
                    const auto& open = choices[argument];
                    values[argument] =
                        open.back() == 0 && open.size() > 1 ? open[open.size() - 2] : open.back();
                }
            }
        }
        return combinations;
    }

    const Score& score_;
    const ValueSet* neverSet_;
    std::map<GroupRef, std::set<ShortId>> named_;
    std::map<ShortId, std::set<GroupRef>> groupsBelow_;
};

} // namespace

std::vector<Way> waysThrough(const Score& score, const Node& container, const GroupValues& given) {
    return WaySearch(score, container).from(container, {.values = given});
}

std::vector<Way> waysByLikelyValues(const Score& score, const Node& container,
                                    const ValueSet& neverSet) {
    return WaySearch(score, container, &neverSet).from(container, {});
}

} // namespace segue
