#include "score/score.hpp"

#include "base/limits.hpp"
#include "score/media_indexes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace segue {
namespace {

template <typename Map, typename Key>
const typename Map::mapped_type* findIn(const Map& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

/// After this, every walk up the parents ends.
template <typename Map>
void checkParents(Map& objects) {
    for (auto& [id, object] : objects) {
        if (!objects.contains(object.parent)) {
            object.parent = 0;
        }
    }
    for (const auto& [id, object] : objects) {
        int depth = 0;
        for (ShortId above = object.parent; above != 0; above = objects.at(above).parent) {
            if (++depth > limits::nesting) {
                throw Error(
                    {.kind = DiagnosticKind::limit,
                     .message = fmt::format("its parents form a cycle or nest more than {} deep",
                                            limits::nesting),
                     .file = object.identity.file,
                     .object = object.identity.label(),
                     .cure = "restore the file from version control"});
            }
        }
    }
}

/// Returns how many nodes it reached within the limit on nesting.
std::size_t inherit(Score& score, Node& node, const Node* parent, int depth) {
    if (depth > limits::nesting) {
        return 0;
    }
    const auto resolve = [&](auto... blocks) {
        const auto one = [&](auto block) {
            if (parent == nullptr) {
                (node.*block).owner = node.identity.id;
            } else if ((node.*block).owner != node.identity.id) {
                node.*block = parent->*block;
            }
        };
        (one(blocks), ...);
    };
    resolve(&Node::outputBus, &Node::effects, &Node::auxSends, &Node::positioning,
            &Node::normalization, &Node::removesDcOffset, &Node::priority, &Node::clock,
            &Node::midiTarget, &Node::midiTempoSource, &Node::midiNoteTracking, &Node::midiEvents);
    if (node.removesDcOffset.value) {
        forEachMediaIndex(std::as_const(node), [&](MediaIndex index) {
            MediaSource& media = score.media.at(index);
            media.edits.removeDcOffset = std::holds_alternative<MediaFile>(media.content);
        });
    }
    std::ranges::sort(node.children);
    std::size_t reached = 1;
    for (const ShortId child : node.children) {
        reached += inherit(score, score.nodes.at(child), &node, depth + 1);
    }
    return reached;
}

/// In few passes, since each one misses the cache at every node of a large project.
void linkNodes(Score& score) {
    std::vector<std::pair<ShortId, ShortId>> parents;
    parents.reserve(score.nodes.size());
    for (auto& [id, node] : score.nodes) {
        node.children.clear();
        parents.emplace_back(id, node.parent);
    }
    std::vector<ShortId> roots;
    for (const auto& [id, parent] : parents) {
        const auto above = score.nodes.find(parent);
        (above != score.nodes.end() ? above->second.children : roots).push_back(id);
    }
    std::size_t reached = 0;
    for (const ShortId id : roots) {
        Node& root = score.nodes.at(id);
        root.parent = 0;
        reached += inherit(score, root, nullptr, 0);
    }
    if (reached < score.nodes.size()) {
        checkParents(score.nodes);
    }
}

Mixable* findMixable(Score& score, ShortId id) {
    if (const auto node = score.nodes.find(id); node != score.nodes.end()) {
        return &node->second;
    }
    const auto bus = score.busses.find(id);
    return bus == score.busses.end() ? nullptr : &bus->second;
}

void noteWhatMoves(Score& score, const Action& action) {
    if (action.type == Action::Type::pause || action.type == Action::Type::resume) {
        score.pausesFade |= (action.fade.value + action.fade.maxOffset).count > 0;
    }
    if (Mixable* target = findMixable(score, action.target)) {
        target->mutedByActions |= action.type == Action::Type::mute;
        if (action.type == Action::Type::setProperty) {
            target->settings[action.property].setByActions = true;
        }
    }
}

} // namespace

const Node* Score::node(ShortId id) const {
    return findIn(nodes, id);
}

const Bus* Score::bus(ShortId id) const {
    return findIn(busses, id);
}

const Group* Score::group(GroupRef ref) const {
    return findIn(groups, ref);
}

bool Score::isWithin(ShortId id, ShortId ancestor) const {
    for (const Node* at = node(id); at != nullptr; at = node(at->parent)) {
        if (at->identity.id == ancestor) {
            return true;
        }
    }
    return false;
}

std::string Score::nodeName(ShortId id) const {
    const Node* found = node(id);
    return found != nullptr ? found->identity.name : std::to_string(id);
}

std::string Score::groupName(GroupRef ref) const {
    const Group* found = group(ref);
    return found != nullptr ? found->identity.name : std::to_string(ref.id);
}

std::string Score::valueName(GroupRef ref, ShortId value) const {
    if (const Group* found = group(ref)) {
        const auto named = std::ranges::find(found->values, value, &Identity::id);
        if (named != found->values.end()) {
            return named->name;
        }
    }
    return value == stateNone ? "None" : std::to_string(value);
}

void finishScore(Score& score) {
    score.nodes.erase(nothing);
    score.busses.erase(nothing);
    checkParents(score.busses);
    linkNodes(score);
    for (const auto& [id, node] : score.nodes) {
        score.effectChains.insert(node.effects.value);
    }
    for (const auto& [id, event] : score.events) {
        for (const Action& action : event.actions) {
            noteWhatMoves(score, action);
        }
    }
    for (const ShortId layer : score.layers) {
        noteWhatMoves(score, {.type = Action::Type::setProperty, .target = layer});
        noteWhatMoves(score, {.type = Action::Type::mute, .target = layer});
    }
}

} // namespace segue
