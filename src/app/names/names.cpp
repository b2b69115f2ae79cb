#include "app/names/names.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace segue {
bool sameName(std::string_view a, std::string_view b) {
    return a == b || foldName(a) == foldName(b);
}

std::optional<ShortId> parseShortId(std::string_view text) {
    ShortId id = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, id);
    return error == std::errc{} && end == last ? std::optional(id) : std::nullopt;
}

bool isNameless(const Identity& identity) {
    return parseShortId(identity.name) == identity.id;
}

bool takePrefix(std::string_view& text, std::string_view prefix) {
    if (text.size() <= prefix.size() || text[prefix.size()] != ':' ||
        !equalsIgnoringCase(text.substr(0, prefix.size()), prefix)) {
        return false;
    }
    text = trim(text.substr(prefix.size() + 1));
    return true;
}

std::string suggestName(std::string_view typed, std::span<const std::string> names,
                        std::string otherwise) {
    const auto nearest = nearestName(typed, names);
    return nearest ? fmt::format("did you mean \"{}\"?", *nearest) : std::move(otherwise);
}

std::string listNames(std::span<const std::string> names) {
    constexpr std::size_t most = 24;
    const auto shown = names.first(std::min(names.size(), most));
    return fmt::format("{}{}", fmt::join(shown, ", "),
                       names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

} // namespace segue
