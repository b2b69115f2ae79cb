#pragma once

#include "findings/report.hpp"
#include "sequencer/reach.hpp"
#include "sequencer/sequencer.hpp"

#include <functional>
#include <memory>
#include <unordered_map>

// Lists the seams that a game can reach, by playing the real sequencer up to each.
namespace segue {

/// An edge of a clip that is this near to a seam is heard as part of it.
inline constexpr Milliseconds seamWidth{50};

struct StartingValues {
    GroupValues groups;
    std::map<ShortId, double> parameters;
};

struct SearchOptions {
    /// Nodes and events to search under. Empty is the whole Score.
    std::vector<ShortId> nodes;
    std::vector<ShortId> events;
    /// For seams whose sources do not share a rate.
    SampleRate rate;
    /// Threads; 0 is one for each core.
    int jobs = 0;
    /// They hold at every seam that needs no other value.
    StartingValues given;
    /// No seam is provoked by one of these.
    ValueSet neverSet;
    /// Each pair of segments is joined once: with one choice of sub-tracks, at one exit point.
    bool isSketch = false;
    /// Called from any thread between the steps of a search, which it may cancel by throwing.
    std::function<void()> tick;
};

struct SearchResult {
    /// In an order that depends only on the Score.
    std::vector<Seam> seams;
    /// What was sampled and not exhausted: a sentence each.
    std::vector<std::string> sampled;
    /// Seams that were tried, but that the sequencer did not come to: a line each.
    std::vector<std::string> unplayed;
    /// Why some of the music could not be searched.
    std::vector<Diagnostic> failures;
    /// By Seam::key, for the seams that were seen to need media that cannot play: their names.
    /// Those need not be played again, and in a partial checkout they are most seams.
    std::unordered_map<std::string, std::vector<std::string>> unplayable;

    /// Moves the seams out, each with those names.
    std::vector<JudgedSeam> takeSeams();
};

/// Whether to play the seams that a container or a sound makes between these segments or sounds.
/// The rule is noIndex where none applies, and a side may be `nothing`.
using SeamFilter =
    std::function<bool(ShortId owner, std::size_t rule, std::initializer_list<ShortId> sides)>;

/// For finding these seams again after an edit. They must outlive it.
SeamFilter seamsLike(std::span<const Seam* const> seams);

/// Works out once where the music can go, which no Edit changes, so that the seams that an edit
/// touches are found again at the cost of those alone.
class SeamSearch {
public:
    /// The first two must outlive it.
    SeamSearch(const Score& score, MediaCatalog& media, SearchOptions options);
    ~SeamSearch();
    SeamSearch(const SeamSearch&) = delete;
    SeamSearch& operator=(const SeamSearch&) = delete;

    SearchResult all() const;
    /// `score` is the first one, or an edited copy of it.
    SearchResult some(const Score& score, const SeamFilter& wants) const;

private:
    struct Plan;
    std::unique_ptr<Plan> plan_;
};

SearchResult findSeams(const Score& score, MediaCatalog& media, const SearchOptions& options);

/// With the recipe's inputs posted, and nothing played yet.
std::unique_ptr<Sequencer> cueRecipe(const Score& score, MediaCatalog& media,
                                     Diagnostics& diagnostics, const Recipe& recipe, Detail detail);

/// The recipe's timeline, final up to `end`. Given an edited copy of the Score, it shows what a
/// cure would do.
Timeline playRecipe(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
                    const Recipe& recipe, FramePos end);

} // namespace segue
