#include "check/search/finders.hpp"

#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

class CaseSearch {
public:
    CaseSearch(const SearchContext& context, const std::vector<Way>& ways,
               const TransitionCase& pair, SearchResult& found)
        : context_(context), score_(context.score), pair_(pair), found_(found),
          from_(ways[pair.from]), to_(ways[pair.to]),
          container_(*score_.node(from_.nodes[pair.level])), rule_(ruleAt(container_, pair.rule)),
          bridge_(bridgeOf(score_, rule_) != nullptr ? rule_.bridge->segment : nothing),
          rate_(context.rateOf({pair.source, bridge_, pair.destination})) {}

    void run() {
        GroupValues fixed = from_.values;
        fixed.insert(to_.values.begin(), to_.values.end());
        auto points = spread(exitPointsOf(score_, container_, pair_, rate_), pair_.mostPoints,
                             pair_.source ^ pair_.destination);
        if (context_.options.isSketch && !points.empty()) {
            points = {points[points.size() / 2]};
        }
        const Node* destination = score_.node(pair_.destination);
        const std::size_t entries =
            destination != nullptr ? entryChoices(rule_, *destination, nullptr, rate_).size() : 1;
        for (Variant variant :
             variantsOf(context_, {pair_.source, bridge_, pair_.destination}, fixed)) {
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
                const std::vector<FramePos> times = requestTimes(recipe, points);
                const auto isAnswered = [&](FramePos at) { return request(recipe, at, variant); };
                if (std::ranges::count_if(times, isAnswered) <
                    std::max<std::ptrdiff_t>(std::ssize(times), 1)) {
                    noteUnplayed(score_, Seam::Kind::transition, pair_.source, pair_.destination,
                                 found_);
                }
            }
        }
    }

private:
    bool restartsPlaylist() const {
        return from_.nodes.back() == to_.nodes.back() && pair_.destinationItem != 0;
    }

    Recipe sourceRecipe(const Variant& variant) const {
        Recipe recipe = startRecipe(context_, rate_, from_.nodes.front(), variant, from_.values,
                                    {from_.nodes.back(), to_.nodes.back()});
        auto& items = recipe.steering.playlistItems;
        if (pair_.destinationItem != 0) {
            items[to_.nodes.back()] = {pair_.destinationItem};
        }
        if (!pair_.sourceItems.empty()) {
            auto& source = items[from_.nodes.back()];
            source.insert(source.end(), pair_.sourceItems.begin(), pair_.sourceItems.end());
        }
        for (const Way* way : {&from_, &to_}) {
            for (const auto& [container, pick] : way->picks) {
                recipe.steering.picks[container].push_back(pick);
            }
        }
        return recipe;
    }

    std::vector<FramePos> requestTimes(const Recipe& recipe,
                                       const std::vector<Frames>& points) const {
        RecipePlayer player(context_, recipe, context_.detail);
        const Timeline& timeline = player.timeline();
        if (pair_.source == nothing) {
            player.playUntil([] { return false; });
            FramePos quiet;
            for (const SegmentPlay& play : timeline.plays) {
                quiet = std::max({quiet, play.audible.end, play.active.end});
            }
            return quiet < never ? std::vector{quiet + toFrames({1000}, rate_)}
                                 : std::vector<FramePos>{};
        }
        const std::size_t play =
            player.findPlay(pair_.source, pair_.playsBefore + (restartsPlaylist() ? 1 : 0));
        if (play == noIndex) {
            return {};
        }
        // With a buffer to spare, in which a fade-out can start. On the very frame of an exit cue,
        // the playlist's own rule would have had its way already.
        const Frames spare = rule_.exitAt != SyncPoint::immediate
                                 ? std::max(toFrames(score_.engineBuffer, rate_), Frames{1})
                                 : Frames{};
        const Frames lead = leadOf(score_, rule_, score_.node(pair_.source),
                                   score_.node(pair_.destination), rate_) +
                            spare;
        // Until the first music is audible, a request would replace it instead of leaving it.
        const FramePos earliest = timeline.plays.front().audible.begin + Frames{1};
        std::set<FramePos> times;
        for (const Frames point : points) {
            times.insert(
                std::max(frameIn(score_, timeline.plays[play], point - lead, rate_), earliest));
        }
        return {times.begin(), times.end()};
    }

    /// Whether a transition answers it.
    bool request(Recipe recipe, FramePos at, const Variant& variant) {
        for (const auto& [group, value] : to_.values) {
            const auto before = from_.values.find(group);
            if (value != 0 && (before == from_.values.end() || before->second != value)) {
                // Groups that only the destination listens to go first, so that it is chosen once.
                const auto place = before == from_.values.end()
                                       ? std::ranges::lower_bound(recipe.inputs, at, {}, &Input::at)
                                       : recipe.inputs.end();
                recipe.inputs.insert(place, {at, setGroupAction(group, value)});
            }
        }
        const auto answers = [&](const Join& join) {
            return join.kind == Join::Kind::transition && join.requested == at;
        };
        std::size_t first = noIndex;
        std::size_t second = noIndex;
        bool isBridged = false;
        const auto played = playForJoins(context_, recipe, [&](RecipePlayer& player) {
            first = player.findJoin(answers);
            const Timeline& timeline = player.timeline();
            const std::size_t to = first != noIndex ? timeline.joins[first].to : noIndex;
            isBridged = to != noIndex && timeline.plays[to].role == SegmentPlay::Role::transition;
            second = isBridged ? player.findJoin(answers, first + 1) : noIndex;
        });
        if (first == noIndex) {
            return false;
        }
        RecipePlayer& player = *played;
        const Join join = player.timeline().joins[first];
        if (!isBridged) {
            add(seamAt(score_, player, first, Seam::Kind::transition, recipe), variant, {});
            noteUnplayable(context_, player, found_);
        } else if (second != noIndex) {
            Seam out = seamAt(score_, player, second, Seam::Kind::bridgeOut, recipe);
            add(seamAt(score_, player, first, Seam::Kind::bridgeIn, recipe), variant,
                std::to_string(out.to));
            noteUnplayable(context_, player, found_);
            // How the source was left no longer matters here, but which rule it was still does.
            const TransitionRule& rule = ruleAt(*score_.node(join.container), join.rule);
            out.position = {};
            add(std::move(out), variant,
                fmt::format("{}>{}", fmt::join(rule.sources, "+"),
                            fmt::join(rule.destinations, "+")));
            noteUnplayable(context_, player, found_);
        } else {
            return false;
        }
        return true;
    }

    void add(Seam seam, const Variant& variant, std::string_view detail) {
        seam.fromTarget = from_.nodes[pair_.level + 1];
        seam.toTarget = to_.nodes[pair_.level + 1];
        seam.returnsToNone = std::ranges::any_of(to_.values, [&](const auto& wanted) {
            const auto before = from_.values.find(wanted.first);
            return wanted.second == stateNone && before != from_.values.end() &&
                   before->second != stateNone;
        });
        nameSeam(seam, variant, detail);
        found_.seams.push_back(std::move(seam));
    }

    const SearchContext& context_;
    const Score& score_;
    const TransitionCase& pair_;
    SearchResult& found_;
    const Way& from_;
    const Way& to_;
    const Node& container_;
    const TransitionRule& rule_;
    ShortId bridge_;
    SampleRate rate_;
};

} // namespace

void findTransitionSeams(const SearchContext& context, const std::vector<Way>& ways,
                         const TransitionCase& pair, SearchResult& found) {
    // An edit may have put the rules in another order since the case was made.
    const Node& container = *context.score.node(ways[pair.from].nodes[pair.level]);
    TransitionCase now = pair;
    now.rule = matchRule(context.score, container, pair.source, pair.destination);
    const Node* bridge = bridgeOf(context.score, ruleAt(container, now.rule));
    if (context.wants(
            container.identity.id, now.rule,
            {pair.source, bridge != nullptr ? bridge->identity.id : nothing, pair.destination})) {
        CaseSearch(context, ways, now, found).run();
    }
}

} // namespace segue
