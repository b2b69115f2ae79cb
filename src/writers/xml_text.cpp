#include "writers/xml_text.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace segue {

XmlText::XmlText(std::string text, std::string file)
    : text_(std::move(text)), file_(std::move(file)) {
    requireUtf8Text(text_, toPath(file_));
    parse();
}

void XmlText::parse() {
    // With no conversion, each node's offset is its place in the text. All that may stand inside an
    // element must become a node, or be refused as a declaration there is.
    if (!document_.load_buffer(text_.data(), text_.size(),
                               pugi::parse_cdata | pugi::parse_comments | pugi::parse_pi |
                                   pugi::parse_declaration,
                               pugi::encoding_utf8)) {
        throw Error({.kind = DiagnosticKind::brokenXml,
                     .message = "is not well-formed XML",
                     .file = file_,
                     .cure = "restore the file from version control"});
    }
}

void XmlText::replace(std::size_t from, std::size_t to, std::string_view with) {
    text_.replace(from, to - from, with);
    parse();
}

std::size_t XmlText::beginOf(pugi::xml_node element) const {
    return text_.rfind('<', static_cast<std::size_t>(element.offset_debug()));
}

std::size_t XmlText::endOfStartTag(pugi::xml_node element) const {
    std::size_t at = text_.find_first_of("\"'>", beginOf(element));
    while (text_[at] != '>') {
        at = text_.find_first_of("\"'>", text_.find(text_[at], at + 1) + 1);
    }
    return at + 1;
}

std::size_t XmlText::past(std::string_view close, std::size_t from) const {
    return text_.find(close, from) + close.size();
}

std::size_t XmlText::endOfLeaf(pugi::xml_node node) const {
    const auto start = static_cast<std::size_t>(node.offset_debug());
    switch (node.type()) {
    case pugi::node_pcdata:
        return text_.find('<', start);
    case pugi::node_cdata:
        return past("]]>", start);
    case pugi::node_comment:
        return past("-->", start);
    case pugi::node_pi:
        return past("?>", start);
    default:
        const std::size_t open = endOfStartTag(node);
        return text_[open - 2] == '/' ? open : past(">", open);
    }
}

std::size_t XmlText::endOf(pugi::xml_node node) const {
    // Without recursion, since elements that no reader knows may nest to any depth.
    std::size_t endTags = 0;
    for (; node.last_child(); node = node.last_child()) {
        ++endTags;
    }
    std::size_t end = endOfLeaf(node);
    for (; endTags > 0; --endTags) {
        end = past(">", end);
    }
    return end;
}

std::string XmlText::leadOf(std::size_t place) const {
    const std::size_t last =
        place > 0 ? text_.find_last_not_of(" \t", place - 1) : std::string::npos;
    if (last == std::string::npos || (text_[last] != '\n' && text_[last] != '\r')) {
        return {};
    }
    const std::size_t from =
        last - (text_[last] == '\n' && last > 0 && text_[last - 1] == '\r' ? 1 : 0);
    return text_.substr(from, place - from);
}

void XmlText::setAttribute(pugi::xml_node element, std::string_view name, std::string_view value) {
    std::size_t at = beginOf(element);
    for (const pugi::xml_attribute attribute : element.attributes()) {
        const std::size_t open = text_.find_first_of("\"'", at);
        at = text_.find(text_[open], open + 1) + 1;
        if (attribute.name() == name) {
            replace(open + 1, at - 1, value);
            return;
        }
    }
    replace(at, at, fmt::format(" {}=\"{}\"", name, value));
}

void XmlText::setText(pugi::xml_node element, std::string_view value) {
    const std::size_t open = endOfStartTag(element);
    if (text_[open - 2] == '/') {
        replace(open - 2, open, fmt::format(">{}</{}>", value, element.name()));
        return;
    }
    // A comment beside the value stays.
    const pugi::xml_node data = element.text().data();
    const std::size_t start = data ? data.offset_debug() : open;
    const std::size_t end =
        data ? endOfLeaf(data) - (data.type() == pugi::node_cdata ? 3 : 0) : open;
    const std::string_view old = trim(std::string_view(text_).substr(start, end - start));
    const std::size_t from =
        old.empty() ? start : static_cast<std::size_t>(old.data() - text_.data());
    replace(from, from + old.size(), value);
}

void XmlText::insert(pugi::xml_node parent, pugi::xml_node next,
                     const std::vector<std::string>& lines) {
    const std::string outer = leadOf(beginOf(parent));
    const std::string above = parent != root() ? leadOf(beginOf(parent.parent())) : outer;
    const std::string level =
        outer.size() > above.size() && !above.empty() ? outer.substr(above.size()) : "";
    const pugi::xml_node sibling = next ? next : parent.find_child([](pugi::xml_node child) {
        return child.type() == pugi::node_element;
    });
    const std::string lead = sibling ? leadOf(beginOf(sibling)) : outer + level;
    std::string added;
    for (const std::string& line : lines) {
        const std::size_t depth = line.find_first_not_of('\t');
        added += lead;
        for (std::size_t count = 0; count < depth && !lead.empty(); ++count) {
            added += level;
        }
        added += line.substr(depth);
    }
    if (const std::size_t open = endOfStartTag(parent); text_[open - 2] == '/') {
        replace(text_.find_last_not_of(' ', open - 3) + 1, open,
                fmt::format(">{}{}</{}>", added, outer, parent.name()));
    } else {
        const std::size_t place = next ? beginOf(next) : text_.rfind('<', endOf(parent) - 1);
        const std::size_t at = place - leadOf(place).size();
        replace(at, at, added + (at == place && !next && !sibling ? outer : ""));
    }
}

void XmlText::moveAhead(pugi::xml_node element, pugi::xml_node next) {
    const std::size_t from = beginOf(element) - leadOf(beginOf(element)).size();
    const std::size_t to = endOf(element);
    const std::size_t place = beginOf(next) - leadOf(beginOf(next)).size();
    replace(place, to, text_.substr(from, to - from) + text_.substr(place, from - place));
}

} // namespace segue
