#pragma once

#include "check/check.hpp"

#include <set>

namespace segue {

/// A copy of a Score that can be changed and put back, so that one copy serves many trials.
class TrialScore {
public:
    explicit TrialScore(const Score& original) : original_(original), copy_(original) {}

    const Score& score() const { return copy_; }
    /// For a node, and media, that exist.
    Node& node(ShortId id);
    MediaSource& media(MediaIndex index);
    void undo();

private:
    const Score& original_;
    Score copy_;
    std::set<ShortId> changedNodes_;
    std::set<MediaIndex> changedMedia_;
};

/// A small edit that may cure a fault.
struct Remedy {
    /// What the user would do, with its values.
    std::string advice;
    std::function<void(TrialScore&)> apply;
};

/// The least intrusive first. The seam is not a marker.
std::vector<Remedy> remediesFor(const CheckSource& source, const Seam& seam, const Fault& fault);

/// What usually helps, for when no remedy was seen to.
std::string generalAdvice(const Seam& seam, const Fault& fault);

} // namespace segue
