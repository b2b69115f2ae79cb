#include "check/part.hpp"

#include "check/causes/suspects.hpp"
#include "check/search/playlist_map.hpp"
#include "sequencer/music/rules.hpp"

#include <algorithm>

namespace segue {
namespace {

ShortId outermostOf(const Score& score, ShortId id) {
    for (const Node* node = score.node(id); node != nullptr; node = score.node(node->parent)) {
        id = node->identity.id;
    }
    return id;
}

/// Whether it has a segment of the target as a stinger or as a transition segment.
bool hostsPartOf(const Score& score, const Node& node, ShortId target) {
    const auto bridges = [&](const TransitionRule& rule) {
        const Node* bridge = bridgeOf(score, rule);
        return bridge != nullptr && score.isWithin(bridge->identity.id, target);
    };
    const auto stings = [&](ShortId segment) { return score.isWithin(segment, target); };
    return std::ranges::any_of(node.rules(), bridges) ||
           std::ranges::any_of(node.stingers(), stings, &Stinger::segment);
}

bool isPlayedByItsPlaylist(const Score& score, const Node& node) {
    const Node* parent = score.node(node.parent);
    return parent != nullptr && parent->as<Playlist>() &&
           std::ranges::any_of(mapPlaylist(score, *parent).segmentByItem,
                               [&](const auto& item) { return item.second == node.identity.id; });
}

} // namespace

CheckedPart::CheckedPart(const Score& score, const SearchOptions& asked)
    : score_(score), surroundings_(asked), isWhole_(asked.nodes.empty()) {
    if (isWhole_) {
        return;
    }
    std::vector<ShortId> targets;
    for (const ShortId id : asked.nodes) {
        const Node& node = score.nodes.at(id);
        const ShortId played = targets.emplace_back(node.as<Track>() ? node.parent : id);
        if (node.as<Track>() || node.as<Segment>() || node.as<Sound>()) {
            sides_.insert(played);
        }
    }
    for (const auto& [id, node] : score.nodes) {
        if (std::ranges::any_of(targets,
                                [&, at = id](ShortId top) { return score.isWithin(at, top); })) {
            inside_.insert(id);
        }
    }
    for (const Node* node : nodesInScope(score, asked)) {
        inside_.insert(node->identity.id);
    }
    findSurroundings(targets);
}

void CheckedPart::findSurroundings(std::span<const ShortId> targets) {
    std::set<ShortId> roots;
    std::set<ShortId> outermost;
    for (const ShortId target : targets) {
        const Node& own = score_.nodes.at(target);
        // Alone it would run out into silence, which the game never lets it do.
        roots.insert(isPlayedByItsPlaylist(score_, own) ? own.parent : target);
        for (const Node* above = &own; above != nullptr; above = score_.node(above->parent)) {
            if (above->as<RandomSequence>()) {
                roots.insert(above->identity.id);
            }
        }
        for (const auto& [id, node] : score_.nodes) {
            if (node.isMusic() && (id == target || hostsPartOf(score_, node, target))) {
                outermost.insert(outermostOf(score_, id));
            }
        }
    }
    for (const ShortId id : outermost) {
        if (!score_.nodes.at(id).as<Segment>()) {
            roots.insert(id);
        }
    }
    for (const auto& event : score_.events) {
        std::ranges::copy_if(
            nodesPlayedBy(score_, event.first), std::inserter(roots, roots.end()),
            [&](ShortId id) { return outermost.contains(outermostOf(score_, id)); });
    }
    surroundings_.nodes.assign(roots.begin(), roots.end());
}

std::vector<const Node*> CheckedPart::nodes() const {
    std::vector<const Node*> all = nodesInScope(score_, surroundings_);
    std::ranges::stable_partition(all, [&](const Node* node) { return has(node->identity.id); });
    return all;
}

bool CheckedPart::owns(const Seam& seam) const {
    // A stinger belongs to whichever object above its music has it.
    const bool isOfItsSource = seam.kind == Seam::Kind::stinger || seam.kind == Seam::Kind::end;
    return has(seam.owner) || (isOfItsSource && has(seam.from)) || sides_.contains(seam.from) ||
           sides_.contains(seam.to);
}

bool CheckedPart::touches(const Seam& seam) const {
    return owns(seam) || has(seam.from) || has(seam.to);
}

void CheckedPart::narrow(Inspection& inspection) const {
    std::erase_if(inspection.causes, [&](const Cause& cause) {
        const auto isSpoilt = [&](const Seam& seam) { return owns(seam) && cause.spoils(seam); };
        const std::optional<Seam>& example = cause.finding.example;
        return !has(cause.object) && !(example && owns(*example)) &&
               !(cause.spoils && std::ranges::any_of(inspection.seams, isSpoilt));
    });
    std::set<ShortId> families;
    for (const SegmentLoudness& row : inspection.loudness) {
        if (has(row.object.id)) {
            families.insert(row.parent.id);
        }
    }
    std::erase_if(inspection.loudness,
                  [&](const SegmentLoudness& row) { return !families.contains(row.parent.id); });
}

bool CheckedPart::answersFor(const JudgedSeam& judged, std::span<const Cause> causes) const {
    const auto liesInside = [&](const Fault& fault) {
        const Node* suspect = suspectOf(score_, judged.seam, fault);
        return (suspect != nullptr && has(suspect->identity.id)) ||
               std::ranges::any_of(causes, [&](const Cause& cause) {
                   return has(cause.object) && cause.explains && cause.explains(judged.seam, fault);
               });
    };
    return owns(judged.seam) || std::ranges::any_of(judged.faults, liesInside);
}

} // namespace segue
