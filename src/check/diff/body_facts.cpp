#include "check/diff/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue::diff {
namespace {

std::vector<Clip> inTimeOrder(std::vector<Clip> clips) {
    std::ranges::stable_sort(clips, {}, [](const Clip& clip) { return clip.playAt + clip.begin; });
    return clips;
}

/// One call for each kind of body.
struct BodyFacts {
    const Score& score;
    const Node& node;
    FactWriter out;

    void operator()(const ActorMixer& /*mixer*/) {}

    void operator()(const Sound& sound) {
        out.add("looping", sound.loopCount);
        out.add("random start", sound.startsAtRandom);
    }

    void operator()(const RandomSequence& container) {
        out.add("play mode", container.random, container.continuous);
        if (container.random) {
            out.add("play mode", container.shuffle, container.avoidRepeat);
        } else {
            out.add("play mode", container.reverseAtEnd);
        }
        if (container.continuous) {
            out.add("play mode", container.resetEachPlay, container.loopCount);
            out.add("transitions", container.transition);
        }
        if (container.continuous && container.transition != RandomSequence::Transition::none &&
            container.transition != RandomSequence::Transition::sampleAccurate) {
            out.add("transitions", container.transitionTime);
        }
        auto items = container.playlist;
        if (container.random) {
            std::ranges::sort(items, {}, &RandomSequence::Item::node);
        }
        for (const auto& [child, weight] : items) {
            out.add("playlist", child, container.random ? weight : 0);
        }
    }

    void operator()(const SoundSwitch& container) {
        out.add("switch", container.group.id, container.defaultValue, container.continuous);
        for (const auto& [value, children] : container.childrenByValue) {
            if (!children.empty()) {
                out.add("assigned objects", value, ascending(children));
            }
        }
        for (const auto& [child, how] : container.behaviorByChild) {
            const bool special = how.fadeIn.count > 0 || how.fadeOut.count > 0 ||
                                 how.continueAcross || how.firstOnly;
            if (container.continuous && special && score.node(child) != nullptr) {
                out.add("switch fades", child, how.fadeIn, how.fadeOut, how.continueAcross,
                        how.firstOnly);
            }
        }
    }

    void operator()(const Blend& blend) {
        out.add("children", node.children);
        for (std::size_t at = 0; at < blend.tracks.size(); ++at) {
            const auto name = fmt::format("blend track {} ", at + 1);
            addSettingFacts(score, name, blend.tracks[at].settings, out);
            for (const auto& [child, gain] : blend.tracks[at].gainByChild) {
                out.add(name + "crossfades", child,
                        gain.points.empty() ? 0 : blend.tracks[at].crossfadeInput.id, gain);
            }
        }
    }

    void operator()(const Track& track) {
        out.add("track type", track.type,
                track.type == Track::Type::normal ? 1 : track.subTracks.size());
        out.measure("look-ahead", track.lookAhead.count, "ms");
        out.add("zero latency", track.isZeroLatency);
        if (track.type == Track::Type::switched) {
            out.add("switch", track.group.id, track.defaultValue);
            out.add("rule", track.rule.exitAt, track.rule.fadeOut, track.rule.fadeIn);
        }
        for (std::size_t at = 0; at < track.subTracks.size(); ++at) {
            addSubTrack(at, track.subTracks[at], track.type);
        }
    }

    void operator()(const Segment& segment) {
        out.add("tracks", node.children);
        out.measure("entry cue", segment.entry.count, "ms");
        out.measure("exit cue", segment.exit.count, "ms");
        auto cues = segment.customCues;
        std::ranges::sort(cues, {}, [](const Cue& cue) { return std::pair(cue.at, cue.nameHash); });
        for (const Cue& cue : cues) {
            out.add("custom cues", cue.nameHash, cue.at.count);
        }
    }

    void operator()(const Playlist& playlist) { addItem(playlist.root); }

    void operator()(const MusicSwitch& container) {
        for (const GroupRef argument : container.arguments) {
            out.add("arguments", argument.kind, argument.id);
        }
        out.add("play options", container.weighted, container.continuePlay);
        auto entries = container.entries;
        std::ranges::sort(entries, {}, &MusicSwitch::Entry::path);
        for (const auto& [path, target, weight] : entries) {
            out.add("paths", path, target, container.weighted ? weight : 0);
        }
    }

    void addSubTrack(std::size_t at, const SubTrack& subTrack, Track::Type type) {
        if (type == Track::Type::switched) {
            out.add("switch", subTrack.switchValue);
        }
        for (const Clip& clip : inTimeOrder(subTrack.clips)) {
            out.add("clip positions", at, clip.playAt.count, clip.begin.count, clip.end.count);
            // Banks round a clip's end to a frame of its source.
            out.allow("clip positions", 0.015);
            out.add("clip fades", clip.fadeIn, clip.fadeOut);
            for (const auto& [property, curve] : clip.automation) {
                out.add("clip automation", at, property, curve);
            }
        }
        auto cues = subTrack.eventCues;
        std::ranges::sort(cues, {}, [](const auto& cue) { return std::pair(cue.at, cue.event); });
        for (const EventCue& cue : cues) {
            out.add("event cues", at, cue.event, cue.at.count);
        }
    }

    void addItem(const PlaylistItem& item) {
        out.add("playlist", item.segment, item.loopCount, item.weight, item.children.size());
        if (item.segment == 0) {
            out.add("playlist", item.mode);
        }
        if (item.segment == 0 && item.mode >= PlaylistItem::Mode::randomContinuous) {
            out.add("playlist", item.shuffle, item.avoidRepeat);
        }
        for (const PlaylistItem& child : item.children) {
            addItem(child);
        }
    }

    void addRule(const std::string& name, const TransitionRule& rule) {
        out.add(name, ascending(rule.sources), anyObject, ascending(rule.destinations));
        out.add(name + " source", rule.playPostExit, rule.fadeOut);
        out.add(name + " destination", rule.playPreEntry, rule.fadeIn);
        if (node.as<MusicSwitch>()) {
            out.add(name + " source", rule.exitAt, rule.exitCueFilter);
            out.add(name + " destination", rule.syncTo, rule.entryCueFilter, rule.matchSourceCue,
                    rule.jumpTo, rule.jumpItem);
        }
        if (const auto& bridge = rule.bridge) {
            out.add(name + " transition segment", bridge->segment, bridge->fadeIn, bridge->fadeOut,
                    bridge->playPreEntry, bridge->playPostExit);
        }
    }
};

} // namespace

std::vector<Clip> clipsOf(const Track& track) {
    std::vector<Clip> clips;
    for (const SubTrack& subTrack : track.subTracks) {
        std::ranges::move(inTimeOrder(subTrack.clips), std::back_inserter(clips));
    }
    return clips;
}

void addBodyFacts(const Score& score, const Node& node, Facts& facts) {
    BodyFacts body{score, node, FactWriter(false, facts)};
    std::visit(body, node.body);
    for (std::size_t at = 0; at < node.rules().size(); ++at) {
        body.addRule(fmt::format("rule {}", at + 1), node.rules()[at]);
    }
    auto stingers = node.stingers();
    std::ranges::stable_sort(stingers, {}, &Stinger::trigger);
    for (const Stinger& stinger : stingers) {
        body.out.add("stingers", stinger.trigger, stinger.segment, stinger.playAt,
                     stinger.cueFilter, stinger.dontPlayAgain, stinger.mayUseNextSegment);
    }
}

} // namespace segue::diff
