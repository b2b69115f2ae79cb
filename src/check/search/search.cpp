#include "check/search/search.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "check/search/finders.hpp"
#include "check/search/scope.hpp"
#include "check/search/transition_plan.hpp"
#include "sequencer/muting.hpp"

#include <fmt/format.h>

#include <span>
#include <unordered_set>
#include <utility>

namespace segue {
namespace {

using SearchTask = std::function<void(const SearchContext&, SearchResult&)>;

/// Of one switch container that is played directly.
struct Transitions {
    std::vector<Way> ways;
    TransitionPlan plan;
};

std::vector<Transitions> planAllTransitions(const SearchContext& context, const Scope& scope) {
    const std::vector<ShortId> roots(scope.switchRoots.begin(), scope.switchRoots.end());
    std::vector<Transitions> all(roots.size());
    parallelFor(roots.size(), context.options.jobs, [&](std::size_t index, int) {
        Transitions& each = all[index];
        each.ways = waysByLikelyValues(context.score, *context.score.node(roots[index]),
                                       context.options.neverSet);
        each.plan = planTransitions(context, each.ways);
    });
    return all;
}

void addTransitionTasks(const Transitions& transitions, std::vector<SearchTask>& tasks) {
    constexpr std::size_t casesPerTask = 16;
    for (std::span rest = transitions.plan.cases; !rest.empty();) {
        const auto cases = rest.first(std::min(rest.size(), casesPerTask));
        rest = rest.subspan(cases.size());
        tasks.emplace_back(
            [&transitions, cases](const SearchContext& context, SearchResult& result) {
                for (const TransitionCase& pair : cases) {
                    findTransitionSeams(context, transitions.ways, pair, result);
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

std::vector<SearchTask> planSearch(const SearchMaps& maps, const Scope& scope,
                                   const std::vector<Transitions>& transitions) {
    std::vector<SearchTask> tasks;
    std::set<ShortId> inPlaylists;
    for (const auto& playlist : maps.playlists) {
        const ShortId id = playlist.first;
        tasks.emplace_back([id](const SearchContext& context, SearchResult& result) {
            findPlaylistSeams(context, *context.score.node(id), result);
        });
        for (const auto& item : playlist.second.segmentByItem) {
            if (const ShortId segmentId = item.second; inPlaylists.insert(segmentId).second) {
                tasks.emplace_back(
                    [id, segmentId](const SearchContext& context, SearchResult& result) {
                        const Node& segment = *context.score.node(segmentId);
                        findSeamsWithin(context, segment, context.score.node(id), result);
                        findStingerSeams(context, segment, context.score.node(id), result);
                    });
            }
        }
    }
    for (const ShortId id : scope.loneSegments) {
        tasks.emplace_back([id, isTarget = scope.targetSegments.contains(id)](
                               const SearchContext& context, SearchResult& result) {
            const Node& segment = *context.score.node(id);
            findSeamsWithin(context, segment, nullptr, result);
            if (isTarget) {
                findEndSeam(context, segment, result);
                findStingerSeams(context, segment, nullptr, result);
            }
        });
    }
    for (const Transitions& each : transitions) {
        addTransitionTasks(each, tasks);
    }
    for (const ShortId id : scope.sounds) {
        tasks.emplace_back([id](const SearchContext& context, SearchResult& result) {
            if (context.wants(id, noIndex, {id})) {
                findSoundSeams(context, *context.score.node(id), result);
            }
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
    std::unordered_set<std::string> said;
    for (SearchResult& part : parts) {
        for (Seam& seam : part.seams) {
            if (!keys.contains(seam.key)) {
                if (auto names = part.unplayable.extract(seam.key);
                    names && !names.mapped().empty()) {
                    all.unplayable.insert(std::move(names));
                }
                keys.insert(all.seams.emplace_back(std::move(seam)).key);
            }
        }
        for (const auto lines : {&SearchResult::sampled, &SearchResult::unplayed}) {
            for (std::string& line : part.*lines) {
                if (said.insert(line).second) {
                    (all.*lines).push_back(std::move(line));
                }
            }
        }
        std::ranges::move(part.failures, std::back_inserter(all.failures));
        part = {};
    }
    return all;
}

} // namespace

std::vector<JudgedSeam> SearchResult::takeSeams() {
    std::vector<JudgedSeam> taken;
    taken.reserve(seams.size());
    for (Seam& seam : std::exchange(seams, {})) {
        JudgedSeam& judged = taken.emplace_back(JudgedSeam{std::move(seam)});
        if (auto names = unplayable.extract(judged.seam.key)) {
            judged.missingMedia = std::move(names.mapped());
        }
    }
    return taken;
}

struct SeamSearch::Plan {
    const Score& score;
    MediaCatalog& media;
    SearchOptions options;
    SearchMaps maps;
    std::vector<Transitions> transitions;
    std::vector<SearchTask> tasks;
    Detail detail = Detail::outline;
};

SeamSearch::SeamSearch(const Score& score, MediaCatalog& media, SearchOptions options)
    : plan_(std::make_unique<Plan>(Plan{score, media, std::move(options)})) {
    const Scope scope = scopeOf(score, plan_->options);
    SearchMaps& maps = plan_->maps;
    maps.playlists = mapPlaylists(score, scope, plan_->options.jobs);
    for (const auto* heard : {&scope.playlists, &scope.loneSegments}) {
        for (const ShortId id : *heard) {
            const auto& unmuting = maps.unmuting[id] = mutingParameters(score, id);
            const Node& node = *score.node(id);
            for (const ShortId segment : node.as<Segment>() ? std::vector{id} : node.children) {
                maps.layers.try_emplace(
                    segment, layersOf(score, *score.node(segment), unmuting, plan_->options.given));
            }
        }
    }
    plan_->transitions = planAllTransitions({score, media, plan_->options, maps}, scope);
    plan_->tasks = planSearch(maps, scope, plan_->transitions);
}

SeamSearch::~SeamSearch() = default;

SearchResult SeamSearch::some(const Score& score, const SeamFilter& wants) const {
    const SearchOptions& options = plan_->options;
    const SearchContext context{score, plan_->media, options, plan_->maps, wants, plan_->detail};
    std::vector<SearchResult> parts(plan_->tasks.size() + 1);
    for (const Transitions& each : plan_->transitions) {
        std::ranges::copy(each.plan.sampled, std::back_inserter(parts.front().sampled));
    }
    parallelFor(plan_->tasks.size(), options.jobs, [&](std::size_t index, int) {
        if (options.tick) {
            options.tick();
        }
        try {
            plan_->tasks[index](context, parts[index + 1]);
        } catch (const Error& error) {
            parts[index + 1].failures.push_back(error.diagnostic);
        }
    });
    return mergeResults(std::move(parts));
}

SearchResult SeamSearch::all() const {
    const Score& score = plan_->score;
    const auto any = [](ShortId, std::size_t, std::initializer_list<ShortId>) { return true; };
    SearchResult all = some(score, any);
    // Each segment is also played once in full. If its notes pass a limit there, a seam that was
    // found in an outline could not be played.
    if (!all.failures.empty()) {
        plan_->detail = Detail::full;
        all = some(score, any);
    }
    if (std::ranges::any_of(all.seams, [](const Seam& seam) { return !seam.variant.empty(); })) {
        all.sampled.emplace_back(
            "Each sub-track and layer is heard at each of its seams, but not with every other.");
    }
    if (std::ranges::any_of(plan_->maps.playlists,
                            [](const auto& entry) { return entry.second.hasChance; })) {
        all.sampled.emplace_back(
            "A random playlist is walked until thousands of steps show no new successor.");
    }
    if (!score.gameParameters.empty() && !all.seams.empty()) {
        all.sampled.emplace_back(
            "Game parameters, and states that only move the mix, stay at their defaults, "
            "but for those that fade a layer or the music in.");
    }
    if (const std::size_t count = plan_->options.neverSet.size(); count > 0) {
        all.sampled.push_back(
            fmt::format("No transition is tried into the {} that the game never sets.",
                        counted(count, "value")));
    }
    return all;
}

SeamFilter seamsLike(std::span<const Seam* const> seams) {
    return [seams](ShortId owner, std::size_t, std::initializer_list<ShortId> sides) {
        return std::ranges::any_of(seams, [&](const Seam* seam) {
            return seam->kind == Seam::Kind::soundStep
                       ? owner == seam->owner
                       : std::ranges::count(sides, seam->from) > 0 &&
                             std::ranges::count(sides, seam->to) > 0;
        });
    };
}

SearchResult findSeams(const Score& score, MediaCatalog& media, const SearchOptions& options) {
    return SeamSearch(score, media, options).all();
}

std::unique_ptr<Sequencer> cueRecipe(const Score& score, MediaCatalog& media,
                                     Diagnostics& diagnostics, const Recipe& recipe,
                                     Detail detail) {
    auto sequencer = std::make_unique<Sequencer>(
        score, media, diagnostics,
        SequencerOptions{.rate = recipe.rate, .steering = recipe.steering}, detail);
    for (const Input& input : recipe.inputs) {
        sequencer->post(input);
    }
    return sequencer;
}

Timeline playRecipe(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
                    const Recipe& recipe, FramePos end) {
    const auto sequencer = cueRecipe(score, media, diagnostics, recipe, Detail::full);
    sequencer->advanceTo(end);
    return sequencer->takeTimeline();
}

} // namespace segue
