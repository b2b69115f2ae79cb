#include "app/rendering/stems.hpp"

#include "base/text.hpp"

namespace segue {
namespace {

bool holdsClip(const Track& track, const Clip* clip) {
    return std::ranges::any_of(track.subTracks, [&](const SubTrack& subTrack) {
        return std::ranges::any_of(subTrack.clips, [&](const Clip& one) { return &one == clip; });
    });
}

/// The voice of a MIDI note belongs to an instrument's sound, and not to the track that plays it.
ShortId midiTrackOf(const Score& score, const Timeline& timeline, const Voice& voice) {
    const Node* segment = score.node(timeline.plays[voice.play].segment);
    for (const ShortId child : segment->children) {
        const Node& node = *score.node(child);
        const auto* track = node.as<Track>();
        if (track != nullptr &&
            (voice.clip != nullptr ? holdsClip(*track, voice.clip)
                                   : score.isWithin(voice.node, node.midiTarget.value))) {
            return child;
        }
    }
    return voice.node;
}

std::string busNameOf(const Timeline& timeline, const Voice& voice) {
    const Bus* bus = voice.bus != noIndex ? timeline.busses[voice.bus].source : nullptr;
    return bus != nullptr ? bus->identity.name : "Output";
}

/// The parts between its stars must come in the name in their order.
bool fitsPattern(std::string_view name, std::string_view pattern) {
    const std::string folded = foldName(name);
    const std::string wanted = foldName(pattern);
    const std::vector<std::string_view> parts = split(wanted, '*');
    if (parts.size() > 1 &&
        (!folded.starts_with(parts.front()) || !folded.ends_with(parts.back()))) {
        return false;
    }
    std::size_t from = 0;
    return std::ranges::all_of(parts, [&](std::string_view part) {
        const std::size_t at = folded.find(part, from);
        from = at + part.size();
        return at != std::string::npos;
    });
}

std::string groupOf(const std::string& name, std::span<const StemGroup> groups) {
    const auto group = std::ranges::find_if(groups, [&](const StemGroup& each) {
        return std::ranges::any_of(
            each.patterns, [&](const std::string& pattern) { return fitsPattern(name, pattern); });
    });
    return group != groups.end() ? group->name : name;
}

} // namespace

std::string trackNameOf(const Score& score, const Timeline& timeline, const Voice& voice) {
    for (const ShortId layer : score.layers) {
        if (score.isWithin(voice.node, layer)) {
            return score.nodeName(layer);
        }
    }
    const Node* node = score.node(voice.node);
    const bool isNote = voice.play != noIndex && node != nullptr && node->as<Track>() == nullptr;
    return score.nodeName(isNote ? midiTrackOf(score, timeline, voice) : voice.node);
}

std::vector<Stem> divideIntoStems(const Score& score, const Plan& plan, Stems by,
                                  std::span<const StemGroup> groups) {
    const Timeline& timeline = plan.timeline;
    std::vector<Stem> stems;
    std::map<std::string, std::size_t> byName;
    // Those outside the range come second: they start no stem, but may ring into one.
    for (const bool heard : {true, false}) {
        for (std::size_t i = 0; i < timeline.voices.size(); ++i) {
            const Voice& voice = timeline.voices[i];
            if (plan.hears(voice.span) != heard) {
                continue;
            }
            const std::string name =
                groupOf(by == Stems::byBus ? busNameOf(timeline, voice)
                                           : trackNameOf(score, timeline, voice),
                        groups);
            if (heard && byName.try_emplace(name, stems.size()).second) {
                stems.push_back({name, std::vector<bool>(timeline.voices.size())});
            }
            if (const auto found = byName.find(name); found != byName.end()) {
                stems[found->second].voices[i] = true;
            }
        }
    }
    return stems;
}

} // namespace segue
