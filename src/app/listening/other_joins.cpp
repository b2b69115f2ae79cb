#include "app/listening/other_joins.hpp"

#include "check/search/search.hpp"
#include "sequencer/music/rules.hpp"

#include <mutex>

namespace segue {
namespace {

std::map<JoinKey, Seam> searchJoins(const Score& score, MediaCatalog& media, const Target& target,
                                    const SeamFilter& wants, const Progress& progress) {
    std::mutex mutex;
    SearchOptions options{.isSketch = true, .tick = [&] {
                              const std::scoped_lock lock(mutex);
                              if (progress && !progress(0)) {
                                  throw cancelled();
                              }
                          }};
    (target.type == ObjectType::event ? options.events : options.nodes) = {target.identity.id};
    std::map<JoinKey, Seam> joins;
    for (Seam& seam : SeamSearch(score, media, options).some(score, wants).seams) {
        if (seam.isBetweenSegments() || seam.kind == Seam::Kind::soundStep ||
            seam.kind == Seam::Kind::soundLoop) {
            const auto rival = joins.find(joinKeyOf(seam));
            if (rival == joins.end() || (rival->second.returnsToNone && !seam.returnsToNone)) {
                const JoinKey key = joinKeyOf(seam);
                joins[key] = std::move(seam);
            }
        }
    }
    return joins;
}

std::set<JoinKey> joinsHeardIn(const Passage& passage) {
    const Timeline& timeline = passage.timeline;
    std::set<JoinKey> heard;
    for (const Join& join : timeline.joins) {
        const auto objectAt = [&](std::size_t side) {
            if (side == noIndex) {
                return nothing;
            }
            return join.kind == Join::Kind::soundStep ? timeline.voices[side].node
                                                      : timeline.plays[side].segment;
        };
        // A sound or a segment that ends the take ends just past its last frame.
        if (join.at >= passage.range.begin && join.at <= passage.range.end) {
            heard.insert({join.container, objectAt(join.from), objectAt(join.to)});
        }
    }
    return heard;
}

bool hasLoopOf(const Passage& passage, const std::string& sound) {
    return std::ranges::any_of(passage.timeline.markers, [&](const Marker& marker) {
        return marker.kind == Marker::Kind::loop && marker.detail == sound &&
               passage.range.contains(marker.at);
    });
}

/// The segments and sounds that it plays, and all that they lie in.
std::set<ShortId> nodesHeardIn(const Score& score, const Passage& passage) {
    std::set<ShortId> nodes;
    for (const Voice& voice : passage.timeline.voices) {
        const bool isHeard = !intersection(voice.span, passage.range).empty();
        const Node* node = isHeard ? score.node(voice.node) : nullptr;
        while (node != nullptr && nodes.insert(node->identity.id).second) {
            node = score.node(node->parent);
        }
    }
    return nodes;
}

} // namespace

JoinKey joinKeyOf(const Seam& seam) {
    return {seam.owner, seam.from, seam.to};
}

std::vector<Seam> otherJoins(const Score& score, MediaCatalog& media, const Target& target,
                             const Passage& passage, const Progress& progress) {
    const auto all = [](ShortId, std::size_t, std::initializer_list<ShortId>) { return true; };
    const std::set<JoinKey> heard = joinsHeardIn(passage);
    std::vector<Seam> others;
    for (auto& [key, seam] : searchJoins(score, media, target, all, progress)) {
        if (seam.kind == Seam::Kind::soundLoop ? !hasLoopOf(passage, score.nodeName(seam.from))
                                               : !heard.contains(key)) {
            others.push_back(std::move(seam));
        }
    }
    const std::set<ShortId> played = nodesHeardIn(score, passage);
    std::ranges::stable_sort(others, {}, [&](const Seam& seam) {
        return std::tuple(score.node(seam.owner)->as<MusicSwitch>() != nullptr,
                          !played.contains(seam.owner), score.nodeName(seam.owner),
                          describe(seam, score));
    });
    return others;
}

JudgedSeam findJoin(const Score& score, MediaCatalog& media, const Target& target, JoinKey key,
                    const Progress& progress) {
    const Node* owner = score.node(key.owner);
    const bool isOfSounds = owner != nullptr && !owner->isMusic();
    const auto mayBeIt = [&](ShortId container, std::size_t, std::initializer_list<ShortId> sides) {
        return container == key.owner && (isOfSounds || (std::ranges::count(sides, key.from) > 0 &&
                                                         std::ranges::count(sides, key.to) > 0));
    };
    const std::map<JoinKey, Seam> joins = searchJoins(score, media, target, mayBeIt, progress);
    const auto found = joins.find(key);
    if (found == joins.end() || owner == nullptr) {
        throw Error({.kind = DiagnosticKind::noSeam,
                     .message = "no longer comes to this join",
                     .object = target.identity.label()});
    }
    const Seam& seam = found->second;
    return {.seam = seam,
            .id = stableId(seam.key),
            .title = describe(seam, score),
            .rule = seam.rule != noIndex ? describeRule(score, *owner, seam.rule) : ""};
}

} // namespace segue
