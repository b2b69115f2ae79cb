#pragma once

#include "app/listening/passage.hpp"

// One take is one draw of a playlist's chances, and one way through a switch container. These are
// the joins that another might have had. They are searched for and not judged, so they need no
// check.
namespace segue {

/// All the seams that one container makes from one segment or sound to another. It holds over
/// edits.
struct JoinKey {
    ShortId owner = 0;
    ShortId from = 0;
    ShortId to = 0;
    auto operator<=>(const JoinKey&) const = default;
};

JoinKey joinKeyOf(const Seam& seam);

/// One seam for each join that the target can come to and that `passage` lacks. First come those of
/// the playlists and sound containers that it plays, and last the transitions.
std::vector<Seam> otherJoins(const Score& score, MediaCatalog& media, const Target& target,
                             const Passage& passage, const Progress& progress = {});

/// The seam that otherJoins() gives for it, with no verdict. Throws Error if there is none.
JudgedSeam findJoin(const Score& score, MediaCatalog& media, const Target& target, JoinKey key,
                    const Progress& progress = {});

} // namespace segue
