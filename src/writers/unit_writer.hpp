#pragma once

#include "writers/unit_changes.hpp"

namespace segue {

/// The text of a work unit with those of `changes` that are for `file`, and no other byte changed.
/// Where a value is unlinked, only that of `platform` is set. Throws Error.
std::string editWorkUnit(std::string text, const std::string& file,
                         std::span<const UnitChange> changes, std::string_view platform);

/// Whether `platform` has a value of its own for the change's property.
bool isUnlinked(std::string text, const UnitChange& change, std::string_view platform);

} // namespace segue
