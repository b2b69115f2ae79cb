#pragma once

#include "timeline/inputs.hpp"
#include "timeline/timeline.hpp"

namespace segue {

/// How to make one seam happen. It needs no seed: with seed 0 it gives the seam as found.
struct Recipe {
    /// The sources' own rate where they share one, so that rounding invents no click.
    SampleRate rate;
    /// By time: starting values, one Play, then what provokes the seam.
    std::vector<Input> inputs;
    Steering steering;
};

/// A moment in a segment, as a musician counts it.
struct Position {
    enum class Region { none, preEntry, bars, exitCue, postExit };

    Region region = Region::none;
    /// Both count from 1.
    double bar = 1;
    double beat = 1;
    /// For a clip's seam, which may be anywhere.
    std::optional<Milliseconds> time;

    bool isOnBarLine() const {
        return !time && (region == Region::exitCue || (region == Region::bars && beat == 1));
    }
};

struct Seam {
    enum class Kind {
        /// A playlist goes from a segment to the same one.
        loopWrap,
        playlistStep,
        /// A switch container changes its target. Either side may be nothing.
        transition,
        /// Into a transition segment, and out of it.
        bridgeIn,
        bridgeOut,
        /// A playlist or a segment runs out, into nothing.
        end,
        stinger,
        trackSwitch,
        /// A clip starts or stops inside its segment, away from any other seam.
        clipEdge,
        /// A clip that is longer than its file starts over.
        clipRepeat,
        soundLoop,
        /// A continuous container goes from one item to the next.
        soundStep,
        /// A marker in an audio file, with its label as `place`. The search lists none, and the
        /// recipe has only the file's rate.
        marker,
    };

    Kind kind = Kind::playlistStep;
    /// Made of object ids and musical positions only, so that unrelated edits and new wording leave
    /// it alone.
    std::string key;
    /// The same for seams that differ only in `place` or in their sub-tracks.
    std::string family;

    /// The playlist, switch container, track, sound or container that the seam belongs to.
    ShortId owner = 0;
    /// The rule that won, in the owner's Node::rules(), or noIndex.
    std::size_t rule = noIndex;
    /// The segments, or for a sound's seam the sounds, on each side. 0 is nothing.
    ShortId from = 0;
    ShortId to = 0;
    /// For a switch container's seams: its two targets, which are the axes of a matrix.
    ShortId fromTarget = 0;
    ShortId toTarget = 0;
    /// Where the source is left.
    Position position;
    /// The same for people: "bar 3", "bar 2 beat 3.5", "exit cue". May be empty.
    std::string place;
    /// Which sub-tracks were chosen, for people. Empty where there is no choice.
    std::string variant;

    /// It is reached only by setting a state group back to None, which few games do in mid-play.
    bool returnsToNone = false;
    Recipe recipe;
    /// These three are in the recipe's timeline.
    FramePos at;
    /// The Join that it is; noIndex for a clip's seams and for a sound's loop.
    std::size_t join = noIndex;
    /// For those instead, the voice that wraps, or one that starts or stops there.
    std::size_t voice = noIndex;

    bool isBetweenSegments() const { return kind <= Kind::end; }
    bool isInPlaylist() const { return kind == Kind::loopWrap || kind == Kind::playlistStep; }
};

/// "playlist-step", "bridge-in": the spelling in JSON and in reports.
std::string_view nameOf(Seam::Kind kind);

std::string describe(const Position& position);
/// "Explore-A > Combat-A at bar 3", in the Score's names.
std::string describe(const Seam& seam, const Score& score);

} // namespace segue
