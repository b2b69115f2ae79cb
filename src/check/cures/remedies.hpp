#pragma once

#include "check/window/window.hpp"
#include "findings/fault.hpp"
#include "score/edit.hpp"

namespace segue {

/// A small change that may cure a fault.
struct Remedy {
    /// What the user would do, with its values.
    std::string advice;
    std::vector<Edit> edits;
};

/// Those that restore what was meant come before those that hide the fault, and the small before
/// the large. The seam is not a marker.
std::vector<Remedy> remediesFor(const Score& score, MediaStore& media, const Seam& seam,
                                const Fault& fault);

/// What the remedies for one fault are made from.
struct RemedyList {
    const Score& score;
    MediaStore& media;
    const Seam& seam;
    const Fault& fault;
    SeamWindow window;
    std::vector<Remedy> list;

    /// Leaves out the edits that change nothing, and a remedy that has no other.
    void add(std::string advice, std::initializer_list<std::vector<Edit>> parts);
    Edit edit(Edit::Object object, Edit::Field field, Edit::Value after) const;
    /// By how much the outgoing side should run on, for its waveform to meet the incoming.
    Milliseconds bestMatch(Milliseconds most) const;
    /// How far a gap reaches before the seam, which is negative, and after it.
    std::pair<Milliseconds, Milliseconds> gapReach() const;
};

void addRuleRemedies(RemedyList& remedies);
void addSegmentRemedies(RemedyList& remedies);
void addSoundRemedies(RemedyList& remedies);

} // namespace segue
