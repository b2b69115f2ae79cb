#include "check/search/scope.hpp"

#include "sequencer/music/rules.hpp"
#include "sequencer/sounds/container_cursor.hpp"

namespace segue {
namespace {

bool joinsAudio(const Score& score, const Node& node) {
    if (const auto* sound = node.as<Sound>()) {
        return sound->loopCount.value != 1 && sound->media &&
               !std::holds_alternative<SilenceGenerator>(score.media[*sound->media].content);
    }
    const auto* container = node.as<RandomSequence>();
    return container != nullptr && joinsItems(*container);
}

class ScopeBuilder {
public:
    explicit ScopeBuilder(const Score& score) : score_(score) {}

    void addRoot(ShortId id) {
        const Node* node = score_.node(id);
        if (node != nullptr && node->as<MusicSwitch>()) {
            scope.switchRoots.insert(id);
        }
        add(node);
    }

    void addEvent(ShortId id) {
        for (const ShortId node : nodesPlayedBy(score_, id)) {
            addRoot(node);
        }
    }

    Scope scope;

private:
    void add(const Node* node) {
        // Most nodes are sounds, which are quicker to look at again than to remember.
        if (node == nullptr || (!node->as<Sound>() && !visited_.insert(node->identity.id).second)) {
            return;
        }
        const ShortId id = node->identity.id;
        if (!node->isMusic()) {
            if (joinsAudio(score_, *node)) {
                scope.sounds.insert(id);
            }
            for (const ShortId child : node->children) {
                add(score_.node(child));
            }
            return;
        }
        addGuests(*node);
        if (node->as<Playlist>()) {
            scope.playlists.insert(id);
            for (const ShortId child : node->children) {
                addGuests(*score_.node(child));
            }
        } else if (node->as<Segment>()) {
            scope.loneSegments.insert(id);
            scope.targetSegments.insert(id);
        } else if (node->as<Track>()) {
            add(score_.node(node->parent));
        } else {
            for (const auto& entry : node->as<MusicSwitch>()->entries) {
                add(score_.node(entry.target));
            }
        }
    }

    void addGuests(const Node& node) {
        for (const TransitionRule& rule : node.rules()) {
            if (const Node* bridge = bridgeOf(score_, rule)) {
                scope.loneSegments.insert(bridge->identity.id);
            }
        }
        for (const Stinger& stinger : node.stingers()) {
            if (const Node* segment = score_.node(stinger.segment);
                segment != nullptr && segment->as<Segment>()) {
                scope.loneSegments.insert(stinger.segment);
            }
        }
    }

    const Score& score_;
    std::set<ShortId> visited_;
};

} // namespace

Scope scopeOf(const Score& score, const SearchOptions& options) {
    ScopeBuilder builder(score);
    for (const ShortId node : options.nodes) {
        builder.addRoot(node);
    }
    for (const ShortId event : options.events) {
        builder.addEvent(event);
    }
    if (!options.nodes.empty() || !options.events.empty()) {
        return std::move(builder.scope);
    }
    for (const auto& [id, event] : score.events) {
        builder.addEvent(id);
    }
    // Music is worth checking before it has its event. A sound that no event plays is a leftover,
    // unless there are no events at all.
    for (const auto& [id, node] : score.nodes) {
        const bool isWanted = node.as<Playlist>() || node.as<MusicSwitch>() ||
                              (!node.isMusic() && score.events.empty());
        if (node.parent == 0 && isWanted) {
            builder.addRoot(id);
        }
    }
    return std::move(builder.scope);
}

} // namespace segue
