#include "sequencer/music/rules.hpp"

#include "sequencer/music/sync_points.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

std::string describeSide(const Score& score, const std::vector<ShortId>& side) {
    if (side.empty()) {
        return "an empty folder";
    }
    const ShortId first = side.front();
    const auto name = first == anyObject ? "Any"
                      : first == nothing ? "Nothing"
                                         : score.nodeName(first);
    return side.size() > 1 ? fmt::format("{} and {} more", name, side.size() - 1) : name;
}

/// All that a rule can name to cover an object.
/// A guess: a container covers every segment below it, and Any covers Nothing too.
std::vector<ShortId> namesCovering(const Score& score, ShortId object) {
    std::vector<ShortId> names{anyObject, object};
    for (const Node* node = score.node(object); node != nullptr && node->parent != 0;
         node = score.node(node->parent)) {
        names.push_back(node->parent);
    }
    return names;
}

bool namesAny(const std::vector<ShortId>& side, const std::vector<ShortId>& names) {
    return std::ranges::find_first_of(side, names) != side.end();
}

bool entryMatches(const MusicSwitch::Entry& entry, const std::vector<ShortId>& values) {
    return std::ranges::equal(entry.path, values, [](ShortId wanted, ShortId value) {
        return wanted == 0 || wanted == value;
    });
}

/// A guess: between paths with as many wildcards, the one with the earlier exact argument wins.
bool isBetterMatch(const MusicSwitch::Entry* a, const MusicSwitch::Entry* b) {
    const auto wildcards = [](const MusicSwitch::Entry* entry) {
        return std::ranges::count(entry->path, ShortId{0});
    };
    if (wildcards(a) != wildcards(b)) {
        return wildcards(a) < wildcards(b);
    }
    return a->path > b->path;
}

} // namespace

bool ruleSideCovers(const Score& score, const std::vector<ShortId>& side, ShortId object) {
    return namesAny(side, namesCovering(score, object));
}

std::size_t matchRule(const Score& score, const Node& container, ShortId from, ShortId to) {
    const auto& rules = container.rules();
    const std::vector<ShortId> sources = namesCovering(score, from);
    const std::vector<ShortId> destinations = namesCovering(score, to);
    for (std::size_t index = rules.size(); index-- > 0;) {
        if (namesAny(rules[index].sources, sources) &&
            namesAny(rules[index].destinations, destinations)) {
            return index;
        }
    }
    return noIndex;
}

const TransitionRule& ruleAt(const Node& container, std::size_t index) {
    static const TransitionRule defaults;
    return index < container.rules().size() ? container.rules()[index] : defaults;
}

const Node* bridgeOf(const Score& score, const TransitionRule& rule) {
    const Node* segment = rule.bridge ? score.node(rule.bridge->segment) : nullptr;
    return segment != nullptr && segment->as<Segment>() ? segment : nullptr;
}

/// A guess: a fade-in takes the place of the pre-entry in this sum, since nothing sounds before it.
Frames leadOf(const Score& score, const TransitionRule& rule, const Node* from, const Node* to,
              SampleRate rate, LookAhead lookAhead) {
    const auto leadInto = [&](const Node& segment, bool playPreEntry, const MusicFade& fade,
                              bool atEntry) {
        const Frames preEntry = playPreEntry ? cuesOf(segment, rate).entry : Frames{};
        const Milliseconds entry = segment.as<Segment>()->entry;
        Milliseconds start = playPreEntry ? Milliseconds{} : entry;
        start = fade.enabled() ? std::max(start, entry + fade.offset) : start;
        const Frames streaming =
            lookAheadOf(score, segment, atEntry ? std::optional(start) : std::nullopt, rate);
        return (fade.enabled() ? -toFrames(fade.offset, rate) : preEntry) +
               (lookAhead == LookAhead::counted ? streaming : Frames{});
    };
    Frames lead;
    if (from != nullptr && rule.fadeOut.enabled()) {
        lead = std::max(lead,
                        toFrames(rule.fadeOut.length, rate) - toFrames(rule.fadeOut.offset, rate));
    }
    const Node* bridge = bridgeOf(score, rule);
    const Frames bridgeLength = bridge != nullptr ? cuesOf(*bridge, rate).length() : Frames{};
    if (bridge != nullptr) {
        lead =
            std::max(lead, leadInto(*bridge, rule.bridge->playPreEntry, rule.bridge->fadeIn, true));
    }
    if (to != nullptr) {
        const bool keepsTime =
            rule.syncTo == TransitionRule::SyncTo::sameTime && from != nullptr && bridge == nullptr;
        const bool atEntry = rule.syncTo == TransitionRule::SyncTo::entryCue ||
                             (rule.syncTo == TransitionRule::SyncTo::sameTime && !keepsTime);
        lead = std::max(lead, leadInto(*to, rule.playPreEntry && !keepsTime, rule.fadeIn, atEntry) -
                                  bridgeLength);
    }
    return lead;
}

Frames leadOfChange(const Track& track, SampleRate rate) {
    const TransitionRule& rule = track.rule;
    return std::max({Frames{},
                     toFrames(rule.fadeOut.length, rate) - toFrames(rule.fadeOut.offset, rate),
                     toFrames(track.lookAhead, rate) - toFrames(rule.fadeIn.offset, rate)});
}

std::vector<Frames> entryChoices(const TransitionRule& rule, const Node& segment, const Cue* leftOn,
                                 SampleRate rate) {
    using SyncTo = TransitionRule::SyncTo;
    std::vector<Frames> choices;
    const bool hasFilter = !rule.matchSourceCue || leftOn != nullptr;
    if (rule.syncTo == SyncTo::randomCue || (rule.syncTo == SyncTo::randomCustomCue && hasFilter)) {
        const auto cues = cuesOf(segment, rate);
        const ShortId filter =
            rule.matchSourceCue && leftOn != nullptr ? leftOn->nameHash : rule.entryCueFilter;
        for (const SyncHit& hit : customCuesOf(segment, filter, rate)) {
            if (hit.at < cues.exit) {
                choices.push_back(hit.at - cues.entry);
            }
        }
    }
    if (rule.syncTo == SyncTo::randomCue || choices.empty()) {
        choices.insert(choices.begin(), Frames{});
    }
    return choices;
}

std::string describeRule(const Score& score, const Node& container, std::size_t index) {
    if (index >= container.rules().size()) {
        return "the default rule";
    }
    const TransitionRule& rule = container.rules()[index];
    return fmt::format("rule {} of \"{}\" ({} > {})", index + 1, container.identity.name,
                       describeSide(score, rule.sources), describeSide(score, rule.destinations));
}

/// A guess: an entry with no object is deliberate silence, and competes like any other.
std::vector<const MusicSwitch::Entry*> matchEntries(const MusicSwitch& container,
                                                    const std::vector<ShortId>& values) {
    std::vector<const MusicSwitch::Entry*> matches;
    for (const auto& entry : container.entries) {
        if (entryMatches(entry, values)) {
            matches.push_back(&entry);
        }
    }
    std::ranges::stable_sort(matches, isBetterMatch);
    if (!container.weighted) {
        matches.resize(std::min<std::size_t>(matches.size(), 1));
        return matches;
    }
    const auto keepOnly = [&](const auto& wanted) {
        if (std::ranges::any_of(matches, wanted)) {
            std::erase_if(matches, std::not_fn(wanted));
        }
    };
    keepOnly([](const MusicSwitch::Entry* entry) { return entry->weight >= 100; });
    keepOnly([](const MusicSwitch::Entry* entry) { return entry->weight > 0; });
    return matches;
}

} // namespace segue
