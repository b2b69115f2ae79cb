// The input is a work unit. A few changes are made to it, each to the text as it came. What the
// writer made of the text is compared with what a parser sees.

#include "writers/unit_writer.hpp"

#include "base/diagnostics.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "common/edge_numbers.hpp"
#include "common/require.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <sstream>

namespace segue::fuzz {
namespace {

bool parse(pugi::xml_document& document, const std::string& text) {
    return document.load_buffer(text.data(), text.size(),
                                pugi::parse_cdata | pugi::parse_comments | pugi::parse_pi |
                                    pugi::parse_declaration,
                                pugi::encoding_utf8);
}

/// In the order of the text.
std::vector<pugi::xml_node> nodesBelow(pugi::xml_node top) {
    std::vector<pugi::xml_node> nodes;
    top.find_node([&](pugi::xml_node node) {
        nodes.push_back(node);
        return false;
    });
    return nodes;
}

bool isObject(pugi::xml_node node) {
    const std::string_view name = node.name();
    return *node.attribute("ID").value() != '\0' && !name.ends_with("Ref") &&
           name != "ActiveSource";
}

pugi::xml_node objectIn(const pugi::xml_document& document, const std::string& guid) {
    return document.document_element().find_node([&](pugi::xml_node node) {
        return isObject(node) && equalsIgnoringCase(node.attribute("ID").value(), guid);
    });
}

/// What holds the value for Windows: a Value element, or else the Property.
pugi::xml_node holderIn(const pugi::xml_document& document, const UnitChange& change) {
    pugi::xml_node owner = objectIn(document, change.object);
    if (change.kind == UnitChange::Kind::propertyOfNewFade) {
        owner = owner.child("TransitionInfo").child(change.place.c_str()).child("MusicFade");
    }
    const pugi::xml_node property =
        owner.child("PropertyList")
            .find_child_by_attribute("Property", "Name", change.property.c_str());
    for (const std::string_view platform : {"Windows", "", "Linked"}) {
        for (const pugi::xml_node value : property.child("ValueList").children("Value")) {
            if (value.attribute("Platform").value() == platform) {
                return value;
            }
        }
    }
    return property;
}

bool isValueElement(pugi::xml_node node) {
    return std::string_view(node.name()) == "Value";
}

std::string withoutSpaces(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    return text;
}

/// A line for each node and attribute, but for the value in `holder`.
std::vector<std::string> outlineOf(const pugi::xml_document& document, pugi::xml_node holder) {
    std::vector<std::string> lines;
    for (const pugi::xml_node node : nodesBelow(document)) {
        const bool isText = node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
        if (!isText || node.parent() != holder || !isValueElement(holder)) {
            lines.push_back(fmt::format("{}/{} {}", node.parent().name(), node.name(),
                                        withoutSpaces(node.value())));
        }
        for (const pugi::xml_attribute each : node.attributes()) {
            if (each != holder.attribute("Value")) {
                lines.push_back(fmt::format("{}={}", each.name(), each.value()));
            }
        }
    }
    return lines;
}

void requireSameOutside(pugi::xml_node object, const std::string& text, const std::string& edited) {
    require(edited.starts_with(text.substr(0, object.offset_debug())), "what is ahead stays");
    while (object && !object.next_sibling()) {
        object = object.parent();
    }
    require(!object || edited.ends_with(text.substr(object.next_sibling().offset_debug())),
            "what is behind stays");
}

void checkProperty(const pugi::xml_document& before, const pugi::xml_document& after,
                   const UnitChange& change) {
    const pugi::xml_node holder = holderIn(after, change);
    require(parseNumber(isValueElement(holder)
                            ? holder.child_value()
                            : holder.attribute("Value").value()) == std::get<double>(change.value),
            "it holds the new value");
    const std::vector<std::string> was = outlineOf(before, holderIn(before, change));
    const std::vector<std::string> is = outlineOf(after, holder);
    auto at = is.begin();
    for (const std::string& line : was) {
        at = std::find(at, is.end(), line);
        require(at++ != is.end(), "all that it had is still there, in order");
    }
    // A new fade with its type and a volume.
    require(is.size() <= was.size() + 15, "little is added");
}

void checkMove(const std::string& text, const pugi::xml_document& after, const UnitChange& change) {
    pugi::xml_document wanted;
    parse(wanted, text);
    const pugi::xml_node next = objectIn(wanted, change.place);
    const pugi::xml_node rule = objectIn(wanted, change.object);
    require(rule.parent() == next.parent(), "a rule stays in its container");
    next.parent().insert_move_before(rule, next);
    const auto printed = [](const pugi::xml_document& document) {
        std::ostringstream out;
        document.print(out, "", pugi::format_raw | pugi::format_no_escapes);
        return withoutSpaces(out.str());
    };
    require(printed(wanted) == printed(after), "only the rule has moved");
}

UnitChange drawChange(const std::vector<pugi::xml_node>& objects, RandomStream& random) {
    const auto draw = [&](const auto& among) { return among.at(random.below(among.size())); };
    UnitChange change{.kind = static_cast<UnitChange::Kind>(random.below(3)),
                      .file = "Fuzz.wwu",
                      .object = draw(objects).attribute("ID").value(),
                      .property = draw(std::array{"Volume", "FadeTime", "TimeMs"}),
                      .value = draw(std::array{-1.5, 0.0, 12'800.0})};
    change.place = change.kind == UnitChange::Kind::moveRule
                       ? draw(objects).attribute("ID").value()
                       : draw(std::array{"SourceFadeOut", "DestinationFadeIn"});
    return change;
}

void checkChange(const std::string& text, const pugi::xml_document& before,
                 const UnitChange& change) {
    const bool isMove = change.kind == UnitChange::Kind::moveRule;
    std::string edited;
    try {
        edited = editWorkUnit(text, change.file, std::array{change}, "Windows");
    } catch (const Error& error) {
        require(isMove && error.diagnostic.kind == DiagnosticKind::changedSince, error.what());
        return;
    }
    pugi::xml_document after;
    require(parse(after, edited), "it still parses");
    if (isMove) {
        require(edited.size() == text.size(), "a move adds nothing");
        checkMove(text, after, change);
        return;
    }
    checkProperty(before, after, change);
    requireSameOutside(objectIn(before, change.object), text, edited);
    require(editWorkUnit(edited, change.file, std::array{change}, "Windows") == edited,
            "the same change again changes nothing");
}

} // namespace
} // namespace segue::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace segue::fuzz;
    const std::string text(reinterpret_cast<const char*>(data), size);
    pugi::xml_document before;
    // Binary files and Git LFS pointers are refused unread.
    if (text.find('\0') != std::string::npos || text.starts_with("version") ||
        !parse(before, text)) {
        return 0;
    }
    std::vector<pugi::xml_node> objects = nodesBelow(before.document_element());
    std::erase_if(objects, [](pugi::xml_node node) { return !isObject(node); });
    segue::RandomStream random(size, 0);
    for (int count = 0; count < 8 && !objects.empty(); ++count) {
        checkChange(text, before, drawChange(objects, random));
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return segue::fuzz::mutateText(data, size, room, seed);
}
