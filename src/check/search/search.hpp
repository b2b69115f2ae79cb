#pragma once

#include "sequencer/sequencer.hpp"

#include <functional>

// Lists the seams that a game can reach, by playing the real sequencer up to each.
namespace segue {

/// An edge of a clip that is this near to a seam is heard as part of it.
inline constexpr Milliseconds seamWidth{50};

/// How to make one seam happen. It needs no seed: with seed 0 it gives the seam as found.
struct Recipe {
    /// The sources' own rate where they share one, so that rounding invents no click.
    SampleRate rate;
    /// By time: starting values, one Play, then what provokes the seam.
    std::vector<Input> inputs;
    Steering steering;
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
    /// Made of object ids and musical positions only, so that unrelated edits leave it alone.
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
    /// Where the source is left, for people: "bar 3", "bar 2 beat 3.5", "exit cue". May be empty.
    std::string place;
    /// Which sub-tracks were chosen, for people. Empty where there is no choice.
    std::string variant;

    Recipe recipe;
    /// These three are in the recipe's timeline.
    FramePos at;
    /// The Join that it is; noIndex for a clip's seams and for a sound's loop.
    std::size_t join = noIndex;
    /// For those instead, the voice that wraps, or one that starts or stops there.
    std::size_t voice = noIndex;
};

/// "playlist-step", "bridge-in": the spelling in JSON and in reports.
std::string_view nameOf(Seam::Kind kind);

/// "Explore-A > Combat-A at bar 3", in the Score's names.
std::string describe(const Seam& seam, const Score& score);

struct SearchOptions {
    /// Nodes and events to search under. Empty is the whole Score.
    std::vector<ShortId> nodes;
    std::vector<ShortId> events;
    /// For seams whose sources do not share a rate.
    SampleRate rate;
    /// Threads; 0 is one for each core.
    int jobs = 0;
};

struct SearchResult {
    /// In an order that depends only on the Score.
    std::vector<Seam> seams;
    /// What was sampled and not exhausted, or could not be reached: a sentence each.
    std::vector<std::string> sampled;
};

struct TransitionPlan;

/// Runs the pieces of a search, on any thread. It may remember them, or cancel between them.
class SearchRunner {
public:
    virtual ~SearchRunner() = default;
    /// The plan for the transitions under a switch container, which rests on no media.
    virtual TransitionPlan plan(ShortId root, const std::function<TransitionPlan()>& work) = 0;
    /// Some of the seams. The Score and the options fix which, for each `number`.
    virtual SearchResult find(std::size_t number,
                              const std::function<SearchResult(MediaCatalog&)>& work) = 0;
};

SearchResult findSeams(const Score& score, MediaCatalog& media, const SearchOptions& options);
SearchResult findSeams(const Score& score, SearchRunner& runner, const SearchOptions& options);

/// The recipe's timeline, final up to `end`. Given an edited copy of the Score, it shows what a
/// cure would do.
Timeline playRecipe(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
                    const Recipe& recipe, FramePos end);

} // namespace segue
