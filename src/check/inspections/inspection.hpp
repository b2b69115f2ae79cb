#pragma once

#include "check/search/search.hpp"
#include "findings/finding.hpp"
#include "media/media_store.hpp"

// The kinds of fault that checkSettings looks for. Each group is one source file.
namespace segue {

/// What a judge of the Score works with.
struct Inspection {
    const Score& score;
    MediaStore& media;
    std::span<const Seam> seams;
    int jobs = 0;
    std::vector<const Node*> nodes;
    std::vector<Finding> findings;

    /// Adds a finding about `object`, whose id leads its cause.
    void report(const Identity& object, Finding finding);
    /// Likewise, about one of a container's rules.
    void reportRule(const Node& container, std::size_t rule, Finding finding);
};

/// "a, b and c", or "a, b, c and 9 more" for many.
std::string listed(const std::vector<std::string>& names);
/// "2.5 s", "80 ms".
std::string spoken(Milliseconds time);

/// All that can play under what was asked for, by id.
std::vector<const Node*> nodesInScope(const Score& score, const SearchOptions& options);

/// Its part of inspectContainers.
void inspectEntries(Inspection& inspection, const Node& container);

} // namespace segue
