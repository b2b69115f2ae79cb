#pragma once

#include "analysis/beat.hpp"
#include "check/inspections/inspection.hpp"

namespace segue {

/// A clip that can be heard, in its segment's time.
struct PlacedClip {
    const Node* track = nullptr;
    const Clip* clip = nullptr;
    Edit::Object object;
    /// Of its whole file. 0 for MIDI, and for media that cannot play.
    Milliseconds fileLength;

    Milliseconds start() const { return clip->playAt + clip->begin; }
    Milliseconds end() const { return clip->playAt + clip->end; }
    Milliseconds fileEnd() const { return clip->playAt + fileLength; }
};

/// Without the tracks whose volume slider mutes them, which are placeholders.
std::vector<PlacedClip> clipsOf(const Score& score, MediaCatalog& media, const Node& segment);

/// Trims what would come to lie before the segment starts.
std::vector<Edit> shiftClip(const Score& score, const PlacedClip& placed, Milliseconds by);

/// Its own volume slider, in dB.
double sliderOf(const Node& node);

/// All of the clips at once, in the segment's time and at their tracks' volumes.
AudioFeatures soundOf(const Score& score, VerdictCache& cache, std::span<const PlacedClip> clips);

/// What the musical judges know of a segment that the game can reach.
struct SegmentView {
    const Node& node;
    const Segment& cues;
    std::vector<PlacedClip> clips;
    AudioFeatures sound;
    /// Between its cues, and counted from the entry cue.
    std::vector<Onset> onsets;
    std::optional<Pulse> pulse;
    /// Other music follows on from its exit cue.
    bool isFollowed = false;
    bool loops = false;
    /// A rule or a stinger waits for its beats, its bars or its grid.
    bool isCounted = false;

    const Clock& clock() const { return node.clock.value; }
    Milliseconds length() const { return cues.exit - cues.entry; }
    /// Wwise's default says nothing about the music, since many projects never set one.
    bool hasTempo() const { return clock().tempo != Clock{}.tempo; }
    bool keepsToTempo() const { return pulse && pulse->suits(clock().beat(), length()); }
};

/// The segments among the inspection's nodes that its seams play.
std::vector<SegmentView> viewSegments(const Inspection& inspection);

/// Those of `sound` between two times, counted from the first. A note on that very time counts.
std::vector<Onset> onsetsBetween(const AudioFeatures& sound, Milliseconds from, Milliseconds to);

/// By how much `time` lies after the nearest multiple of `step`.
Milliseconds offGrid(Milliseconds time, Milliseconds step);
/// To within what typing three decimals of a second leaves.
bool isOnGrid(Milliseconds time, Milliseconds step);

/// Adds a cause that spoils each seam at which a playlist leaves the segment. `what` tells it from
/// the other causes in `object`.
Cause& reportInSegment(Inspection& inspection, const SegmentView& segment, const Node& object,
                       std::string_view what, Finding finding);

// The judges, each of which returns whether it found a cause that makes the later ones pointless.
bool judgeClipPlaces(Inspection& inspection, const SegmentView& segment);
bool judgeCues(Inspection& inspection, const SegmentView& segment);
void judgeStems(Inspection& inspection, const SegmentView& segment);
/// Returns the segments whose tempo is wrong.
std::set<ShortId> judgeTempos(Inspection& inspection, std::span<const SegmentView> segments);
void judgeLoudness(Inspection& inspection, std::span<const SegmentView> segments);

} // namespace segue
