#pragma once

// For a fault that no judge of the Score explains: the one thing that is most likely to blame.

#include "check/check.hpp"

namespace segue {

/// The same for all the faults that one edit is likely to remove. It is made of ids alone.
std::string suspectKeyOf(const Score& score, const Seam& seam, const Fault& fault);

/// The segment, the sound or the container to change. Null for a marker.
const Node* suspectOf(const Score& score, const Seam& seam, const Fault& fault);

/// The finding for that suspect, as its worst fault shows it, with general advice for a cure.
Finding accuse(const CheckSource& source, const JudgedSeam& worst, const Fault& fault);

} // namespace segue
