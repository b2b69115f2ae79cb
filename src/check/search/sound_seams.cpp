#include "check/search/finders.hpp"

#include "sequencer/muting.hpp"
#include "sequencer/sounds/container_cursor.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {
namespace {

constexpr std::size_t mostItemsInEveryOrder = 24;
constexpr std::size_t mostStaleSteps = 100'000;

void findLoopSeam(const SearchContext& context, const Node& sound, SearchResult& found) {
    const ShortId id = sound.identity.id;
    // Nothing is heard beside it, so it is judged only as raised.
    const std::vector<Layer> layers =
        layersOf(context.score, sound, mutingParameters(context.score, id), context.options.given);
    const StartingValues raised = layers.empty() ? StartingValues{} : layers.front().raised;
    const Recipe recipe = startRecipe(context, context.rateOf({id}), id,
                                      {.values = raised.groups, .parameters = raised.parameters});
    RecipePlayer player(context, recipe);
    const auto& markers = player.timeline().markers;
    const auto wrap = [&] { return std::ranges::find(markers, Marker::Kind::loop, &Marker::kind); };
    const bool wraps = player.playUntil([&] { return wrap() != markers.end(); });
    const auto& voices = player.timeline().voices;
    // Missing media never wraps, but its seam is listed so that it is reported as not judged.
    if (wraps || (!voices.empty() && context.media.info(*voices.front().media).problem)) {
        Seam seam{.kind = Seam::Kind::soundLoop,
                  .owner = id,
                  .from = id,
                  .to = id,
                  .recipe = recipe,
                  .at = wraps ? wrap()->at : voices.front().span.begin,
                  .voice = 0};
        nameSeam(seam, {});
        found.seams.push_back(std::move(seam));
    } else {
        noteUnplayed(context.score, Seam::Kind::soundLoop, id, id, found);
    }
}

using Steps = std::set<std::pair<std::size_t, std::size_t>>;

/// Which item can follow which, found by walking the sequencer's own cursor through Play after
/// Play until it shows nothing new.
Steps walkSteps(RandomSequence container) {
    // Even weights change how soon a walk meets each step, but not which steps there are.
    for (RandomSequence::Item& item : container.playlist) {
        item.weight = 1;
    }
    const Randomized<int> loops = container.loopCount;
    const std::size_t count = container.playlist.size();
    // The third pass of a sequence that turns back shows all that later ones would.
    const std::int64_t mostPasses =
        loops.value == 0
            ? 3
            : std::clamp<std::int64_t>(std::int64_t{loops.value} + loops.maxOffset, 1, 3);
    // Among n even choices, a given step has one chance in n * n.
    const std::size_t patience = 30 * count * count + 100;
    RandomStream chance(0, 0);
    ContainerCursor cursor(container);
    Steps steps;
    for (std::size_t stale = 0; count > 0 && stale < std::min(patience, mostStaleSteps); ++stale) {
        cursor = cursor.forNextPlay();
        std::size_t item = cursor.next(chance);
        for (std::int64_t pass = 0; pass < mostPasses; ++pass, cursor.beginPass()) {
            // A Play that is stopped leaves a sequence at any item for the next.
            while (!cursor.passIsComplete() &&
                   (container.resetEachPlay || chance.below(count + 1) > 0)) {
                const std::size_t from = std::exchange(item, cursor.next(chance));
                stale = steps.emplace(from, item).second ? 0 : stale + 1;
            }
        }
    }
    return steps;
}

Steps stepsOf(const Node& node, SearchResult& found) {
    const RandomSequence& container = *node.as<RandomSequence>();
    const std::size_t count = container.playlist.size();
    if (!container.random || count <= mostItemsInEveryOrder) {
        return walkSteps(container);
    }
    found.sampled.push_back(fmt::format(
        "In \"{}\", each of the {} items is heard before one other.", node.identity.name, count));
    Steps ring;
    for (std::size_t from = 0; from < count; ++from) {
        ring.emplace(from, (from + 1) % count);
    }
    return ring;
}

void findStepSeams(const SearchContext& context, const Node& node, SearchResult& found) {
    const auto& items = node.as<RandomSequence>()->playlist;
    const ShortId id = node.identity.id;
    const GroupValues values = soundingValues(context.score, id, context.options.given.groups);
    for (const auto& [from, to] : stepsOf(node, found)) {
        Recipe recipe = startRecipe(context, context.rateOf({items[from].node, items[to].node}), id,
                                    {}, values);
        recipe.steering.picks[id] = {from, to};
        RecipePlayer player(context, recipe);
        const auto join = player.findJoin([&](const Join& step) { return step.container == id; });
        if (join == noIndex) {
            noteUnplayed(context.score, Seam::Kind::soundStep, items[from].node, items[to].node,
                         found);
            continue;
        }
        const Timeline& timeline = player.timeline();
        const Join& step = timeline.joins[join];
        Seam seam{.kind = Seam::Kind::soundStep,
                  .owner = id,
                  .from = timeline.voices[step.from].node,
                  .to = timeline.voices[step.to].node,
                  .recipe = recipe,
                  .at = step.at,
                  .join = join};
        nameSeam(seam, {});
        found.seams.push_back(std::move(seam));
    }
}

} // namespace

void findSoundSeams(const SearchContext& context, const Node& node, SearchResult& found) {
    if (node.as<Sound>()) {
        findLoopSeam(context, node, found);
    } else {
        findStepSeams(context, node, found);
    }
}

} // namespace segue
