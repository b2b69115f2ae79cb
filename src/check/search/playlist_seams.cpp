#include "check/search/finders.hpp"

#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

void addStepSeams(const Territory& territory, const Recipe& recipe, ShortId from,
                  const Variant& variant, SearchResult& found) {
    Scout scout(territory, recipe);
    const std::size_t play = scout.findPlay(from, 0);
    const auto leaving = [&](std::size_t left) {
        return left == noIndex ? noIndex : scout.findJoin([&](const Join& join) {
            return join.from == left &&
                   (join.kind == Join::Kind::playlistStep || join.kind == Join::Kind::end);
        });
    };
    const auto add = [&](std::size_t join, Seam::Kind kind, std::string_view detail) {
        Seam seam = seamAt(territory.score, scout, join, kind, recipe);
        seam.place.clear();
        nameSeam(seam, variant, detail);
        found.seams.push_back(std::move(seam));
    };
    const std::size_t step = leaving(play);
    if (step == noIndex) {
        return;
    }
    const std::size_t next = scout.timeline().joins[step].to;
    if (next == noIndex) {
        add(step, Seam::Kind::end, {});
    } else if (scout.timeline().plays[next].role != SegmentPlay::Role::transition) {
        add(step, scout.segmentOf(next) == from ? Seam::Kind::loopWrap : Seam::Kind::playlistStep,
            {});
    } else if (const std::size_t out = leaving(next); out != noIndex) {
        // One transition segment may serve several rules, which the far side tells apart.
        add(step, Seam::Kind::bridgeIn,
            std::to_string(scout.segmentOf(scout.timeline().joins[out].to)));
        add(out, Seam::Kind::bridgeOut, std::to_string(from));
    }
}

} // namespace

void findPlaylistSeams(const Territory& territory, const Node& playlist, SearchResult& found) {
    const Score& score = territory.score;
    const ShortId id = playlist.identity.id;
    const PlaylistMap& map = territory.survey.playlists.at(id);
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
        const Node* bridge =
            bridgeOf(score, ruleAt(playlist, matchRule(score, playlist, from, to)));
        const ShortId between = bridge != nullptr ? bridge->identity.id : nothing;
        for (const Variant& variant : variantsOf(score, {from, between, to}, {})) {
            Recipe recipe =
                startRecipe(territory, territory.rateOf({from, between, to}), id, variant);
            recipe.steering.playlistItems[id] = {fromItem, toItem};
            addStepSeams(territory, recipe, from, variant, found);
        }
    }
}

void findEndSeam(const Territory& territory, const Node& segment, SearchResult& found) {
    const ShortId id = segment.identity.id;
    for (const Variant& variant : variantsOf(territory.score, {id}, {})) {
        addStepSeams(territory, startRecipe(territory, territory.rateOf({id}), id, variant), id,
                     variant, found);
    }
}

} // namespace segue
