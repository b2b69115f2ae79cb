#pragma once

#include "app/names/name_index.hpp"
#include "score/target.hpp"

namespace segue {

/// These two throw Error for an unknown id.
Target eventTarget(const Score& score, ShortId event);
Target nodeTarget(const Score& score, ShortId node);

/// All that can be played, by type and then by path.
std::vector<Target> listTargets(const Score& score);
/// What `--all` means: every event and every playlist.
std::vector<Target> allTargets(const Score& score);

/// Finds what the user calls TARGET: a name in any letter case, a path or the end of one, a
/// {GUID} or a short id, perhaps after "type:". Where a name is shared between types, a note says
/// which one won. An empty text is the source's obvious target: a scene's start, or the only
/// thing there is to play. Throws Error with the nearest name, or with the paths of a tie.
Target resolveTarget(const NameIndex& names, std::string_view typed, Diagnostics& diagnostics);
/// The same among nodes only, tracks included.
Target resolveNode(const NameIndex& names, std::string_view typed);

/// The most readable text that resolves to `target` without a note. Empty for a scene's start.
std::string spellTarget(const NameIndex& names, const Target& target);

} // namespace segue
