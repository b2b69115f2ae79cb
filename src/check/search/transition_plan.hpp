#pragma once

#include "check/search/transition_cases.hpp"

namespace segue {

/// The cases of a switch container, and of those nested in it, that are to be played.
struct TransitionPlan {
    std::vector<TransitionCase> cases;
    /// As in SearchResult.
    std::vector<std::string> sampled;
};

/// Their number grows with the square of the segments, so past a budget it takes a sample.
TransitionPlan planTransitions(const SearchContext& context, const std::vector<Way>& ways);

} // namespace segue
