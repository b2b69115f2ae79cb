#include "check/search/search.hpp"

#include "base/parallel.hpp"
#include "check/search/finders.hpp"
#include "check/search/scope.hpp"
#include "check/search/transition_plan.hpp"
#include "sequencer/muting.hpp"

#include <fmt/format.h>

#include <span>
#include <unordered_set>

namespace segue {
namespace {

using SearchTask = std::function<void(const Territory&, SearchResult&)>;

class PlainRunner final : public SearchRunner {
public:
    explicit PlainRunner(MediaCatalog& media) : media_(media) {}

    TransitionPlan plan(ShortId /*root*/, const std::function<TransitionPlan()>& work) override {
        return work();
    }
    SearchResult find(std::size_t /*number*/,
                      const std::function<SearchResult(MediaCatalog&)>& work) override {
        return work(media_);
    }

private:
    MediaCatalog& media_;
};

/// Of one switch container that is played directly.
struct Transitions {
    std::vector<Way> ways;
    TransitionPlan plan;
};

std::vector<Transitions> planAllTransitions(const Survey& survey, const Scope& scope,
                                            SearchRunner& runner, int jobs) {
    const std::vector<ShortId> roots(scope.switchRoots.begin(), scope.switchRoots.end());
    std::vector<Transitions> all(roots.size());
    parallelFor(roots.size(), jobs, [&](std::size_t index, int) {
        Transitions& each = all[index];
        each.ways = waysThrough(survey.score, *survey.score.node(roots[index]), {});
        each.plan = runner.plan(roots[index], [&] { return planTransitions(survey, each.ways); });
    });
    return all;
}

void addTransitionTasks(const Transitions& transitions, std::vector<SearchTask>& tasks) {
    constexpr std::size_t casesPerTask = 16;
    for (std::span rest = transitions.plan.cases; !rest.empty();) {
        const auto cases = rest.first(std::min(rest.size(), casesPerTask));
        rest = rest.subspan(cases.size());
        tasks.emplace_back([&transitions, cases](const Territory& territory, SearchResult& result) {
            for (const TransitionCase& pair : cases) {
                findTransitionSeams(territory, transitions.ways, pair, result);
            }
        });
    }
}

std::map<ShortId, PlaylistMap> mapPlaylists(const Score& score, const Scope& scope, int jobs) {
    const std::vector<ShortId> ids(scope.playlists.begin(), scope.playlists.end());
    std::map<ShortId, PlaylistMap> maps;
    for (const ShortId id : ids) {
        maps[id];
    }
    parallelFor(ids.size(), jobs, [&](std::size_t index, int) {
        maps.at(ids[index]) = mapPlaylist(score, *score.node(ids[index]));
    });
    return maps;
}

std::vector<SearchTask> planSearch(const Survey& survey, const Scope& scope,
                                   const std::vector<Transitions>& transitions) {
    const Score& score = survey.score;
    std::vector<SearchTask> tasks;
    std::set<ShortId> inPlaylists;
    for (const auto& [id, map] : survey.playlists) {
        const Node* playlist = score.node(id);
        tasks.emplace_back([playlist](const Territory& territory, SearchResult& result) {
            findPlaylistSeams(territory, *playlist, result);
        });
        for (const auto& [item, segmentId] : map.segmentByItem) {
            if (const Node* segment = score.node(segmentId); inPlaylists.insert(segmentId).second) {
                tasks.emplace_back(
                    [segment, playlist](const Territory& territory, SearchResult& result) {
                        findSeamsWithin(territory, *segment, playlist, result);
                        findStingerSeams(territory, *segment, playlist, result);
                    });
            }
        }
    }
    for (const ShortId id : scope.loneSegments) {
        tasks.emplace_back([segment = score.node(id), isTarget = scope.targetSegments.contains(id)](
                               const Territory& territory, SearchResult& result) {
            findSeamsWithin(territory, *segment, nullptr, result);
            if (isTarget) {
                findEndSeam(territory, *segment, result);
                findStingerSeams(territory, *segment, nullptr, result);
            }
        });
    }
    for (const Transitions& each : transitions) {
        addTransitionTasks(each, tasks);
    }
    for (const ShortId id : scope.sounds) {
        tasks.emplace_back(
            [node = score.node(id)](const Territory& territory, SearchResult& result) {
                findSoundSeams(territory, *node, result);
            });
    }
    return tasks;
}

SearchResult mergeResults(std::vector<SearchResult> parts) {
    SearchResult all;
    std::size_t count = 0;
    for (const SearchResult& part : parts) {
        count += part.seams.size();
    }
    // The keys are viewed where they lie, so the list must never move.
    all.seams.reserve(count);
    std::unordered_set<std::string_view> keys;
    for (SearchResult& part : parts) {
        for (Seam& seam : part.seams) {
            if (!keys.contains(seam.key)) {
                keys.insert(all.seams.emplace_back(std::move(seam)).key);
            }
        }
        for (std::string& sentence : part.sampled) {
            if (std::ranges::count(all.sampled, sentence) == 0) {
                all.sampled.push_back(std::move(sentence));
            }
        }
        part = {};
    }
    return all;
}

} // namespace

SearchResult findSeams(const Score& score, MediaCatalog& media, const SearchOptions& options) {
    PlainRunner runner(media);
    return findSeams(score, runner, options);
}

SearchResult findSeams(const Score& score, SearchRunner& runner, const SearchOptions& options) {
    const Scope scope = scopeOf(score, options);
    Survey survey{score, options.rate, mapPlaylists(score, scope, options.jobs)};
    for (const auto* heard : {&scope.playlists, &scope.loneSegments}) {
        for (const ShortId id : *heard) {
            survey.unmuting[id] = mutingParameters(score, id);
        }
    }
    const auto transitions = planAllTransitions(survey, scope, runner, options.jobs);
    const auto tasks = planSearch(survey, scope, transitions);
    std::vector<SearchResult> parts(tasks.size() + 1);
    for (const Transitions& each : transitions) {
        std::ranges::copy(each.plan.sampled, std::back_inserter(parts.front().sampled));
    }
    parallelFor(tasks.size(), options.jobs, [&](std::size_t index, int) {
        parts[index + 1] = runner.find(index, [&](MediaCatalog& media) {
            SearchResult found;
            try {
                tasks[index]({survey, media}, found);
            } catch (const Error& error) {
                found.sampled.push_back(fmt::format("Not searched: {}.", error.what()));
            }
            return found;
        });
    });
    SearchResult all = mergeResults(std::move(parts));
    if (std::ranges::any_of(all.seams, [](const Seam& seam) { return !seam.variant.empty(); })) {
        all.sampled.emplace_back(
            "Each sub-track is heard at each of its seams, but not with every other.");
    }
    if (std::ranges::any_of(survey.playlists,
                            [](const auto& entry) { return entry.second.hasChance; })) {
        all.sampled.emplace_back(
            "A random playlist is walked until thousands of steps show no new successor.");
    }
    if (!score.gameParameters.empty() && !all.seams.empty()) {
        all.sampled.emplace_back(
            "Game parameters, and states that only move the mix, stay at their defaults, "
            "but for a parameter whose default mutes the music.");
    }
    return all;
}

Timeline playRecipe(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
                    const Recipe& recipe, FramePos end) {
    Sequencer sequencer(score, media, diagnostics,
                        {.rate = recipe.rate, .steering = recipe.steering});
    for (const Input& input : recipe.inputs) {
        sequencer.post(input);
    }
    sequencer.advanceTo(end);
    return sequencer.takeTimeline();
}

} // namespace segue
