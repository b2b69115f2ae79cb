#pragma once

#include "findings/seam.hpp"
#include "sequencer/sequencer.hpp"

#include <functional>

// Lists the seams that a game can reach, by playing the real sequencer up to each.
namespace segue {

/// An edge of a clip that is this near to a seam is heard as part of it.
inline constexpr Milliseconds seamWidth{50};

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
