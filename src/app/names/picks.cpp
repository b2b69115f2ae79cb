#include "app/names/picks.hpp"

#include "app/names/names.hpp"
#include "app/names/target.hpp"
#include "base/text.hpp"
#include "sequencer/music/playlist_cursor.hpp"

#include <fmt/format.h>

#include <deque>

namespace segue {
namespace {

Error badPick(const Node& node, std::string message, std::string cure) {
    return Error({.kind = DiagnosticKind::badValue,
                  .message = std::move(message),
                  .file = node.identity.file,
                  .object = node.identity.label(),
                  .cure = std::move(cure)});
}

/// "3" or "#3" gives 2.
std::optional<std::size_t> positionIn(std::size_t count, std::string_view choice) {
    const auto number = parseShortId(choice.substr(choice.starts_with('#') ? 1 : 0));
    return number && *number >= 1 && *number <= count ? std::optional<std::size_t>(*number - 1)
                                                      : std::nullopt;
}

std::vector<std::string> segmentNames(const Score& score,
                                      const std::vector<const PlaylistItem*>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const PlaylistItem* item : items) {
        names.push_back(score.nodeName(item->segment));
    }
    return names;
}

/// A name means the first item that has it.
std::optional<std::size_t> findItem(const std::vector<std::string>& names,
                                    std::string_view choice) {
    const auto named =
        std::ranges::find_if(names, [&](const auto& name) { return sameName(name, choice); });
    if (named != names.end() && !choice.starts_with('#')) {
        return named - names.begin();
    }
    return positionIn(names.size(), choice);
}

std::vector<ShortId> bindItems(const Score& score, const Node& node, const Pick& pick) {
    const auto items = leavesOf(node.as<Playlist>()->root);
    const auto names = segmentNames(score, items);
    std::vector<ShortId> ids;
    for (const std::string& choice : pick.choices) {
        const auto position = findItem(names, choice);
        // A segment that is itself called "End" is picked as it is spelt.
        if (choice == "end" || (!position && equalsIgnoringCase(choice, "end"))) {
            ids.push_back(nothing);
        } else if (position) {
            ids.push_back(items[*position]->id);
        } else {
            throw badPick(node, fmt::format("has no segment \"{}\" to pick", choice),
                          suggestName(choice, names, "choose among " + listNames(names)));
        }
    }
    return ids;
}

std::size_t choiceCount(const Node& node) {
    if (const auto* track = node.as<Track>()) {
        return track->subTracks.size();
    }
    if (const auto* container = node.as<RandomSequence>()) {
        return container->playlist.size();
    }
    if (const auto* container = node.as<MusicSwitch>()) {
        return container->entries.size();
    }
    if (const auto* segment = node.as<Segment>()) {
        return segment->customCues.size() + 1;
    }
    throw badPick(node, "makes no choice that can be picked",
                  "name a playlist, a track, or a random or sequence container");
}

std::vector<std::size_t> bindPositions(const Node& node, const Pick& pick) {
    const std::size_t count = choiceCount(node);
    std::vector<std::size_t> positions;
    for (const std::string& choice : pick.choices) {
        const auto position = positionIn(count, choice);
        if (!position) {
            throw badPick(node, fmt::format("has no choice \"{}\" to pick", choice),
                          fmt::format("give a number from 1 to {}", count));
        }
        positions.push_back(*position);
    }
    return positions;
}

std::vector<std::string> spellItems(const Score& score, const Node& node,
                                    const std::vector<ShortId>& ids) {
    const auto items = leavesOf(node.as<Playlist>()->root);
    const auto names = segmentNames(score, items);
    std::vector<std::string> choices;
    for (const ShortId id : ids) {
        const auto position = static_cast<std::size_t>(
            std::ranges::find(items, id, &PlaylistItem::id) - items.begin());
        if (position == items.size()) {
            choices.emplace_back("end");
            continue;
        }
        const std::string& name = names[position];
        const bool readsBack = name != "end" && name.find(',') == std::string::npos &&
                               trim(name) == name && findItem(names, name) == position;
        choices.push_back(readsBack ? name : fmt::format("#{}", position + 1));
    }
    return choices;
}

/// Empty for a node that leaves nothing to chance or to a sequence.
std::vector<std::string> choicesIn(const Score& score, const Node& node) {
    if (const auto* playlist = node.as<Playlist>()) {
        std::vector<ShortId> ids;
        std::ranges::transform(leavesOf(playlist->root), std::back_inserter(ids),
                               &PlaylistItem::id);
        ids.push_back(nothing);
        return spellItems(score, node, ids);
    }
    const auto* track = node.as<Track>();
    const bool chooses = track != nullptr ? track->type == Track::Type::random ||
                                                track->type == Track::Type::sequence
                                          : node.as<RandomSequence>() != nullptr;
    std::vector<std::string> numbers(chooses ? choiceCount(node) : 0);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        numbers[index] = std::to_string(index + 1);
    }
    return numbers;
}

} // namespace

Steering bindPicks(const NameIndex& names, std::span<const Pick> picks) {
    const Score& score = names.score();
    Steering steering;
    for (const Pick& pick : picks) {
        const ShortId id = resolveNode(names, pick.object).identity.id;
        const Node& node = *score.node(id);
        if (node.as<Playlist>() != nullptr) {
            steering.playlistItems[id] = bindItems(score, node, pick);
        } else {
            steering.picks[id] = bindPositions(node, pick);
        }
    }
    return steering;
}

std::vector<Pick> possiblePicks(const NameIndex& names, std::span<const ShortId> roots) {
    constexpr std::size_t most = 500;
    const Score& score = names.score();
    std::vector<Pick> picks;
    for (std::deque<ShortId> open(roots.begin(), roots.end()); !open.empty() && picks.size() < most;
         open.pop_front()) {
        const Node& node = *score.node(open.front());
        open.insert(open.end(), node.children.begin(), node.children.end());
        if (std::vector<std::string> choices = choicesIn(score, node); choices.size() > 1) {
            picks.push_back(
                {spellTarget(names, nodeTarget(score, node.identity.id)), std::move(choices)});
        }
    }
    return picks;
}

std::vector<Pick> spellPicks(const NameIndex& names, const Steering& steering) {
    const Score& score = names.score();
    std::vector<Pick> picks;
    for (const auto& [id, items] : steering.playlistItems) {
        const Node* node = score.node(id);
        if (node != nullptr && node->as<Playlist>() != nullptr && !items.empty()) {
            picks.push_back(
                {spellTarget(names, nodeTarget(score, id)), spellItems(score, *node, items)});
        }
    }
    for (const auto& [id, positions] : steering.picks) {
        if (score.node(id) != nullptr && !positions.empty()) {
            Pick& pick = picks.emplace_back(Pick{spellTarget(names, nodeTarget(score, id))});
            for (const std::size_t position : positions) {
                pick.choices.push_back(std::to_string(position + 1));
            }
        }
    }
    return picks;
}

} // namespace segue
