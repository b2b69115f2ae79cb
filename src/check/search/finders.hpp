#pragma once

#include "check/search/transition_cases.hpp"

// One function for each way in which seams come about. Each adds to `found`, and may add a seam
// that another has found too.
namespace segue {

/// Loop wraps, steps, transition segments and the end.
void findPlaylistSeams(const SearchContext& context, const Node& playlist, SearchResult& found);
void findEndSeam(const SearchContext& context, const Node& segment, SearchResult& found);

/// Clip edges and repeats, and switch-track changes. With a playlist, the segment is heard
/// between its neighbours there.
void findSeamsWithin(const SearchContext& context, const Node& segment, const Node* playlist,
                     SearchResult& found);
void findStingerSeams(const SearchContext& context, const Node& segment, const Node* playlist,
                      SearchResult& found);

/// For one of Scope::sounds.
void findSoundSeams(const SearchContext& context, const Node& node, SearchResult& found);

/// `ways` are those that the case was made from.
void findTransitionSeams(const SearchContext& context, const std::vector<Way>& ways,
                         const TransitionCase& pair, SearchResult& found);

} // namespace segue
