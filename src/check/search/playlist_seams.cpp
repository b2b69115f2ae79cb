#include "check/search/finders.hpp"

#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

void addStepSeams(const SearchContext& context, const Recipe& recipe, ShortId from, ShortId to,
                  const Variant& variant, SearchResult& found) {
    RecipePlayer player(context, recipe);
    const std::size_t play = player.findPlay(from, 0);
    const auto leaving = [&](std::size_t left) {
        return left == noIndex ? noIndex : player.findJoin([&](const Join& join) {
            return join.from == left &&
                   (join.kind == Join::Kind::playlistStep || join.kind == Join::Kind::end);
        });
    };
    const auto add = [&](std::size_t join, Seam::Kind kind, std::string_view detail) {
        Seam seam = seamAt(context.score, player, join, kind, recipe);
        seam.position = {};
        nameSeam(seam, variant, detail);
        found.seams.push_back(std::move(seam));
    };
    const std::size_t step = leaving(play);
    if (step == noIndex) {
        noteUnplayed(context.score, Seam::Kind::playlistStep, from, to, found);
        return;
    }
    const std::size_t next = player.timeline().joins[step].to;
    if (next == noIndex) {
        add(step, Seam::Kind::end, {});
    } else if (player.timeline().plays[next].role != SegmentPlay::Role::transition) {
        add(step, player.segmentOf(next) == from ? Seam::Kind::loopWrap : Seam::Kind::playlistStep,
            {});
    } else if (const std::size_t out = leaving(next); out != noIndex) {
        // One transition segment may serve several rules, which the far side tells apart.
        add(step, Seam::Kind::bridgeIn,
            std::to_string(player.segmentOf(player.timeline().joins[out].to)));
        add(out, Seam::Kind::bridgeOut, std::to_string(from));
    } else {
        noteUnplayed(context.score, Seam::Kind::bridgeOut, player.segmentOf(next), to, found);
    }
}

} // namespace

void findPlaylistSeams(const SearchContext& context, const Node& playlist, SearchResult& found) {
    const Score& score = context.score;
    const ShortId id = playlist.identity.id;
    const PlaylistMap& map = context.maps.playlists.at(id);
    if (map.isSampled) {
        found.sampled.push_back(
            fmt::format("In \"{}\", {} of the steps are tried, which leave and enter each segment.",
                        playlist.identity.name, map.steps.size()));
    }
    std::set<std::pair<ShortId, ShortId>> done;
    for (const auto& [fromItem, toItem] : map.steps) {
        const ShortId from = map.segmentByItem.at(fromItem);
        const ShortId to = toItem != 0 ? map.segmentByItem.at(toItem) : nothing;
        if (!done.emplace(from, to).second) {
            continue;
        }
        const std::size_t rule = matchRule(score, playlist, from, to);
        const Node* bridge = bridgeOf(score, ruleAt(playlist, rule));
        const ShortId between = bridge != nullptr ? bridge->identity.id : nothing;
        if (!context.wants(id, rule, {from, between, to})) {
            continue;
        }
        for (const Variant& variant : variantsOf(context, {from, between, to}, {})) {
            Recipe recipe = startRecipe(context, context.rateOf({from, between, to}), id, variant);
            recipe.steering.playlistItems[id] = {fromItem, toItem};
            addStepSeams(context, recipe, from, to, variant, found);
        }
    }
}

void findEndSeam(const SearchContext& context, const Node& segment, SearchResult& found) {
    const ShortId id = segment.identity.id;
    if (!context.wants(id, noIndex, {id, nothing})) {
        return;
    }
    for (const Variant& variant : variantsOf(context, {id}, {})) {
        addStepSeams(context, startRecipe(context, context.rateOf({id}), id, variant), id, nothing,
                     variant, found);
    }
}

} // namespace segue
