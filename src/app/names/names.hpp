#pragma once

#include "base/text.hpp"
#include "score/identity.hpp"

#include <optional>
#include <span>
#include <vector>

// How a typed word is matched to an object, for targets and game syncs alike.
namespace segue {

bool sameName(std::string_view a, std::string_view b);

/// A whole decimal number that fits, and nothing else.
std::optional<ShortId> parseShortId(std::string_view text);
/// Banks without their metadata know an object by its id alone.
bool isNameless(const Identity& identity);

/// For "state:Combat" and the prefix "state", removes the prefix and returns true.
bool takePrefix(std::string_view& text, std::string_view prefix);

/// "did you mean ...?", or else `otherwise`.
std::string suggestName(std::string_view typed, std::span<const std::string> names,
                        std::string otherwise);
/// "A, B, C", cut short where there are many.
std::string listNames(std::span<const std::string> names);

} // namespace segue
