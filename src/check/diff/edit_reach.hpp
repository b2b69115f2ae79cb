#pragma once

#include "check/diff/edits.hpp"

namespace segue::diff {

/// Follows edits to all that they can be heard through.
class EditReach {
public:
    /// Whether it is an event, and its id.
    using Key = std::pair<bool, ShortId>;

    EditReach(const Score& score, const Edits& edits);

    /// With the name of an edited object that reaches each.
    const std::map<Key, std::string>& reached() const { return reached_; }
    bool hasNode(ShortId id) const { return reached_.contains({false, id}); }

private:
    std::map<Key, std::string> reached_;
};

} // namespace segue::diff
