#include "check/search/finders.hpp"

#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

constexpr int mostRepeatsOfAClip = 8;
constexpr std::size_t mostStingerPoints = 4;
constexpr std::size_t mostTrackSwitchPoints = 32;

/// A recipe that plays one segment where the game would, and that playing of it.
struct Staging {
    Recipe recipe;
    std::size_t index = noIndex;
    SegmentPlay play;
};

std::optional<Staging> stageSegment(const SearchContext& context, const Node& segment,
                                    const Node* playlist, const Variant& variant, SampleRate rate) {
    const ShortId id = segment.identity.id;
    Staging staging{
        startRecipe(context, rate, playlist != nullptr ? playlist->identity.id : id, variant)};
    std::size_t before = 0;
    if (playlist != nullptr) {
        const PlaylistMap& map = context.maps.playlists.at(playlist->identity.id);
        const ShortId item = std::ranges::find(map.segmentByItem, id, [](const auto& entry) {
                                 return entry.second;
                             })->first;
        auto& items = staging.recipe.steering.playlistItems[playlist->identity.id];
        items = {map.before(item), item, map.after(item)};
        before = items.front() != 0 ? 1 : 0;
        items.erase(items.begin(), items.begin() + (before == 0 ? 1 : 0));
    }
    RecipePlayer player(context, staging.recipe, context.detail);
    staging.index = player.findPlay(id, before);
    if (staging.index == noIndex) {
        return std::nullopt;
    }
    staging.play = player.timeline().plays[staging.index];
    return staging;
}

class ClipSeams {
public:
    ClipSeams(const SearchContext& context, const Staging& staging, const Variant& variant,
              SearchResult& found)
        : context_(context), staging_(staging), variant_(variant), found_(found),
          rate_(staging.recipe.rate) {}

    void find() {
        RecipePlayer player(context_, staging_.recipe);
        player.advanceTo(staging_.play.cues.end + Frames{1});
        player.advanceTo(player.timeline().plays[staging_.index].audible.end + Frames{1});
        const auto& voices = player.timeline().voices;
        for (std::size_t index = 0; index < voices.size(); ++index) {
            if (voices[index].play == staging_.index && voices[index].clip != nullptr) {
                addEdges(voices[index], index);
                addRepeats(voices[index], index);
            }
        }
    }

private:
    bool near(FramePos a, FramePos b) const {
        return std::abs((a - b).count) <= toFrames(seamWidth, rate_).count;
    }

    void addEdges(const Voice& voice, std::size_t index) {
        const Clip& clip = *voice.clip;
        for (const auto& [at, time] : {std::pair{voice.span.begin, clip.playAt + clip.begin},
                                       std::pair{voice.span.end, clip.playAt + clip.end}}) {
            // Where a rule cuts the clip short, the edge is the rule's and not the clip's.
            if (near(at, frameIn(context_.score, staging_.play, toFrames(time, rate_), rate_))) {
                add(Seam::Kind::clipEdge, voice, index, at, time);
            }
        }
    }

    void addRepeats(const Voice& voice, std::size_t index) {
        if (!voice.loop) {
            return;
        }
        const Clip& clip = *voice.clip;
        const Milliseconds period =
            toMilliseconds(voice.loop->region.length(), context_.media.info(*voice.media).rate);
        const double first = std::floor(clip.begin.count / period.count) + 1;
        for (int repeat = 0; repeat < mostRepeatsOfAClip; ++repeat) {
            const Milliseconds time = period * (first + repeat);
            const FramePos at = voice.pace.frameOf(time.seconds() * rate_.hertz);
            if (voice.span.contains(at) && !near(at, voice.span.begin) &&
                !near(at, voice.span.end)) {
                add(Seam::Kind::clipRepeat, voice, index, at, clip.playAt + time);
            }
        }
    }

    void add(Seam::Kind kind, const Voice& voice, std::size_t index, FramePos at,
             Milliseconds segmentTime) {
        const SegmentPlay& play = staging_.play;
        // Stems that start or stop together make one seam.
        const auto isSame = [&](const auto& other) {
            return other.first == kind && near(other.second, at);
        };
        if (near(at, play.cues.begin) || near(at, play.cues.end) ||
            std::ranges::any_of(listed_, isSame)) {
            return;
        }
        listed_.emplace_back(kind, at);
        Seam seam{.kind = kind,
                  .owner = voice.node,
                  .from = play.segment,
                  .to = play.segment,
                  .position = positionIn(context_.score, play, at),
                  .recipe = staging_.recipe,
                  .at = at,
                  .voice = index};
        seam.position.time = segmentTime;
        // The sub-track stands for the variant: on other tracks, the same edge comes up in each.
        nameSeam(seam, {.layersKey = variant_.layersKey, .description = variant_.description},
                 std::to_string(voice.subTrack));
        found_.seams.push_back(std::move(seam));
    }

    const SearchContext& context_;
    const Staging& staging_;
    const Variant& variant_;
    SearchResult& found_;
    SampleRate rate_;
    std::vector<std::pair<Seam::Kind, FramePos>> listed_;
};

/// Sends `action` just in time for each point, and hands each join that answers it to `add`.
/// Returns whether there was one for each.
bool provoke(const SearchContext& context, const Staging& staging, const Action& action,
             const std::vector<Frames>& points, Frames lead,
             const std::function<bool(const Join&)>& answers, const std::function<void(Seam)>& add,
             Seam::Kind kind) {
    const SampleRate rate = staging.recipe.rate;
    bool isAnswered = true;
    for (const Frames point : points) {
        Recipe recipe = staging.recipe;
        const FramePos at = std::max(frameIn(context.score, staging.play, point - lead, rate),
                                     staging.play.active.begin + Frames{1});
        recipe.inputs.push_back({at, action});
        const auto player = playForJoins(context, recipe, [&](RecipePlayer& playing) {
            playing.advanceTo(std::max(at, staging.play.cues.end) + lead + Frames{1});
        });
        const auto& joins = player->timeline().joins;
        if (const auto join = std::ranges::find_if(joins, answers); join != joins.end()) {
            add(seamAt(context.score, *player, static_cast<std::size_t>(join - joins.begin()), kind,
                       recipe));
        } else if (frameIn(context.score, staging.play, point, rate) < staging.play.cues.end) {
            // At the exit cue the segment is over, and has nothing left to change.
            isAnswered = false;
        }
    }
    return isAnswered;
}

void findTrackSwitches(const SearchContext& context, const Node& segment, const Node* playlist,
                       const Node& node, SearchResult& found) {
    const Score& score = context.score;
    const Track& track = *node.as<Track>();
    const SampleRate rate = context.rateOf({segment.identity.id});
    std::set<ShortId> values;
    std::ranges::transform(track.subTracks, std::inserter(values, values.end()),
                           &SubTrack::switchValue);
    values.erase(0);
    const auto allPoints = exitPointsOf(segment, track.rule.exitAt, track.rule.exitCueFilter, rate);
    if (allPoints.size() > mostTrackSwitchPoints && values.size() > 1) {
        found.sampled.push_back(fmt::format(
            "A switch track is changed at up to {} of its exit points.", mostTrackSwitchPoints));
    }
    std::vector<Variant> variants;
    std::ranges::transform(values, std::back_inserter(variants),
                           [&](ShortId from) { return Variant{.values = {{track.group, from}}}; });
    for (const Variant& variant : withLayers(context, {segment.identity.id}, {}, variants)) {
        const ShortId from = variant.values.at(track.group);
        const auto staging = stageSegment(context, segment, playlist, variant, rate);
        for (const ShortId to : values) {
            const auto answers = [&](const Join& join) {
                return join.kind == Join::Kind::trackSwitch && join.container == node.identity.id;
            };
            const auto add = [&](Seam seam) {
                const auto change = fmt::format("{}={} > {}", score.groupName(track.group),
                                                score.valueName(track.group, from),
                                                score.valueName(track.group, to));
                nameSeam(seam, {.layersKey = variant.layersKey, .description = change},
                         fmt::format("{}>{}", from, to));
                found.seams.push_back(std::move(seam));
            };
            if (from != to &&
                (!staging ||
                 !provoke(context, *staging, setGroupAction(track.group, to),
                          spread(allPoints, mostTrackSwitchPoints), leadOfChange(track, rate),
                          answers, add, Seam::Kind::trackSwitch))) {
                found.unplayed.push_back(fmt::format("a switch of track {} in {}",
                                                     node.identity.name, segment.identity.name));
            }
        }
    }
}

} // namespace

void findSeamsWithin(const SearchContext& context, const Node& segment, const Node* playlist,
                     SearchResult& found) {
    const ShortId id = segment.identity.id;
    if (!context.wants(id, noIndex, {id, id})) {
        return;
    }
    for (const Variant& variant : variantsOf(context, {id}, {})) {
        if (const auto staging =
                stageSegment(context, segment, playlist, variant, context.rateOf({id}))) {
            ClipSeams(context, *staging, variant, found).find();
        } else {
            found.unplayed.push_back("the clips of " + segment.identity.name);
        }
    }
    for (const ShortId child : segment.children) {
        const Node& node = *context.score.node(child);
        if (node.as<Track>() && node.as<Track>()->type == Track::Type::switched) {
            findTrackSwitches(context, segment, playlist, node, found);
        }
    }
}

void findStingerSeams(const SearchContext& context, const Node& segment, const Node* playlist,
                      SearchResult& found) {
    const Score& score = context.score;
    std::set<ShortId> triggers;
    for (const Node* owner = &segment; owner != nullptr; owner = score.node(owner->parent)) {
        for (const Stinger& stinger : owner->stingers()) {
            const Node* guest = score.node(stinger.segment);
            if (stinger.trigger == 0 || !triggers.insert(stinger.trigger).second ||
                guest == nullptr || !guest->as<Segment>() ||
                !context.wants(owner->identity.id, noIndex,
                               {segment.identity.id, stinger.segment})) {
                continue;
            }
            const SampleRate rate = context.rateOf({segment.identity.id, stinger.segment});
            const auto points = exitPointsOf(segment, stinger.playAt, stinger.cueFilter, rate);
            if (points.size() > mostStingerPoints) {
                found.sampled.push_back(fmt::format(
                    "A stinger is tried at up to {} of its sync points in each segment.",
                    mostStingerPoints));
            }
            for (const Variant& variant :
                 variantsOf(context, {segment.identity.id, stinger.segment}, {})) {
                const auto add = [&](Seam seam) {
                    nameSeam(seam, variant);
                    found.seams.push_back(std::move(seam));
                };
                const auto staging = stageSegment(context, segment, playlist, variant, rate);
                if (!staging ||
                    !provoke(
                        context, *staging, triggerAction(stinger.trigger),
                        spread(points, mostStingerPoints, 1),
                        cuesOf(*guest, rate).entry +
                            lookAheadOf(score, *guest, Milliseconds{}, rate),
                        [](const Join& join) { return join.kind == Join::Kind::stinger; }, add,
                        Seam::Kind::stinger)) {
                    noteUnplayed(score, Seam::Kind::stinger, segment.identity.id, stinger.segment,
                                 found);
                }
            }
        }
    }
}

} // namespace segue
