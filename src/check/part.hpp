#pragma once

#include "check/inspections/inspection.hpp"

#include <set>

namespace segue {

/// The objects that a check was asked for. A segment's faults show where its playlist or its switch
/// container joins it to others, and against its siblings. So the search takes in all that plays
/// around the objects, and this says what of that is theirs.
class CheckedPart {
public:
    /// The Score must outlive it.
    CheckedPart(const Score& score, const SearchOptions& asked);

    /// For the search and for the judges of the Score.
    const SearchOptions& surroundings() const { return surroundings_; }
    /// Those of the surroundings, the part's own first.
    std::vector<const Node*> nodes() const;

    /// The part plays it; or the part is a segment, a track or a sound, and one of its sides.
    bool owns(const Seam& seam) const;
    /// It is the part's own, or leads into the part or out of it.
    bool touches(const Seam& seam) const;

    /// Drops the causes and the rows of loudness that have nothing to do with the part.
    void narrow(Inspection& inspection) const;
    /// Whether it is the part's own, or has a fault whose cause lies in the part.
    bool answersFor(const JudgedSeam& judged, std::span<const Cause> causes) const;

private:
    bool has(ShortId id) const { return isWhole_ || inside_.contains(id); }
    void findSurroundings(std::span<const ShortId> targets);

    const Score& score_;
    SearchOptions surroundings_;
    /// Nothing around it is searched.
    bool isWhole_;
    /// The targets, and all that they play.
    std::set<ShortId> inside_;
    /// The targets that are segments or sounds.
    std::set<ShortId> sides_;
};

} // namespace segue
