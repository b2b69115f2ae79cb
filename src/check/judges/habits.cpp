#include "check/judges/habits.hpp"

#include "check/audio/faults.hpp"
#include "check/music/segment_view.hpp"

#include <algorithm>

namespace segue {
namespace {

/// All of a segment between its cues, or of a sound.
AudioFeatures wholeSoundOf(const PlayedSeam& played, ShortId id) {
    const Node* node = played.score.node(id);
    AudioFeatures sound;
    if (const auto* segment = node != nullptr ? node->as<Segment>() : nullptr) {
        sound.add(soundOf(played.score, played.cache, clipsOf(played.score, played.media, *node)),
                  segment->entry, segment->exit, segment->entry * -1, 1);
    } else if (const auto* file = node != nullptr ? node->as<Sound>() : nullptr;
               file != nullptr && file->media) {
        sound = played.cache.features(played.score.media.at(*file->media));
    }
    return sound;
}

/// How many rests inside it are about as long as the gap, and as empty.
int restsLikeGap(const AudioFeatures& sound, const Fault& gap) {
    // An error is digital silence, which a release does not reach.
    const double usual = quantile({sound.power.begin(), sound.power.end()}, 0.75);
    const double ceiling = usual * decibelsToPower(gap.severity == Severity::error ? -55 : -25);
    const auto sounds = [&](float power) { return power > ceiling; };
    int rests = 0;
    for (auto at = std::ranges::find_if(sound.power, sounds); at != sound.power.end();) {
        const auto begin = std::find_if_not(at, sound.power.end(), sounds);
        at = std::find_if(begin, sound.power.end(), sounds);
        const Milliseconds length = AudioFeatures::powerStep * static_cast<double>(at - begin);
        rests += at != sound.power.end() && length >= gap.length() * 0.6 ? 1 : 0;
    }
    return rests;
}

/// Whether the level steps as far, and the same way, somewhere inside it.
bool stepsLike(const AudioFeatures& sound, const Fault& step) {
    constexpr Milliseconds side{1500};
    for (Milliseconds at = side * 2; at < sound.length() - side * 2; at = at + Milliseconds{50}) {
        const double change = powerToDecibels(sound.meanPower(at, at + side)) -
                              powerToDecibels(sound.meanPower(at - side, at));
        if (change / step.level().value >= 0.7) {
            return true;
        }
    }
    return false;
}

/// Whether it falls steadily to its end, as a struck note does.
bool decays(const AudioFeatures& sound) {
    const Milliseconds quarter = std::min(sound.length() * 0.25, Milliseconds{750});
    const auto before = [&](double quarters) {
        return sound.meanPower(sound.length() - quarter * quarters,
                               sound.length() - quarter * (quarters - 1));
    };
    return before(1) * 1.3 < before(2) && before(2) * 1.3 < before(3) &&
           before(3) * 1.3 < before(4);
}

/// Between the cue on that side and the nearest clip. MIDI counts as a clip where it has no note.
Milliseconds pauseIn(const PlayedSeam& played, const Node& node, SeamSide side) {
    const Segment& segment = *node.as<Segment>();
    Milliseconds pause = segment.exit - segment.entry;
    for (const PlacedClip& placed : clipsOf(played.score, played.media, node)) {
        pause = std::min(pause, side == SeamSide::outgoing ? segment.exit - placed.end()
                                                           : placed.start() - segment.entry);
    }
    return pause;
}

/// A rest that is written into MIDI; or a pause that takes up most of a segment, as in others near
/// it.
bool isWrittenPause(const PlayedSeam& played, const Fault& gap) {
    const SeamSide side = gap.culprit.side;
    const Node* node =
        played.score.node(side == SeamSide::outgoing ? played.seam.from : played.seam.to);
    if (gap.culprit.kind == Culprit::Kind::rule || node == nullptr || !node->as<Segment>()) {
        return false;
    }
    const std::vector<PlacedClip> clips = clipsOf(played.score, played.media, *node);
    if (!clips.empty() &&
        std::ranges::all_of(clips, [](const PlacedClip& placed) { return placed.clip->isMidi; })) {
        return true;
    }
    const auto isMostlyPause = [&](const Node& other) {
        const Milliseconds length = other.as<Segment>()->exit - other.as<Segment>()->entry;
        const Milliseconds pause = pauseIn(played, other, side);
        return pause > length * 0.5 && pause < length;
    };
    const Node* top = node;
    while (top->parent != 0) {
        top = played.score.node(top->parent);
    }
    int alike = 0;
    for (std::vector waiting{top}; !waiting.empty() && alike < 3 && isMostlyPause(*node);) {
        const Node* next = waiting.back();
        waiting.pop_back();
        alike += next->as<Segment>() && isMostlyPause(*next) ? 1 : 0;
        std::ranges::transform(next->children, std::back_inserter(waiting),
                               [&](ShortId id) { return played.score.node(id); });
    }
    return alike >= 3;
}

bool isHabit(const PlayedSeam& played, const Fault& fault, std::span<const Fault> all) {
    const Seam& seam = played.seam;
    const bool isOfSounds =
        seam.kind == Seam::Kind::soundLoop || seam.kind == Seam::Kind::soundStep;
    switch (fault.kind) {
    case DiagnosticKind::level: {
        // Music is judged by the loudness of whole segments instead.
        const AudioFeatures sound = isOfSounds ? wholeSoundOf(played, seam.from) : AudioFeatures{};
        return !isOfSounds || stepsLike(sound, fault) || (fault.level().value > 0 && decays(sound));
    }
    case DiagnosticKind::gap:
        if (isWrittenPause(played, fault)) {
            return true;
        }
        // The judge of the mix has looked for shorter rests, which come more often.
        return fault.length().count >= 40 && fault.culprit.kind == Culprit::Kind::audio &&
               restsLikeGap(wholeSoundOf(played, seam.from), fault) +
                       (seam.to != seam.from ? restsLikeGap(wholeSoundOf(played, seam.to), fault)
                                             : 0) >=
                   2;
    case DiagnosticKind::tail:
        // What lies after a loop's end is its release, for when the game lets it go.
        return (seam.kind == Seam::Kind::soundLoop &&
                played.media.info(*played.timeline.voices.at(seam.voice).media).loop) ||
               (fault.culprit.kind != Culprit::Kind::rule &&
                isEdgeOfGap(fault, all, seam.recipe.rate));
    case DiagnosticKind::click:
        // In a real game's banks, the codec had smoothed over four in five such clicks.
        return seam.kind == Seam::Kind::soundLoop &&
               played.timeline.voices.at(seam.voice).media->edits.removeDcOffset &&
               fault.audibility < 6;
    default:
        return false;
    }
}

} // namespace

void excuseHabits(const PlayedSeam& played, std::span<Fault> faults) {
    for (Fault& fault : faults) {
        if (fault.severity != Severity::note &&
            (played.seam.returnsToNone || isHabit(played, fault, faults))) {
            fault.severity = Severity::note;
        }
    }
}

} // namespace segue
