#include "check/search/finders.hpp"

#include "base/random.hpp"
#include "check/search/transition_cases.hpp"
#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

#include <fmt/format.h>

#include <memory>

namespace segue {
namespace {

/// For one container. Past this its transitions are sampled, since their number grows with the
/// square of its segments.
constexpr std::size_t transitionSeamBudget = 30'000;
constexpr std::size_t casesPerTask = 16;

const Node& containerOf(const Score& score, const TransitionCase& pair) {
    return *score.node(pair.from->nodes[pair.level]);
}

std::vector<Frames> exitPointsOf(const Score& score, const TransitionCase& pair, SampleRate rate) {
    const Node* source = score.node(pair.source);
    if (source == nullptr) {
        return {Frames{}};
    }
    const TransitionRule& rule = ruleAt(containerOf(score, pair), pair.rule);
    auto points = exitPointsOf(*source, pair.sourceIsBridge ? SyncPoint::exitCue : rule.exitAt,
                               rule.exitCueFilter, rate);
    // With none, ask all the same: the sequencer shows what becomes of the request.
    return points.empty() ? std::vector{cuesOf(*source, rate).exit} : points;
}

class CaseSearch {
public:
    CaseSearch(const Territory& territory, const TransitionCase& pair, SearchResult& found)
        : territory_(territory), score_(territory.score), pair_(pair), found_(found),
          rule_(ruleAt(containerOf(score_, pair), pair.rule)),
          bridge_(bridgeOf(score_, rule_) != nullptr ? rule_.bridge->segment : nothing),
          rate_(territory.rateOf({pair.source, bridge_, pair.destination})) {}

    void run(std::size_t mostPoints, std::size_t turn) {
        GroupValues fixed = pair_.from->values;
        fixed.insert(pair_.to->values.begin(), pair_.to->values.end());
        const auto points = spread(exitPointsOf(score_, pair_, rate_), mostPoints, turn);
        const Node* destination = score_.node(pair_.destination);
        const std::size_t entries =
            destination != nullptr ? entryChoices(rule_, *destination, nullptr, rate_).size() : 1;
        for (Variant variant :
             variantsOf(score_, {pair_.source, bridge_, pair_.destination}, fixed)) {
            const Variant plain = variant;
            for (std::size_t entry = 0; entry < entries; ++entry) {
                if (entries > 1) {
                    variant.steering.picks[pair_.destination] = {entry};
                    variant.key = fmt::format("{}/cue{}", plain.key, entry + 1);
                    variant.description =
                        fmt::format("{}{}entering at cue {}", plain.description,
                                    plain.description.empty() ? "" : ", ", entry + 1);
                }
                const Recipe recipe = sourceRecipe(variant);
                for (const FramePos at : requestTimes(recipe, points)) {
                    request(recipe, at, variant);
                }
            }
        }
    }

private:
    bool restartsPlaylist() const {
        return pair_.from->nodes.back() == pair_.to->nodes.back() && pair_.destinationItem != 0;
    }

    Recipe sourceRecipe(const Variant& variant) const {
        Recipe recipe =
            startRecipe(territory_, rate_, pair_.from->nodes.front(), variant, pair_.from->values,
                        {pair_.from->nodes.back(), pair_.to->nodes.back()});
        auto& items = recipe.steering.playlistItems;
        if (pair_.destinationItem != 0) {
            items[pair_.to->nodes.back()] = {pair_.destinationItem};
        }
        if (!pair_.sourceItems.empty()) {
            auto& source = items[pair_.from->nodes.back()];
            source.insert(source.end(), pair_.sourceItems.begin(), pair_.sourceItems.end());
        }
        for (const Way* way : {pair_.from, pair_.to}) {
            for (const auto& [container, pick] : way->picks) {
                recipe.steering.picks[container].push_back(pick);
            }
        }
        return recipe;
    }

    std::vector<FramePos> requestTimes(const Recipe& recipe,
                                       const std::vector<Frames>& points) const {
        Scout scout(territory_, recipe);
        const Timeline& timeline = scout.timeline();
        if (pair_.source == nothing) {
            scout.playUntil([] { return false; });
            FramePos quiet;
            for (const SegmentPlay& play : timeline.plays) {
                quiet = std::max({quiet, play.audible.end, play.active.end});
            }
            return quiet < never ? std::vector{quiet + toFrames({1000}, rate_)}
                                 : std::vector<FramePos>{};
        }
        const std::size_t play =
            scout.findPlay(pair_.source, pair_.playsBefore + (restartsPlaylist() ? 1 : 0));
        if (play == noIndex) {
            return {};
        }
        const Frames lead =
            leadOf(score_, rule_, score_.node(pair_.source), score_.node(pair_.destination), rate_);
        // Until the first music is audible, a request would replace it instead of leaving it.
        const FramePos earliest = timeline.plays.front().audible.begin + Frames{1};
        std::set<FramePos> times;
        for (const Frames point : points) {
            times.insert(
                std::max(frameIn(score_, timeline.plays[play], point - lead, rate_), earliest));
        }
        return {times.begin(), times.end()};
    }

    void request(Recipe recipe, FramePos at, const Variant& variant) {
        for (const auto& [group, value] : pair_.to->values) {
            const auto before = pair_.from->values.find(group);
            if (value != 0 && (before == pair_.from->values.end() || before->second != value)) {
                // Groups that only the destination listens to go first, so that it is chosen once.
                const auto place = before == pair_.from->values.end()
                                       ? std::ranges::lower_bound(recipe.inputs, at, {}, &Input::at)
                                       : recipe.inputs.end();
                recipe.inputs.insert(place, {at, setGroupAction(group, value)});
            }
        }
        Scout scout(territory_, recipe);
        const auto answers = [&](const Join& join) {
            return join.kind == Join::Kind::transition && join.requested == at;
        };
        const std::size_t first = scout.findJoin(answers);
        if (first == noIndex) {
            return;
        }
        const Join join = scout.timeline().joins[first];
        if (join.to == noIndex ||
            scout.timeline().plays[join.to].role != SegmentPlay::Role::transition) {
            add(seamAt(score_, scout, first, Seam::Kind::transition, recipe), variant, {});
        } else if (const std::size_t second = scout.findJoin(answers, first + 1);
                   second != noIndex) {
            Seam out = seamAt(score_, scout, second, Seam::Kind::bridgeOut, recipe);
            add(seamAt(score_, scout, first, Seam::Kind::bridgeIn, recipe), variant,
                std::to_string(out.to));
            // How the source was left no longer matters here, but which rule it was still does.
            const TransitionRule& rule = ruleAt(*score_.node(join.container), join.rule);
            out.place.clear();
            add(std::move(out), variant,
                fmt::format("{}>{}", fmt::join(rule.sources, "+"),
                            fmt::join(rule.destinations, "+")));
        }
    }

    void add(Seam seam, const Variant& variant, std::string_view detail) {
        seam.fromTarget = pair_.from->nodes[pair_.level + 1];
        seam.toTarget = pair_.to->nodes[pair_.level + 1];
        nameSeam(seam, variant, detail);
        found_.seams.push_back(std::move(seam));
    }

    const Territory& territory_;
    const Score& score_;
    const TransitionCase& pair_;
    SearchResult& found_;
    const TransitionRule& rule_;
    ShortId bridge_;
    SampleRate rate_;
};

/// How many cases and seams one container has, and how they are thinned out to fit the budget.
struct Census {
    std::size_t cases = 0;
    std::size_t seams = 0;

    std::size_t stride() const { return (cases + transitionSeamBudget - 1) / transitionSeamBudget; }
    std::size_t mostPoints() const {
        return seams <= transitionSeamBudget
                   ? seams
                   : std::max<std::size_t>(transitionSeamBudget / cases, 1);
    }
};

struct TransitionWork {
    std::vector<Way> ways;
    std::vector<TransitionCase> cases;
    std::map<ShortId, Census> censusByContainer;
};

void chooseCases(const Survey& survey, TransitionWork& work) {
    const Score& score = survey.score;
    std::map<std::tuple<ShortId, ShortId, std::size_t>, std::size_t> pointCounts;
    forEachCase(survey, work.ways, [&](const TransitionCase& pair) {
        const ShortId container = pair.from->nodes[pair.level];
        const auto [points, isNew] = pointCounts.try_emplace({container, pair.source, pair.rule});
        points->second =
            isNew ? exitPointsOf(score, pair, survey.fallbackRate).size() : points->second;
        ++work.censusByContainer[container].cases;
        work.censusByContainer[container].seams += points->second;
    });
    // Whatever is left out, each segment is still left and entered under each of its rules.
    std::set<std::tuple<ShortId, ShortId, std::size_t>> sourcesSeen;
    std::set<std::tuple<ShortId, ShortId, std::size_t>> destinationsSeen;
    forEachCase(survey, work.ways, [&](const TransitionCase& pair) {
        const ShortId container = pair.from->nodes[pair.level];
        const bool newSource = sourcesSeen.emplace(container, pair.source, pair.rule).second;
        const bool newDestination =
            destinationsSeen.emplace(container, pair.destination, pair.rule).second;
        const auto lot = RandomStream(pair.source, pair.destination).next();
        if (newSource || newDestination ||
            lot % work.censusByContainer.at(container).stride() == 0) {
            work.cases.push_back(pair);
        }
    });
}

void noteSampling(const Score& score, const TransitionWork& work, SearchResult& found) {
    for (const auto& [id, census] : work.censusByContainer) {
        const Node& container = *score.node(id);
        if (census.seams > transitionSeamBudget) {
            const auto pairs = census.stride() > 1
                                   ? fmt::format("one in {} of its {} pairs of segments",
                                                 census.stride(), census.cases)
                                   : "each pair of segments";
            found.sampled.push_back(fmt::format(
                "\"{}\" has about {} transitions: {} is tried at up to {} of its exit points.",
                container.identity.name, census.seams, pairs, census.mostPoints()));
        }
        for (const TransitionRule& rule : container.rules()) {
            if (rule.exitAt == SyncPoint::immediate) {
                found.sampled.emplace_back(
                    "An immediate transition is tried on each beat and halfway between beats.");
            }
            if (rule.syncTo == TransitionRule::SyncTo::lastExitPosition) {
                found.sampled.emplace_back(
                    "A rule that syncs to the last exit position is tried at the entry cue only.");
            }
        }
    }
}

} // namespace

std::vector<SearchTask> planTransitionSearch(const Survey& survey, const Node& root,
                                             SearchResult& found) {
    const auto work = std::make_shared<TransitionWork>();
    work->ways = waysThrough(survey.score, root, {});
    chooseCases(survey, *work);
    noteSampling(survey.score, *work, found);
    std::vector<SearchTask> tasks;
    for (std::size_t first = 0; first < work->cases.size(); first += casesPerTask) {
        tasks.emplace_back([work, first](const Territory& territory, SearchResult& result) {
            for (std::size_t index = first;
                 index < std::min(first + casesPerTask, work->cases.size()); ++index) {
                const TransitionCase& pair = work->cases[index];
                const Census& census = work->censusByContainer.at(pair.from->nodes[pair.level]);
                CaseSearch(territory, pair, result)
                    .run(census.mostPoints(), pair.source ^ pair.destination);
            }
        });
    }
    return tasks;
}

} // namespace segue
