#include "check/search/recipes.hpp"

#include "check/audio/faults.hpp"
#include "check/window/window.hpp"
#include "sequencer/music/sync_points.hpp"
#include "sequencer/muting.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

constexpr Milliseconds longestWaitForSeam{2 * 3'600'000};
/// Of one segment. More would take a tempo or a length that no music has.
constexpr std::size_t mostExitPoints = 4096;

void collectRates(const SearchContext& context, const Node& node, std::set<SampleRate>& rates) {
    const auto add = [&](MediaIndex media) {
        const MediaSource& source = context.score.media[media];
        if (std::holds_alternative<MediaFile>(source.content) &&
            !context.media.info(source).problem) {
            rates.insert(context.media.info(source).rate);
        }
    };
    if (const auto* sound = node.as<Sound>(); sound != nullptr && sound->media) {
        add(*sound->media);
    } else if (const auto* track = node.as<Track>()) {
        for (const SubTrack& subTrack : track->subTracks) {
            for (const Clip& clip : subTrack.clips) {
                if (!clip.isMidi) {
                    add(clip.media);
                }
            }
        }
    }
    for (const ShortId child : node.children) {
        collectRates(context, *context.score.node(child), rates);
    }
}

/// Ids are made of it, so it stays as it is however positions are worded.
std::string keyOfPosition(const Position& at) {
    const std::string beat = at.beat == 1 ? "" : fmt::format(" beat {:.4g}", at.beat);
    const std::array<std::string, 5> keys{
        "", "@pre-entry", fmt::format("@bar {:g}{}", at.bar, beat), "@exit cue", "@post-exit"};
    return keys.at(static_cast<std::size_t>(at.region)) +
           (at.time ? " (" + formatTime(*at.time) + ")" : "");
}

struct Choices {
    std::set<ShortId> tracks;
    std::map<GroupRef, std::vector<ShortId>> valuesByGroup;
    std::size_t most = 1;
};

void collectChoices(const Node& node, const GroupValues& fixed, Choices& choices) {
    const auto* track = node.as<Track>();
    if (track == nullptr || track->type == Track::Type::normal) {
        return;
    }
    if (track->type != Track::Type::switched && track->subTracks.size() > 1) {
        choices.tracks.insert(node.identity.id);
        choices.most = std::max(choices.most, track->subTracks.size());
    }
    for (const SubTrack& subTrack : track->subTracks) {
        if (track->type == Track::Type::switched && subTrack.switchValue != 0 &&
            !fixed.contains(track->group)) {
            auto& values = choices.valuesByGroup[track->group];
            if (std::ranges::count(values, subTrack.switchValue) == 0) {
                values.push_back(subTrack.switchValue);
            }
            choices.most = std::max(choices.most, values.size());
        }
    }
}

} // namespace

SampleRate SearchContext::rateOf(std::initializer_list<ShortId> nodes) const {
    std::set<SampleRate> rates;
    for (const ShortId id : nodes) {
        if (const Node* node = score.node(id)) {
            collectRates(*this, *node, rates);
        }
    }
    return rates.size() == 1 ? *rates.begin() : options.rate;
}

std::vector<Variant> variantsOf(const SearchContext& context,
                                std::initializer_list<ShortId> segments, const GroupValues& fixed) {
    const Score& score = context.score;
    Choices choices;
    for (const ShortId id : segments) {
        for (const ShortId child :
             score.node(id) != nullptr ? score.node(id)->children : std::vector<ShortId>{}) {
            collectChoices(*score.node(child), fixed, choices);
        }
    }
    std::vector<Variant> variants(choices.most);
    for (std::size_t turn = 0; turn < variants.size(); ++turn) {
        Variant& variant = variants[turn];
        std::vector<std::string> parts;
        for (const ShortId id : choices.tracks) {
            const Track& track = *score.node(id)->as<Track>();
            const std::size_t count = track.subTracks.size();
            auto& picks = variant.steering.picks[id];
            // A sequence track never plays one sub-track twice running.
            for (std::size_t play = 0; play < (track.type == Track::Type::sequence ? 4 : 1);
                 ++play) {
                picks.push_back((turn + play) % count);
            }
            parts.push_back(fmt::format("{} sub-track {}", score.nodeName(id), turn % count + 1));
        }
        for (const auto& [group, values] : choices.valuesByGroup) {
            variant.values[group] = values[turn % values.size()];
            parts.push_back(score.groupName(group) + "=" +
                            score.valueName(group, variant.values[group]));
        }
        variant.key = turn > 0 ? fmt::format("#{}", turn + 1) : "";
        variant.description = variants.size() > 1 ? fmt::format("{}", fmt::join(parts, ", ")) : "";
    }
    if (context.options.isSketch) {
        return {std::move(variants.front())};
    }
    return withLayers(context, segments, fixed, std::move(variants));
}

std::vector<Variant> withLayers(const SearchContext& context,
                                std::initializer_list<ShortId> segments, const GroupValues& fixed,
                                std::vector<Variant> variants) {
    std::vector<const Layer*> layers;
    for (const ShortId id : segments) {
        if (const auto found = context.maps.layers.find(id); found != context.maps.layers.end()) {
            for (const Layer& layer : found->second) {
                layers.push_back(&layer);
            }
        }
    }
    const std::size_t plain = variants.size();
    for (const StartingValues& raised : valuesThatRaise(layers)) {
        for (std::size_t index = 0; index < plain; ++index) {
            Variant variant = variants[index];
            const auto name = [&](ShortId id, auto value, const std::string& words) {
                variant.layersKey += fmt::format("+{}={}", id, value);
                variant.description += (variant.description.empty() ? "" : ", ") + words;
            };
            for (const auto& [group, value] : raised.groups) {
                if (!fixed.contains(group) && variant.values.emplace(group, value).second) {
                    name(group.id, value,
                         context.score.groupName(group) + "=" +
                             context.score.valueName(group, value));
                }
            }
            variant.parameters = raised.parameters;
            for (const auto& [id, value] : raised.parameters) {
                name(id, value,
                     fmt::format("{}={:g}", context.score.gameParameters.at(id).identity.name,
                                 value));
            }
            if (!variant.layersKey.empty()) {
                variants.push_back(std::move(variant));
            }
        }
    }
    return variants;
}

Recipe startRecipe(const SearchContext& context, SampleRate rate, ShortId node,
                   const Variant& variant, const GroupValues& values,
                   std::initializer_list<ShortId> leaves) {
    Recipe recipe{.rate = rate, .steering = variant.steering};
    const StartingValues& given = context.options.given;
    std::map<ShortId, double> parameters = variant.parameters;
    parameters.insert(given.parameters.begin(), given.parameters.end());
    if (!context.score.node(node)->isMusic()) {
        parameters.merge(mutingParameters(context.score, node));
    }
    for (const ShortId heard : leaves.size() > 0 ? std::vector(leaves) : std::vector{node}) {
        if (const auto known = context.maps.unmuting.find(heard);
            known != context.maps.unmuting.end()) {
            parameters.insert(known->second.begin(), known->second.end());
        }
    }
    // They go first, so that a switch overrides the parameter that drives it.
    for (const auto& [parameter, value] : parameters) {
        recipe.inputs.push_back({{}, setGameParameterAction(parameter, value)});
    }
    GroupValues all = values;
    all.insert(variant.values.begin(), variant.values.end());
    all.insert(given.groups.begin(), given.groups.end());
    for (const auto& [group, value] : all) {
        if (value != 0) {
            recipe.inputs.push_back({{}, setGroupAction(group, value)});
        }
    }
    recipe.inputs.push_back({{}, playAction(node)});
    return recipe;
}

RecipePlayer::RecipePlayer(const SearchContext& context, const Recipe& recipe, Detail detail)
    : sequencer_(cueRecipe(context.score, context.media, unheard_, recipe, detail)),
      giveUpAt_(recipe.inputs.back().at + toFrames(longestWaitForSeam, recipe.rate)) {
    sequencer_->advanceTo(recipe.inputs.back().at + Frames{1});
}

bool RecipePlayer::playUntil(const std::function<bool()>& found) {
    for (Frames stride = toFrames({1000}, timeline().rate); !found();
         stride = stride + Frames{stride.count / 2}) {
        if (sequencer_->endedAt() || sequencer_->now() > giveUpAt_) {
            return false;
        }
        sequencer_->advanceTo(sequencer_->now() + stride);
    }
    return true;
}

std::size_t RecipePlayer::findJoin(const std::function<bool(const Join&)>& wanted,
                                   std::size_t from) {
    const auto& joins = timeline().joins;
    const bool found = playUntil([&] {
        while (from < joins.size() && !wanted(joins[from])) {
            ++from;
        }
        return from < joins.size();
    });
    return found ? from : noIndex;
}

std::size_t RecipePlayer::findPlay(ShortId segment, std::size_t after) {
    // Rules add transition segments and jumps ahead of the steered items, but only so many.
    const std::size_t tooMany = 3 * after + 8;
    std::size_t before = 0;
    std::size_t passed = 0;
    const std::size_t join = findJoin([&](const Join& next) {
        if (next.to == noIndex || next.kind == Join::Kind::stinger ||
            next.kind == Join::Kind::trackSwitch || next.kind == Join::Kind::soundStep) {
            return false;
        }
        const bool isIt = segmentOf(next.to) == segment && before >= after;
        before += timeline().plays[next.to].role == SegmentPlay::Role::music ? 1 : 0;
        return isIt || ++passed > tooMany;
    });
    return join == noIndex || passed > tooMany ? noIndex : timeline().joins[join].to;
}

ShortId RecipePlayer::segmentOf(std::size_t play) const {
    return play == noIndex ? nothing : timeline().plays[play].segment;
}

std::unique_ptr<RecipePlayer> playForJoins(const SearchContext& context, const Recipe& recipe,
                                           const std::function<void(RecipePlayer&)>& look) {
    auto player = std::make_unique<RecipePlayer>(context, recipe, context.detail);
    look(*player);
    if (context.detail == Detail::outline && !isTrueOutline(player->timeline())) {
        player = std::make_unique<RecipePlayer>(context, recipe);
        look(*player);
    }
    return player;
}

void noteUnplayable(const SearchContext& context, RecipePlayer& player, SearchResult& found) {
    const Seam& seam = found.seams.back();
    const Timeline& timeline = player.timeline();
    const auto cannotPlay = [&](const Voice& voice) {
        return voice.span.end >= seam.at && context.media.info(*voice.media).problem;
    };
    std::vector<std::string> names;
    if (std::ranges::any_of(timeline.voices, cannotPlay)) {
        player.advanceTo(endPastSeam(context.score, seam, judgedReach));
        if (isTrueOutline(timeline)) {
            names =
                unplayableIn(windowOf(context.score, context.media, seam, timeline), context.media);
        }
    }
    // Even if it has none, since of two seams with one key it is the first that is kept.
    found.unplayable.emplace(seam.key, std::move(names));
}

Position positionIn(const Score& score, const SegmentPlay& play, FramePos at) {
    if (at == play.cues.end || play.cues.empty()) {
        return {Position::Region::exitCue};
    }
    if (!play.cues.contains(at)) {
        return {at < play.cues.begin ? Position::Region::preEntry : Position::Region::postExit};
    }
    const Node& node = *score.node(play.segment);
    const Clock& clock = node.clock.value;
    const double share = static_cast<double>((at - play.cues.begin).count) /
                         static_cast<double>(play.cues.length().count);
    const double beats =
        std::round(share * (node.as<Segment>()->exit - node.as<Segment>()->entry).count /
                   clock.beat().count * 100) /
        100;
    const double bar = std::floor(beats / clock.beatsPerBar);
    const double beat = beats - bar * clock.beatsPerBar;
    return {Position::Region::bars, bar + 1, beat + 1};
}

void noteUnplayed(const Score& score, Seam::Kind kind, ShortId from, ShortId to,
                  SearchResult& found) {
    if (from != nothing || to != nothing) {
        found.unplayed.push_back(describe(Seam{.kind = kind, .from = from, .to = to}, score));
    }
}

void nameSeam(Seam& seam, const Variant& variant, std::string_view detail) {
    seam.family = fmt::format("{}:{}:{}>{}", nameOf(seam.kind), seam.owner, seam.from, seam.to);
    if (seam.fromTarget != 0 || seam.toTarget != 0) {
        seam.family += fmt::format(":{}>{}", seam.fromTarget, seam.toTarget);
    }
    if (!detail.empty()) {
        seam.family += fmt::format(":{}", detail);
    }
    seam.key = seam.family + keyOfPosition(seam.position) + variant.key + variant.layersKey;
    seam.place = describe(seam.position);
    seam.variant = variant.description;
}

Seam seamAt(const Score& score, const RecipePlayer& player, std::size_t index, Seam::Kind kind,
            const Recipe& recipe) {
    const Join& join = player.timeline().joins[index];
    return {.kind = kind,
            .owner = join.container,
            .rule = join.rule,
            .from = player.segmentOf(join.from),
            .to = player.segmentOf(join.to),
            .position = join.from != noIndex
                            ? positionIn(score, player.timeline().plays[join.from], join.at)
                            : Position{},
            .recipe = recipe,
            .at = join.at,
            .join = index};
}

std::vector<Frames> exitPointsOf(const Node& segment, SyncPoint kind, ShortId cueFilter,
                                 SampleRate rate) {
    const bool anywhere = kind == SyncPoint::immediate;
    std::vector<Frames> points;
    Frames last = cuesOf(segment, rate).entry;
    while (const auto hit = nextSyncPoint(segment, anywhere ? SyncPoint::beat : kind, cueFilter,
                                          last + Frames{1}, rate)) {
        if (anywhere) {
            points.push_back({(last.count + hit->at.count) / 2});
        }
        points.push_back(last = hit->at);
        if (points.size() >= mostExitPoints) {
            break;
        }
    }
    return points;
}

std::vector<Frames> spread(const std::vector<Frames>& points, std::size_t most, std::size_t turn) {
    if (points.size() <= most) {
        return points;
    }
    std::vector<Frames> chosen(most);
    for (std::size_t i = 0; i < most; ++i) {
        chosen[i] = points[(i * points.size() / most + turn) % points.size()];
    }
    std::ranges::sort(chosen);
    return chosen;
}

FramePos frameIn(const Score& score, const SegmentPlay& play, Frames place, SampleRate rate) {
    const auto cues = cuesOf(*score.node(play.segment), rate);
    if (cues.length() == play.cues.length() || cues.length() == Frames{}) {
        return play.cues.begin + (place - cues.entry);
    }
    const double stretch =
        static_cast<double>(play.cues.length().count) / static_cast<double>(cues.length().count);
    // A little early, since rounding twice must not carry a request past its sync point.
    constexpr Frames margin{4};
    return play.cues.begin +
           nearestFrames(static_cast<double>((place - cues.entry).count) * stretch) - margin;
}

} // namespace segue
