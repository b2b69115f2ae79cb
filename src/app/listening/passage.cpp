#include "app/listening/passage.hpp"

#include "app/listening/playlist_loops.hpp"
#include "check/window/sides.hpp"
#include "mixer/mixer.hpp"
#include "sequencer/music/rules.hpp"

namespace segue {
namespace {

Seam::Kind seamKindOf(Join::Kind kind) {
    switch (kind) {
    case Join::Kind::end:
        return Seam::Kind::end;
    case Join::Kind::playlistStep:
        return Seam::Kind::playlistStep;
    case Join::Kind::stinger:
        return Seam::Kind::stinger;
    case Join::Kind::trackSwitch:
        return Seam::Kind::trackSwitch;
    case Join::Kind::soundStep:
        return Seam::Kind::soundStep;
    default:
        return Seam::Kind::transition;
    }
}

void placeOnJoin(Mark& mark, const Timeline& timeline, std::size_t index) {
    const Join& join = timeline.joins.at(index);
    if (join.kind != Join::Kind::start) {
        mark.isSeam = true;
        mark.sides = Seam{.kind = seamKindOf(join.kind), .at = join.at, .join = index};
    }
}

/// Empty for a join that is no seam by itself.
std::string labelOfUnmarked(const Join& join, const Score& score) {
    switch (join.kind) {
    case Join::Kind::end:
        return "End: " + score.nodeName(join.container);
    case Join::Kind::trackSwitch:
        return "Track: " + score.nodeName(join.container);
    default:
        return {};
    }
}

std::vector<Mark> marksOf(const Score& score, const Timeline& timeline, FrameRange range) {
    std::vector<Mark> marks;
    std::set<std::size_t> markedJoins;
    const std::set<std::size_t> loops = playlistLoops(score, timeline);
    for (const Marker& marker : timeline.markers) {
        if (!range.contains(marker.at)) {
            continue;
        }
        Mark& mark = marks.emplace_back(Mark{marker.at, marker.label(), marker.reason});
        if (marker.kind == Marker::Kind::loop) {
            mark.isSeam = true;
            mark.sides = Seam{.kind = Seam::Kind::soundLoop, .at = marker.at};
        } else if (marker.join != noIndex) {
            placeOnJoin(mark, timeline, marker.join);
            if (markedJoins.insert(marker.join).second && loops.contains(marker.join)) {
                mark.loopOf = score.nodeName(timeline.joins[marker.join].container);
            }
        }
    }
    for (std::size_t index = 0; index < timeline.joins.size(); ++index) {
        const Join& join = timeline.joins[index];
        const std::string label = labelOfUnmarked(join, score);
        if (label.empty() || !range.contains(join.at) || markedJoins.contains(index)) {
            continue;
        }
        Mark& mark = marks.emplace_back(Mark{join.at, label});
        const Node* container = score.node(join.container);
        if (container != nullptr && join.rule != noIndex) {
            mark.reason = describeRule(score, *container, join.rule);
        }
        placeOnJoin(mark, timeline, index);
    }
    std::ranges::stable_sort(marks, {}, &Mark::at);
    return marks;
}

ShortId trackOfVoice(const Score& score, const Timeline& timeline, const Voice& voice) {
    std::vector<ShortId> holders = score.layers;
    if (voice.clip == nullptr && voice.play != noIndex) {
        for (const ShortId track : score.node(timeline.plays[voice.play].segment)->children) {
            holders.push_back(score.node(track)->midiTarget.value);
        }
    }
    const auto holder = std::ranges::find_if(
        holders, [&](ShortId candidate) { return score.isWithin(voice.node, candidate); });
    return holder != holders.end() ? *holder : voice.node;
}

std::vector<ShortId> tracksOfVoices(const Score& score, const Timeline& timeline) {
    std::vector<ShortId> tracks;
    tracks.reserve(timeline.voices.size());
    for (const Voice& voice : timeline.voices) {
        tracks.push_back(trackOfVoice(score, timeline, voice));
    }
    return tracks;
}

/// The seam as it lies in `timeline`. Nothing if an edit has taken away what it was made of.
std::optional<Seam> locate(Seam seam, const Timeline& timeline) {
    if ((seam.join != noIndex && seam.join >= timeline.joins.size()) ||
        (seam.voice != noIndex && seam.voice >= timeline.voices.size())) {
        return std::nullopt;
    }
    if (seam.join != noIndex) {
        seam.at = timeline.joins[seam.join].at;
    }
    return seam;
}

/// Returns the position of the seam's mark, which it adds if there is none.
std::size_t markSeam(std::vector<Mark>& marks, const JudgedSeam& judged, FramePos at) {
    auto mark = std::ranges::find_if(marks, [&](const Mark& m) { return m.at == at && m.isSeam; });
    if (mark == marks.end()) {
        mark = marks.insert(std::ranges::upper_bound(marks, at, {}, &Mark::at),
                            {at, "Seam: " + judged.title, judged.rule, true});
    }
    return static_cast<std::size_t>(mark - marks.begin());
}

/// Its sides are then what comes before it and what comes after.
bool isWithinOneVoice(const Seam& seam) {
    return seam.kind == Seam::Kind::soundLoop || seam.kind == Seam::Kind::marker;
}

std::function<bool(std::size_t)> voicesOf(const Passage& passage, const Solo& solo) {
    if (solo.side == SeamSide::both && solo.tracks == TrackChoice{}) {
        return {};
    }
    if (solo.side != SeamSide::both &&
        (solo.mark >= passage.marks.size() || !passage.marks[solo.mark].sides)) {
        throw Error(
            {.kind = DiagnosticKind::noSides, .message = "this marker has no two sides to solo"});
    }
    return [&passage, solo](std::size_t voice) {
        const SeamSide side = solo.side == SeamSide::both ? SeamSide::both
                                                          : sideOf(*passage.marks[solo.mark].sides,
                                                                   passage.timeline, voice);
        return (side == solo.side || side == SeamSide::both) &&
               solo.tracks.lets(passage.tracks.at(voice));
    };
}

} // namespace

Passage passageOf(const Score& score, Plan plan) {
    std::vector<Mark> marks = marksOf(score, plan.timeline, plan.range);
    std::vector<ShortId> tracks = tracksOfVoices(score, plan.timeline);
    return {.title = plan.target.identity.name,
            .timeline = std::move(plan.timeline),
            .range = plan.range,
            .fadeOut = plan.fadeOut,
            .marks = std::move(marks),
            .diagnostics = std::move(plan.diagnostics),
            .tracks = std::move(tracks)};
}

Passage passageOf(const Score& score, MediaStore& media, const JudgedSeam& judged,
                  Milliseconds margin) {
    const Recipe& recipe = judged.seam.recipe;
    const Frames side = toFrames(margin, recipe.rate);
    // Twice the margin, for a seam that has moved.
    const FramePos last = judged.seam.at + side * 2;
    Diagnostics diagnostics;
    const FramePos end = last + Mixer::lookAhead(score, recipe.rate);
    Passage passage{.title = judged.title};
    passage.timeline =
        judged.seam.kind == Seam::Kind::marker
            ? timelineOfFile(score.media.at(0), media.info(score.media.at(0)), recipe.rate)
            : playRecipe(score, media, diagnostics, recipe, end);
    const std::optional<Seam> seam = locate(judged.seam, passage.timeline);
    const FramePos at = std::min(seam ? seam->at : judged.seam.at, last - side);
    passage.range = {std::max(FramePos{}, at - side), at + side};
    passage.marks = marksOf(score, passage.timeline, passage.range);
    passage.focus = markSeam(passage.marks, judged, at);
    passage.marks[passage.focus].sides = seam;
    passage.diagnostics = diagnostics.all();
    passage.tracks = tracksOfVoices(score, passage.timeline);
    return passage;
}

PassageMixer::PassageMixer(const Passage& passage, MediaStore& media, const Solo& solo, int jobs)
    : passage_(passage), solo_(solo),
      mixer_(std::make_unique<Mixer>(passage.timeline, media,
                                     MixOptions{.jobs = jobs, .voices = voicesOf(passage, solo)})) {
}

PassageMixer::~PassageMixer() = default;

void PassageMixer::render(FramePos from, std::span<float> stereo) {
    mixer_->render(from, stereo);
    finish(from, stereo);
}

void PassageMixer::stream(const std::function<void(std::span<const float>)>& sink) {
    std::vector<float> block;
    mixer_->stream(passage_.range, Mixer::Order::inOrder,
                   [&](FramePos at, std::span<const float> stereo) {
                       block.assign(stereo.begin(), stereo.end());
                       finish(at, block);
                       sink(block);
                   });
}

void PassageMixer::finish(FramePos from, std::span<float> stereo) const {
    for (std::size_t i = 0; passage_.fadeOut && i < stereo.size(); ++i) {
        const FramePos at = from + Frames{static_cast<std::int64_t>(i / 2)};
        stereo[i] *= static_cast<float>(passage_.fadeOut->gainAt(at));
    }
    if (solo_.side != SeamSide::both && isWithinOneVoice(*passage_.marks[solo_.mark].sides)) {
        const std::int64_t ahead = (passage_.marks[solo_.mark].at - from).count * 2;
        const auto middle = static_cast<std::size_t>(
            std::clamp<std::int64_t>(ahead, 0, static_cast<std::int64_t>(stereo.size())));
        const bool isOutgoing = solo_.side == SeamSide::outgoing;
        std::ranges::fill(isOutgoing ? stereo.subspan(middle) : stereo.first(middle), 0.0F);
    }
}

} // namespace segue
