#pragma once

#include "check/search/recipes.hpp"

namespace segue {

/// One segment that a switch container can be playing, and one that it can then be asked for.
struct TransitionCase {
    /// Among the ways through the outermost container.
    std::size_t from = 0;
    std::size_t to = 0;
    /// Where the two ways part.
    std::size_t level = 0;

    /// `nothing` where the way leads to nothing, or its music has run out.
    ShortId source = 0;
    /// The items that lead up to it, for a playlist.
    std::vector<ShortId> sourceItems;
    /// How many segments of the playlist come before it.
    std::size_t playsBefore = 0;
    bool sourceIsBridge = false;

    ShortId destination = 0;
    /// The item that the playlist is steered to, or 0.
    ShortId destinationItem = 0;
    /// The rule that should win. The sequencer has the last word.
    std::size_t rule = noIndex;
    /// At how many of its exit points the source is left, at most.
    std::size_t mostPoints = noIndex;
};

/// Calls `visit` for each case between any two of the ways through one container.
void forEachCase(const SearchContext& context, const std::vector<Way>& ways,
                 const std::function<void(const TransitionCase&)>& visit);

/// The places at which the case's source can be left, from its time 0. There is at least one.
std::vector<Frames> exitPointsOf(const Score& score, const Node& container,
                                 const TransitionCase& pair, SampleRate rate);

} // namespace segue
