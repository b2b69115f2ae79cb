#include "app/names/names.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace segue {
namespace {

/// For the code points that take two bytes in UTF-8.
unsigned lowerCodePoint(unsigned code) {
    const auto within = [code](unsigned first, unsigned last) {
        return first <= code && code <= last;
    };
    if ((within(0xC0, 0xDE) && code != 0xD7) || within(0x391, 0x3A9) || within(0x410, 0x42F)) {
        return code + 0x20;
    }
    if (within(0x400, 0x40F)) {
        return code + 0x50;
    }
    // Latin Extended-A alternates capitals and small letters, and changes step twice.
    if (within(0x100, 0x137) || within(0x14A, 0x177)) {
        return code | 1;
    }
    return within(0x139, 0x148) || within(0x179, 0x17E) ? code + (code & 1) : code;
}

} // namespace

std::string foldName(std::string_view name) {
    std::string folded = toLower(name);
    for (std::size_t i = 0; i + 1 < folded.size(); ++i) {
        const auto lead = static_cast<unsigned char>(folded[i]);
        const auto trail = static_cast<unsigned char>(folded[i + 1]);
        if ((lead & 0xE0) == 0xC0 && (trail & 0xC0) == 0x80) {
            const unsigned code = lowerCodePoint((lead & 0x1FU) << 6 | (trail & 0x3FU));
            folded[i] = static_cast<char>(0xC0 | code >> 6);
            folded[i + 1] = static_cast<char>(0x80 | (code & 0x3F));
        }
    }
    return folded;
}

bool sameName(std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a == b || foldName(a) == foldName(b));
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
