#include "sequencer/music/segment_player.hpp"

#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {
namespace {

std::vector<std::size_t> subTracksFor(const Track& track, ShortId value) {
    std::vector<std::size_t> chosen;
    for (const ShortId wanted : {value, track.defaultValue}) {
        for (std::size_t index = 0; index < track.subTracks.size(); ++index) {
            if (wanted != 0 && track.subTracks[index].switchValue == wanted) {
                chosen.push_back(index);
            }
        }
        if (!chosen.empty()) {
            break;
        }
    }
    return chosen;
}

} // namespace

SegmentPlayer::SegmentPlayer(MusicContext& context, const MusicTime& time, SegmentPlay play,
                             FramePos origin)
    : context_(context), time_(time), segment_(*context.mix.stage.score.node(play.segment)),
      origin_(origin), play_(context.mix.stage.timeline.plays.size()) {
    Stage& stage = context.mix.stage;
    play.audible.begin = stage.now;
    stage.timeline.plays.push_back(std::move(play));
    for (const ShortId child : segment_.children) {
        const Node& track = *stage.score.node(child);
        for (const std::size_t subTrack : chooseSubTracks(track)) {
            chosen_[child][subTrack] = &addLane(track, subTrack);
        }
    }
    for (const Cue& cue : segment_.as<Segment>()->customCues) {
        cues_.emplace_back(origin + stage.frames(cue.at), &cue);
    }
    std::ranges::stable_sort(cues_, {}, [](const auto& cue) { return cue.first; });
    std::ranges::reverse(cues_);
}

/// A random track may pick an empty sub-track. A guess: it picks evenly, with repeats.
std::vector<std::size_t> SegmentPlayer::chooseSubTracks(const Node& node) {
    const auto* track = node.as<Track>();
    if (track == nullptr || track->subTracks.empty()) {
        return {};
    }
    Stage& stage = context_.mix.stage;
    const ShortId id = node.identity.id;
    const std::size_t count = track->subTracks.size();
    if (track->type == Track::Type::switched) {
        return subTracksFor(*track, context_.mix.syncs.value(track->group));
    }
    if (track->type == Track::Type::normal) {
        return {0};
    }
    if (const auto steered = stage.steeredPick(id, count)) {
        return {*steered};
    }
    return {track->type == Track::Type::random ? stage.stream(id, Draw::pick).below(count)
                                               : context_.nextSubTrack[id]++ % count};
}

Lane& SegmentPlayer::addLane(const Node& track, std::size_t subTrack) {
    return lanes_.emplace_back(context_, time_, track, subTrack, origin_, play_);
}

FramePos SegmentPlayer::end() const {
    FramePos last = origin_ + cuesOf(segment_, context_.mix.stage.options.rate).exit;
    for (const Lane& lane : lanes_) {
        last = std::max(last, lane.end());
    }
    return std::max(std::min(last, gate_.open.end), active_.empty() ? always : active_.end);
}

void SegmentPlayer::update(Gate gate, FrameRange active) {
    gate_ = std::move(gate);
    active_ = active;
    for (Lane& lane : lanes_) {
        lane.refresh(gate_);
    }
    Stage& stage = context_.mix.stage;
    const auto cues = cuesOf(segment_, stage.options.rate);
    Gate output = time_.toOutput(gate_ & Gate::until(end()));
    SegmentPlay& play = stage.timeline.plays[play_];
    play.cues = time_.toOutput(FrameRange{origin_ + cues.entry, origin_ + cues.exit});
    play.active = intersection(time_.toOutput(active), {always, time_.fading.cut});
    play.active.end = std::max(play.active.begin, play.active.end);
    play.audible.begin = std::max(play.audible.begin, output.open.begin);
    play.audible.end = std::max(play.audible.begin, output.open.end);
    play.fades = std::move(output.fades);
}

void SegmentPlayer::followGroup(GroupRef group) {
    for (const ShortId child : segment_.children) {
        const Node& node = *context_.mix.stage.score.node(child);
        const auto* track = node.as<Track>();
        if (track != nullptr && track->type == Track::Type::switched && track->group == group) {
            changeSubTracks(node);
        }
    }
}

/// Returns the sync point of a change that has gone too far to be taken back.
FramePos SegmentPlayer::takeBackPendingChange(const Node& track) {
    const auto latest =
        std::find_if(changes_.rbegin(), changes_.rend(),
                     [&](const TrackChange& change) { return change.track == &track; });
    if (latest == changes_.rend()) {
        return always;
    }
    if (time_.isDue(latest->firstEffect)) {
        return latest->at;
    }
    auto& chosen = chosen_[track.identity.id];
    for (const auto& [subTrack, lane] : chosen) {
        lane->out = Gate::until(always);
    }
    chosen = std::move(latest->previous);
    for (const auto& [subTrack, lane] : chosen) {
        lane->out = {};
    }
    changes_.erase(std::next(latest).base());
    const auto earlier =
        std::find_if(changes_.rbegin(), changes_.rend(),
                     [&](const TrackChange& change) { return change.track == &track; });
    return earlier == changes_.rend() ? always : earlier->at;
}

/// A guess: sub-tracks crossfade in place, and a change that would fall on the exit cue is left
/// to the next segment.
void SegmentPlayer::changeSubTracks(const Node& node) {
    Stage& stage = context_.mix.stage;
    const SampleRate rate = stage.options.rate;
    const Track& track = *node.as<Track>();
    const TransitionRule& rule = track.rule;
    const FramePos notBefore = std::max(takeBackPendingChange(node), active_.begin);
    auto& chosen = chosen_[node.identity.id];
    const auto wanted = chooseSubTracks(node);
    if (std::ranges::equal(wanted, chosen, {}, {}, &LanesBySubTrack::value_type::first)) {
        return;
    }

    const auto closing = [&](FramePos at) {
        return rule.fadeOut.enabled() ? time_.fadeOut(at, rule.fadeOut) : Gate::until(at);
    };
    const auto opening = [&](FramePos at) {
        return rule.fadeIn.enabled() ? time_.fadeIn(at, rule.fadeIn) : Gate::from(at);
    };
    const Frames lead = leadOfChange(track, rate);
    const auto hit = nextSyncPoint(segment_, rule.exitAt, rule.exitCueFilter,
                                   std::max(time_.now() + lead, notBefore) - origin_, rate);
    if (!hit || origin_ + hit->at >= active_.end) {
        return;
    }

    const FramePos at = origin_ + hit->at;
    changes_.push_back({&node, at, std::min({at, closing(at).closesFrom(), opening(at).open.begin}),
                        stage.now, chosen});
    for (const auto& [subTrack, lane] : std::exchange(chosen, {})) {
        if (std::ranges::count(wanted, subTrack) > 0) {
            chosen[subTrack] = lane;
        } else {
            lane->out = closing(at);
        }
    }
    for (const std::size_t subTrack : wanted) {
        if (!chosen.contains(subTrack)) {
            chosen[subTrack] = &addLane(node, subTrack);
            chosen[subTrack]->in = opening(at);
        }
    }
}

FramePos SegmentPlayer::nextDue() const {
    FramePos due = cues_.empty() ? never : cues_.back().first;
    for (const Lane& lane : lanes_) {
        due = std::min(due, lane.nextDue(gate_));
    }
    for (const TrackChange& change : changes_) {
        due = std::min(due, change.at);
    }
    return due;
}

void SegmentPlayer::step() {
    Stage& stage = context_.mix.stage;
    std::erase_if(changes_, [&](const TrackChange& change) {
        if (time_.isDue(change.at) && change.at < active_.end) {
            const Identity& track = change.track->identity;
            const auto join = stage.addJoin({.kind = Join::Kind::trackSwitch,
                                             .from = play_,
                                             .to = play_,
                                             .container = track.id,
                                             .requested = change.requested});
            const auto numbers = [](const LanesBySubTrack& lanes) {
                return lanes.empty() ? "Nothing"
                                     : fmt::format("sub-track {}", lanes.begin()->first + 1);
            };
            stage.mark(Marker::Kind::transition,
                       fmt::format("{} {} > {}", track.name, numbers(change.previous),
                                   numbers(chosen_[track.id])),
                       fmt::format("the rule of the switch track \"{}\"", track.name), join);
        }
        return time_.isDue(change.at);
    });
    for (; !cues_.empty() && time_.isDue(cues_.back().first); cues_.pop_back()) {
        const auto [at, cue] = cues_.back();
        if (gate_.open.contains(at) && time_.toOutput(at) == stage.now &&
            (at < active_.end || gate_.open.end == never)) {
            stage.mark(Marker::Kind::cue, cue->name,
                       fmt::format("a custom cue of \"{}\"", segment_.identity.name));
        }
    }
    for (Lane& lane : lanes_) {
        lane.step(gate_);
    }
}

std::vector<std::size_t> SegmentPlayer::voices() const {
    std::vector<std::size_t> all;
    for (const Lane& lane : lanes_) {
        all.insert(all.end(), lane.voices().begin(), lane.voices().end());
    }
    return all;
}

void SegmentPlayer::releaseAllNotes() {
    for (Lane& lane : lanes_) {
        lane.releaseAllNotes();
    }
}

} // namespace segue
