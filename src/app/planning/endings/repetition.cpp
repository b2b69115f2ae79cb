#include "app/planning/endings/repetition.hpp"

#include "base/random.hpp"
#include "sequencer/music/playlist_cursor.hpp"

#include <bit>

namespace segue {
namespace {

/// Something that sounds. Two with the same signature sound the same.
struct Occurrence {
    FrameRange range;
    std::uint64_t signature = 0;
};

template <typename... Fields>
std::uint64_t signatureOf(Fields... fields) {
    std::uint64_t hash = 0;
    ((hash = RandomStream(hash, static_cast<std::uint64_t>(fields)).next()), ...);
    return hash;
}

std::uint64_t bitsOf(double number) {
    return std::bit_cast<std::uint64_t>(number);
}

std::vector<Occurrence> segmentOccurrences(const Timeline& timeline) {
    std::vector<Occurrence> all;
    for (const SegmentPlay& play : timeline.plays) {
        if (play.role != SegmentPlay::Role::stinger && !play.active.empty()) {
            all.push_back({play.active, signatureOf(play.segment, play.item)});
        }
    }
    return all;
}

Occurrence voiceOccurrence(const Voice& voice) {
    const FramePos begin = voice.span.begin;
    auto signature = signatureOf(
        std::bit_cast<std::uintptr_t>(voice.media), voice.node, voice.span.length().count,
        voice.sourceOffset.count, bitsOf(voice.pace.stepAt(begin).speed),
        std::llround(voice.pace.elapsedAt(begin) * 16), bitsOf(voice.decibels.constant),
        bitsOf(voice.lowpass.constant), bitsOf(voice.highpass.constant),
        bitsOf(voice.panLeftRight.constant));
    for (const Fade& fade : voice.fades) {
        // A fade-in that ended before the voice began, an hour ago or a second ago, does nothing.
        if (fade.range.end > begin || fade.to != 1) {
            signature = signatureOf(signature, (fade.range.begin - begin).count,
                                    fade.range.length().count, bitsOf(fade.to));
        }
    }
    return {voice.span, signature};
}

struct RepeatingTail {
    std::size_t length = 0;
    std::size_t period = 0;
};

/// The longest end of `word` that is some part at least twice over, by the prefix function of
/// Knuth, Morris and Pratt on the word reversed.
RepeatingTail repeatingTail(std::vector<std::uint64_t> word) {
    std::ranges::reverse(word);
    std::vector<std::size_t> border(word.size());
    RepeatingTail longest;
    for (std::size_t i = 1; i < word.size(); ++i) {
        std::size_t matched = border[i - 1];
        while (matched > 0 && word[i] != word[matched]) {
            matched = border[matched - 1];
        }
        border[i] = matched + (word[i] == word[matched] ? 1 : 0);
        if (2 * border[i] > i) {
            longest = {i + 1, i + 1 - border[i]};
        }
    }
    return longest;
}

std::optional<Repetition> findRepetition(std::vector<Occurrence> all, FramePos horizon) {
    std::ranges::sort(
        all, {}, [](const Occurrence& one) { return std::pair(one.range.begin, one.signature); });
    const FramePos halfway{horizon.index / 2};
    Repetition found;
    if (std::ranges::all_of(all, [&](const Occurrence& one) { return one.range.end < halfway; })) {
        for (const Occurrence& one : all) {
            found.steadyFrom = std::max(found.steadyFrom, one.range.end);
        }
        return found;
    }
    // What reaches the horizon may yet be cut short.
    std::vector<std::uint64_t> word;
    for (std::size_t i = 0; i + 1 < all.size() && all[i].range.end < horizon; ++i) {
        word.push_back(
            signatureOf(all[i].signature, (all[i + 1].range.begin - all[i].range.begin).count));
    }
    const RepeatingTail tail = repeatingTail(word);
    const std::size_t first = word.size() - tail.length;
    if (tail.length == 0 || all[first].range.begin > halfway) {
        return std::nullopt;
    }
    found.begin = found.steadyFrom = all[first].range.begin;
    found.period = all[first + tail.period].range.begin - found.begin;
    for (std::size_t i = 0; i < first + tail.period; ++i) {
        const FramePos end = all[i].range.end;
        found.steadyFrom = std::max(found.steadyFrom, i < first ? end : end - found.period);
    }
    return found.period.count > 0 ? std::optional(found) : std::nullopt;
}

/// The innermost item around `leaf` that loops for ever, or null.
const PlaylistItem* endlessItemAround(const PlaylistItem& item, ShortId leaf) {
    for (const PlaylistItem& child : item.children) {
        if (const PlaylistItem* inner = endlessItemAround(child, leaf)) {
            return inner;
        }
    }
    const auto leaves = leavesOf(item);
    const bool holdsLeaf = std::ranges::find(leaves, leaf, &PlaylistItem::id) != leaves.end();
    return holdsLeaf && item.loopCount.value == 0 ? &item : nullptr;
}

/// For each segment item in `group`, which of the group's children it is in.
std::map<ShortId, std::size_t> branchesOf(const PlaylistItem* group) {
    while (group->children.size() == 1) {
        group = &group->children.front();
    }
    std::map<ShortId, std::size_t> branches{{group->id, 0}};
    for (std::size_t i = 0; i < group->children.size(); ++i) {
        for (const PlaylistItem* leaf : leavesOf(group->children[i])) {
            branches[leaf->id] = i;
        }
    }
    return branches;
}

void cutIntoPasses(const Playlist& playlist, const Timeline& timeline, PlaylistPasses& passes) {
    const PlaylistItem* endless =
        endlessItemAround(playlist.root, timeline.plays[passes.plays.back()].item);
    if (endless == nullptr) {
        return;
    }
    const auto branchByItem = branchesOf(endless);
    std::vector<std::size_t> branches;
    for (const std::size_t play : passes.plays) {
        const auto found = branchByItem.find(timeline.plays[play].item);
        branches.push_back(found != branchByItem.end() ? found->second : noIndex);
    }
    std::set<std::size_t> used(branches.begin(), branches.end());
    used.erase(noIndex);
    std::size_t turns = 0;
    std::set<std::size_t> heard;
    for (std::size_t i = 0; i < branches.size(); ++i) {
        const bool newTurn = i == 0 || branches[i] != branches[i - 1] || used.size() == 1;
        if (branches[i] == noIndex || !newTurn) {
            continue;
        }
        const bool complete = heard.size() == used.size() || turns >= 3 * used.size();
        // A pass that ended as it began would break the rule against repeats when it loops.
        if (passes.starts.empty() || used.size() == 1 ||
            (complete && branches[i - 1] != branches[passes.starts.back()])) {
            passes.starts.push_back(i);
            turns = 0;
            heard.clear();
        }
        heard.insert(branches[i]);
        ++turns;
    }
}

} // namespace

std::optional<Repetition> repetitionOfSegments(const Timeline& timeline, FramePos horizon) {
    return findRepetition(segmentOccurrences(timeline), horizon);
}

std::optional<Repetition> repetitionOfVoices(const Timeline& timeline, FramePos horizon) {
    auto all = segmentOccurrences(timeline);
    // A segment makes no sound of its own. It is there to keep the period a whole number of passes.
    for (Occurrence& segment : all) {
        segment.range.end = segment.range.begin;
    }
    for (const Voice& voice : timeline.voices) {
        if (!isEndless(voice) && !voice.span.empty()) {
            all.push_back(voiceOccurrence(voice));
        }
    }
    return findRepetition(std::move(all), horizon);
}

bool isEndless(const Voice& voice) {
    return voice.loop && voice.loop->passes == 0 && voice.span.end >= never &&
           !voice.loop->region.empty();
}

FramePos afterPasses(const Voice& voice, const MediaInfo& info, SampleRate rate,
                     std::int64_t passes, Frames more) {
    const FrameRange region = voice.loop->region;
    const FramePos inStream = region.begin + region.length() * passes + more - voice.sourceOffset;
    return voice.pace.frameOf(static_cast<double>(inStream.index) * rate.hertz / info.rate.hertz);
}

std::map<ShortId, PlaylistPasses> playlistPasses(const Score& score, const Timeline& timeline) {
    std::map<ShortId, PlaylistPasses> byPlaylist;
    for (std::size_t i = 0; i < timeline.plays.size(); ++i) {
        const SegmentPlay& play = timeline.plays[i];
        const Node* segment = score.node(play.segment);
        const Node* parent = segment != nullptr ? score.node(segment->parent) : nullptr;
        if (play.role == SegmentPlay::Role::music && play.item != nothing && parent != nullptr &&
            parent->as<Playlist>() != nullptr) {
            byPlaylist[segment->parent].plays.push_back(i);
        }
    }
    for (auto& [id, passes] : byPlaylist) {
        // A long pre-entry can begin to sound before the short segment ahead of it does.
        std::ranges::stable_sort(passes.plays, {},
                                 [&](std::size_t play) { return timeline.plays[play].cues.begin; });
        cutIntoPasses(*score.node(id)->as<Playlist>(), timeline, passes);
    }
    return byPlaylist;
}

} // namespace segue
