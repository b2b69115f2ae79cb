#pragma once

#include <pugixml.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace segue::project {

/// A parsed .wproj or .wwu. Its nodes and their text live as long as it does.
class XmlFile {
public:
    /// Throws Error, with the line where there is one.
    explicit XmlFile(const std::filesystem::path& path);

    /// The WwiseDocument element.
    pugi::xml_node root() const { return document_.document_element(); }
    int schema() const { return root().attribute("SchemaVersion").as_int(); }

private:
    std::string bytes_;
    pugi::xml_document document_;
};

inline std::string_view attributeOf(pugi::xml_node element, const char* name) {
    return element.attribute(name).value();
}

/// As `text == name`, without first measuring `text`. Most differ in their first letter.
inline bool spells(const char* text, std::string_view name) {
    for (const char letter : name) {
        if (*text++ != letter) {
            return false;
        }
    }
    return *text == '\0';
}

/// Whether an effect or a modulator is written where it is used, and is no ShareSet.
inline bool isCustom(pugi::xml_node element) {
    return std::string_view(element.parent().name()) == "Custom";
}

/// A file's name may begin with a space, so text is trimmed only where it was put on its own line.
std::string_view textOf(pugi::xml_node element);

/// The text of a Property for a platform. Empty where it takes its default.
std::string_view valueOf(pugi::xml_node property, std::string_view platform);

/// Of the children of `list` that differ only by platform, the one that applies. May be null.
pugi::xml_node childFor(pugi::xml_node list, std::string_view platform);

/// A number within reason, or True or False as 1 or 0. Nothing for any other text.
std::optional<double> parseValue(std::string_view text);

} // namespace segue::project
