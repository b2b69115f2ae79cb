#include "check/music/segment_view.hpp"

#include "base/parallel.hpp"
#include "sequencer/music/rules.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

bool isPlaceholder(const Node& track) {
    const auto volume = track.settings.find(Property::volume);
    return sliderOf(track) <= -60 && volume->second.rtpcs.empty() && volume->second.states.empty();
}

bool countsBeats(SyncPoint point) {
    return point == SyncPoint::beat || point == SyncPoint::bar || point == SyncPoint::grid;
}

void noteUse(const Score& score, const Seam& seam, SegmentView& segment) {
    const Node* owner = score.node(seam.owner);
    const bool isTransition =
        seam.kind == Seam::Kind::transition || seam.kind == Seam::Kind::bridgeIn;
    const bool isAtExit = seam.isInPlaylist() || seam.kind == Seam::Kind::bridgeOut ||
                          (isTransition && seam.position.region == Position::Region::exitCue);
    segment.isFollowed = segment.isFollowed || (isAtExit && seam.to != nothing);
    segment.loops = segment.loops || seam.kind == Seam::Kind::loopWrap;
    if (owner != nullptr && isTransition) {
        segment.isCounted = segment.isCounted || countsBeats(ruleAt(*owner, seam.rule).exitAt);
    } else if (owner != nullptr && seam.kind == Seam::Kind::stinger) {
        segment.isCounted = segment.isCounted ||
                            std::ranges::any_of(owner->stingers(), countsBeats, &Stinger::playAt);
    }
}

} // namespace

double sliderOf(const Node& node) {
    const auto volume = node.settings.find(Property::volume);
    return volume != node.settings.end() ? volume->second.slider.value : 0;
}

std::vector<PlacedClip> clipsOf(const Score& score, MediaCatalog& media, const Node& segment) {
    std::vector<PlacedClip> placed;
    for (const ShortId id : segment.children) {
        const Node& node = score.nodes.at(id);
        const auto* track = isPlaceholder(node) ? nullptr : node.as<Track>();
        for (std::size_t subTrack = 0; track != nullptr && subTrack < track->subTracks.size();
             ++subTrack) {
            const std::vector<Clip>& clips = track->subTracks[subTrack].clips;
            for (std::size_t index = 0; index < clips.size(); ++index) {
                const MediaInfo* info =
                    clips[index].isMidi ? nullptr : &media.info(score.media.at(clips[index].media));
                placed.push_back({&node,
                                  &clips[index],
                                  {id, Edit::Part::clip, index, subTrack},
                                  info != nullptr && !info->problem
                                      ? toMilliseconds(info->length, info->rate)
                                      : Milliseconds{}});
            }
        }
    }
    return placed;
}

AudioFeatures soundOf(const Score& score, VerdictCache& cache, std::span<const PlacedClip> clips) {
    constexpr int mostRepeats = 256;
    AudioFeatures sound;
    for (const PlacedClip& placed : clips) {
        if (placed.fileLength.count <= 0) {
            continue;
        }
        const Clip& clip = *placed.clip;
        Milliseconds zero =
            placed.fileLength * std::floor(clip.begin.count / placed.fileLength.count);
        for (int repeat = 0; repeat < mostRepeats && zero < clip.end;
             ++repeat, zero = zero + placed.fileLength) {
            sound.add(cache.features(score.media.at(clip.media)), clip.begin - zero,
                      clip.end - zero, clip.playAt + zero, toGain({sliderOf(*placed.track)}));
        }
    }
    return sound;
}

std::vector<Onset> onsetsBetween(const AudioFeatures& sound, Milliseconds from, Milliseconds to) {
    constexpr Milliseconds early{20};
    std::vector<Onset> onsets;
    for (const Onset& onset : sound.onsets) {
        if (onset.at >= from - early && onset.at < to - early) {
            onsets.push_back({onset.at - from, onset.strength});
        }
    }
    return onsets;
}

std::vector<SegmentView> viewSegments(const Inspection& inspection) {
    const Score& score = inspection.score;
    std::set<ShortId> played;
    for (const Seam& seam : inspection.seams) {
        played.insert({seam.from, seam.to});
    }
    std::vector<SegmentView> segments;
    std::map<ShortId, std::size_t> places;
    std::set<MediaIndex> files;
    for (const Node* node : inspection.nodes) {
        if (node->as<Segment>() && played.contains(node->identity.id)) {
            places[node->identity.id] = segments.size();
            segments.push_back(
                {*node, *node->as<Segment>(), clipsOf(score, inspection.media, *node)});
            for (const PlacedClip& placed : segments.back().clips) {
                if (placed.fileLength.count > 0) {
                    files.insert(placed.clip->media);
                }
            }
        }
    }
    for (const Seam& seam : inspection.seams) {
        if (const auto place = places.find(seam.from); place != places.end()) {
            noteUse(score, seam, segments[place->second]);
        }
    }
    // By file first, so that a segment of many stems has all the cores.
    const std::vector<MediaIndex> list(files.begin(), files.end());
    parallelFor(list.size() + segments.size(), inspection.options.jobs, [&](std::size_t at, int) {
        if (inspection.options.tick) {
            inspection.options.tick();
        }
        if (at < list.size()) {
            inspection.cache.features(score.media[list[at]]);
            return;
        }
        SegmentView& segment = segments[at - list.size()];
        segment.sound = soundOf(score, inspection.cache, segment.clips);
        segment.onsets = onsetsBetween(segment.sound, segment.cues.entry, segment.cues.exit);
        segment.pulse = pulseOf(segment.onsets);
    });
    return segments;
}

Milliseconds offGrid(Milliseconds time, Milliseconds step) {
    return {std::remainder(time.count, step.count)};
}

bool isOnGrid(Milliseconds time, Milliseconds step) {
    return std::abs(offGrid(time, step).count) < 1.5;
}

Cause& reportInSegment(Inspection& inspection, const SegmentView& segment, const Node& object,
                       std::string_view what, Finding finding) {
    finding.cause = what;
    finding.idHasKind = false;
    Cause& cause = inspection.report(object.identity, std::move(finding));
    cause.spoils = [id = segment.node.identity.id](const Seam& seam) {
        return seam.from == id && (seam.isInPlaylist() || seam.kind == Seam::Kind::end ||
                                   seam.kind == Seam::Kind::bridgeOut);
    };
    return cause;
}

void inspectMusic(Inspection& inspection) {
    const std::vector<SegmentView> segments = viewSegments(inspection);
    const std::set<ShortId> offTempo = judgeTempos(inspection, segments);
    for (const SegmentView& segment : segments) {
        const bool isExplained = segment.clips.empty() || judgeClipPlaces(inspection, segment) ||
                                 offTempo.contains(segment.node.identity.id) ||
                                 judgeCues(inspection, segment);
        if (!isExplained) {
            judgeStems(inspection, segment);
        }
    }
    judgeLoudness(inspection, segments);
}

} // namespace segue
