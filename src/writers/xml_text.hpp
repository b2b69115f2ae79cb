#pragma once

#include <pugixml.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace segue {

/// An XML document that is changed in its text, so that every other byte stays. Each change parses
/// it again, after which its earlier nodes must not be used.
class XmlText {
public:
    /// Throws Error unless it is well-formed UTF-8. `file` is for messages.
    XmlText(std::string text, std::string file);

    const std::string& text() const { return text_; }
    pugi::xml_node root() const { return document_.document_element(); }

    /// These two take plain numbers and words, which need no escaping.
    void setAttribute(pugi::xml_node element, std::string_view name, std::string_view value);
    void setText(pugi::xml_node element, std::string_view value);
    /// Ahead of the element `next`, or last if that is null. A tab at the start of one of `lines`
    /// stands for a level of the document's own indentation.
    void insert(pugi::xml_node parent, pugi::xml_node next, const std::vector<std::string>& lines);
    /// `next` is an earlier sibling.
    void moveAhead(pugi::xml_node element, pugi::xml_node next);

private:
    std::size_t beginOf(pugi::xml_node element) const;
    std::size_t endOfStartTag(pugi::xml_node element) const;
    std::size_t past(std::string_view close, std::size_t from) const;
    std::size_t endOfLeaf(pugi::xml_node node) const;
    std::size_t endOf(pugi::xml_node node) const;
    /// The line break and the indentation ahead of a place. Empty if it shares its line.
    std::string leadOf(std::size_t place) const;
    void replace(std::size_t from, std::size_t to, std::string_view with);
    void parse();

    std::string text_;
    std::string file_;
    pugi::xml_document document_;
};

} // namespace segue
