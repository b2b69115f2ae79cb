#pragma once

#include "check/search/scout.hpp"

namespace segue {

/// One segment that a switch container can be playing, and one that it can then be asked for.
struct TransitionCase {
    /// They outlive the case.
    const Way* from = nullptr;
    const Way* to = nullptr;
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
};

/// Calls `visit` for each case between any two of the ways through one container.
void forEachCase(const Survey& survey, const std::vector<Way>& ways,
                 const std::function<void(const TransitionCase&)>& visit);

} // namespace segue
