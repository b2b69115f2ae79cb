#include "readers/project/xml_file.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue::project {
namespace {

Error brokenXml(const std::filesystem::path& path, const pugi::xml_parse_result& result) {
    // Parsing in place has overwritten the text.
    const std::string text = readFile(path);
    const auto lineAt = [&](std::size_t offset) {
        return 1 +
               static_cast<int>(std::ranges::count(std::string_view(text).substr(0, offset), '\n'));
    };
    Diagnostic cause{.kind = DiagnosticKind::brokenXml,
                     .file = toUtf8(path),
                     .line = lineAt(static_cast<std::size_t>(result.offset)),
                     .cure = "let a sync finish, or restore the file from version control"};
    // As Git and Subversion open a conflict, and as Perforce does.
    const auto marker = std::min(text.find("\n<<<<"), text.find("\n>>>> ORIGINAL"));
    if (marker != std::string::npos) {
        cause.message = "holds an unresolved merge conflict";
        cause.line = lineAt(marker + 1);
        cause.cure = "resolve the conflict, then open the project in Wwise";
    } else if (text.find_first_not_of('\0') == std::string::npos) {
        cause.message = "is empty";
        cause.line = 0;
    } else if (text.find("<WwiseDocument") != std::string::npos &&
               text.rfind("</WwiseDocument>") == std::string::npos) {
        cause.message = "is cut off before its end";
    } else {
        cause.message = fmt::format("is not well-formed XML ({})", toLower(result.description()));
    }
    return Error(std::move(cause));
}

} // namespace

XmlFile::XmlFile(const std::filesystem::path& path) : bytes_(readFile(path)) {
    refuseLfsPointer(bytes_, path);
    const auto result = document_.load_buffer_inplace(bytes_.data(), bytes_.size(),
                                                      pugi::parse_escapes | pugi::parse_cdata |
                                                          pugi::parse_embed_pcdata);
    if (!result) {
        throw brokenXml(path, result);
    }
    if (std::string_view(root().name()) != "WwiseDocument") {
        throw Error({.kind = DiagnosticKind::notWwise,
                     .message = "is XML, but not a Wwise document",
                     .file = toUtf8(path),
                     .cure = "restore the file from version control, or move it away"});
    }
}

std::string_view textOf(pugi::xml_node element) {
    const std::string_view text = element.child_value();
    return text.find('\n') == std::string_view::npos ? text : trim(text);
}

pugi::xml_node childFor(pugi::xml_node list, std::string_view platform) {
    pugi::xml_node shared;
    for (const auto child : list) {
        const auto target = attributeOf(child, "Platform");
        if (target == platform) {
            return child;
        }
        if (!shared && (target.empty() || target == "Linked")) {
            shared = child;
        }
    }
    return shared;
}

std::string_view valueOf(pugi::xml_node property, std::string_view platform) {
    if (const auto value = property.attribute("Value")) {
        return value.value();
    }
    return textOf(childFor(property.child("ValueList"), platform));
}

std::optional<double> parseValue(std::string_view text) {
    // Far beyond any value in Wwise's units, and small enough for an int.
    constexpr double largest = 2e9;
    if (const auto number = parseNumber(text)) {
        return std::abs(*number) <= largest ? number : std::nullopt;
    }
    if (equalsIgnoringCase(trim(text), "true")) {
        return 1;
    }
    return equalsIgnoringCase(trim(text), "false") ? std::optional(0.0) : std::nullopt;
}

} // namespace segue::project
