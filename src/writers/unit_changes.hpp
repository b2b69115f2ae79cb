#pragma once

// Edits in the names, the types and the units that Wwise stores. A work unit and WAAPI share them.

#include "score/edit.hpp"

#include <string>
#include <variant>
#include <vector>

namespace segue {

struct UnitChange {
    enum class Kind {
        property,
        /// Of a fade that has no object yet. `object` is its rule, and `place` the element for it.
        propertyOfNewFade,
        /// `object` is a rule, which goes ahead of the rule `place`.
        moveRule
    };

    Kind kind = Kind::property;
    std::string file;
    /// A GUID.
    std::string object;
    std::string place;
    std::string property;
    std::variant<bool, int, double> value;
};

/// Why a project cannot hold these edits. Empty if it can.
std::string whyNotInUnits(std::span<const Edit> edits);

/// `score` is as it was before the edits, of which whyNotInUnits has nothing to say.
std::vector<UnitChange> unitChangesOf(const Score& score, std::span<const Edit> edits);

} // namespace segue
