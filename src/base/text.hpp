#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Every std::string in Segue is UTF-8.
namespace segue {

/// Folds ASCII letters only, as Wwise does when it hashes a name.
std::string toLower(std::string_view text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);

/// The same for two names that differ only in letter case, in any script, or in how their accents
/// are encoded, as on macOS and Windows.
std::string foldName(std::string_view name);
/// How wide it is in a terminal.
std::size_t columnsOf(std::string_view text);
/// "1 marker", "3 markers".
std::string counted(std::size_t count, std::string_view noun);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// A finite decimal number and nothing else but spaces around it, whatever the locale.
std::optional<double> parseNumber(std::string_view text);

/// The candidate that `typed` is most likely a slip for, or nothing if none is close.
std::optional<std::string> nearestName(std::string_view typed,
                                       std::span<const std::string> candidates);

} // namespace segue
