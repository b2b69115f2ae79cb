#include "sequencer/music/sync_points.hpp"

namespace segue {
namespace {

/// Cues are placed by hand, so one that is meant to be on a bar line can be a hair off it.
constexpr Milliseconds sameLineTolerance{1};

/// A guess: lines lie at the entry cue plus the offset plus whole periods. The exit cue counts as
/// a line, because the next segment's first bar starts there.
SyncHit nextLine(const Node& segment, Milliseconds offset, Milliseconds period, Frames earliest,
                 SampleRate rate) {
    const auto cues = cuesOf(segment, rate);
    if (!(period.count > 0)) {
        return {cues.exit};
    }
    const Milliseconds first = segment.as<Segment>()->entry + offset;
    const double periods =
        std::floor((toMilliseconds(earliest, rate) - first).count / period.count);
    for (int step = 0; step < 3; ++step) {
        const Frames line = toFrames(first + period * (std::max(periods, 0.0) + step), rate);
        if (line >= earliest) {
            return {line + toFrames(sameLineTolerance, rate) < cues.exit ? line : cues.exit};
        }
    }
    return {earliest};
}

/// Whether each clip that is due before a stream could open plays its file from the beginning.
bool startsFromMemory(const Track& track, Milliseconds start) {
    return std::ranges::all_of(track.subTracks, [&](const SubTrack& subTrack) {
        return std::ranges::all_of(subTrack.clips, [&](const Clip& clip) {
            const Milliseconds inFile = std::max(clip.begin, start - clip.playAt);
            const bool isDue = inFile < clip.end && clip.playAt + inFile < start + track.lookAhead;
            return !isDue || std::abs(inFile.count) < sameLineTolerance.count;
        });
    });
}

} // namespace

SegmentCues cuesOf(const Node& segment, SampleRate rate) {
    const Segment& body = *segment.as<Segment>();
    const Frames entry = std::max(toFrames(body.entry, rate), Frames{});
    return {entry, std::max(toFrames(body.exit, rate), entry)};
}

std::vector<SyncHit> customCuesOf(const Node& segment, ShortId cueFilter, SampleRate rate) {
    const auto cues = cuesOf(segment, rate);
    std::vector<SyncHit> hits;
    for (const Cue& cue : segment.as<Segment>()->customCues) {
        const Frames at = toFrames(cue.at, rate);
        if ((cueFilter == 0 || cueFilter == cue.nameHash) && at >= cues.entry && at <= cues.exit) {
            hits.push_back({at, &cue});
        }
    }
    std::ranges::stable_sort(hits, {}, &SyncHit::at);
    return hits;
}

std::optional<SyncHit> nextSyncPoint(const Node& segment, SyncPoint kind, ShortId cueFilter,
                                     Frames earliest, SampleRate rate) {
    const auto cues = cuesOf(segment, rate);
    earliest = std::max(earliest, cues.entry);
    if (earliest > cues.exit) {
        return std::nullopt;
    }
    const Clock& clock = segment.clock.value;
    switch (kind) {
    case SyncPoint::immediate:
        return SyncHit{earliest};
    case SyncPoint::grid:
        return nextLine(segment, clock.gridOffset, clock.gridPeriod, earliest, rate);
    case SyncPoint::bar:
        return nextLine(segment, {}, clock.bar(), earliest, rate);
    case SyncPoint::beat:
        return nextLine(segment, {}, clock.beat(), earliest, rate);
    case SyncPoint::cue:
    case SyncPoint::customCue:
        for (const SyncHit& hit : customCuesOf(segment, cueFilter, rate)) {
            if (hit.at >= earliest) {
                return hit;
            }
        }
        return kind == SyncPoint::cue ? std::optional(SyncHit{cues.exit}) : std::nullopt;
    case SyncPoint::entryCue:
        return SyncHit{earliest == cues.entry ? cues.entry : cues.exit};
    case SyncPoint::exitCue:
        return SyncHit{cues.exit};
    case SyncPoint::noExit:
        break;
    }
    return std::nullopt;
}

Frames lookAheadOf(const Score& score, const Node& segment, std::optional<Milliseconds> start,
                   SampleRate rate) {
    Milliseconds longest;
    for (const ShortId child : segment.children) {
        const auto* track = score.node(child)->as<Track>();
        if (track != nullptr &&
            !(track->isZeroLatency && start && startsFromMemory(*track, *start))) {
            longest = std::max(longest, track->lookAhead);
        }
    }
    return toFrames(longest, rate);
}

} // namespace segue
