#pragma once

#include "check/cache/verdict_cache.hpp"
#include "check/causes/cause.hpp"
#include "check/search/search.hpp"
#include "findings/finding.hpp"
#include "findings/report.hpp"
#include "media/media_store.hpp"
#include "score/edit_words.hpp"

namespace segue {

/// What a judge of the Score works with.
struct Inspection {
    const Score& score;
    MediaStore& media;
    std::span<const Seam> seams;
    const SearchOptions& options;
    VerdictCache& cache;
    std::vector<const Node*> nodes;
    std::vector<Cause> causes;
    std::vector<SegmentLoudness> loudness;

    /// Adds a finding about `object`, whose id leads its cause.
    Cause& report(const Identity& object, Finding finding);
    /// Likewise, about one of a container's rules.
    Cause& reportRule(const Node& container, std::size_t rule, Finding finding);
};

/// For a cause that lies in the first and last moments of a segment's or a sound's audio.
std::function<bool(const Seam&, const Fault&)> explainsEdgesOf(ShortId node);

/// "a, b and c", or "a, b, c and 9 more" for many.
std::string listed(const std::vector<std::string>& names);

/// All that can play under what was asked for, by id.
std::vector<const Node*> nodesInScope(const Score& score, const SearchOptions& options);

/// Its part of inspectContainers.
void inspectEntries(Inspection& inspection, const Node& container);

} // namespace segue
