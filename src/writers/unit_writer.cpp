#include "writers/unit_writer.hpp"

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "writers/xml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace segue {
namespace {

/// The children of a TransitionInfo, in the order in which Wwise writes them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> fadeElements{
    {{"SourceFadeOut", "Source Fade-out"},
     {"DestinationFadeIn", "Destination Fade-in"},
     {"TransitionFadeIn", "Transition Fade-in"},
     {"TransitionFadeOut", "Transition Fade-out"}}};

std::string newGuid() {
    std::random_device device;
    const auto half = [&] { return device() & 0xFFFFU; };
    return fmt::format("{{{:08X}-{:04X}-4{:03X}-{:04X}-{:04X}{:08X}}}", device(), half(),
                       half() >> 4, 0x8000U | (half() >> 2), half(), device());
}

Error changedSince(std::string message, const std::string& file) {
    return Error({.kind = DiagnosticKind::changedSince,
                  .message = std::move(message),
                  .file = file,
                  .cure = "check again"});
}

pugi::xml_node objectIn(const XmlText& unit, const std::string& guid, const std::string& file) {
    const pugi::xml_node found = unit.root().find_node([&](pugi::xml_node element) {
        return equalsIgnoringCase(element.attribute("ID").value(), guid) &&
               !std::string_view(element.name()).ends_with("Ref") &&
               std::string_view(element.name()) != "ActiveSource";
    });
    if (!found) {
        throw changedSince("no longer has the object " + guid, file);
    }
    return found;
}

pugi::xml_node propertyIn(pugi::xml_node object, const std::string& name) {
    return object.child("PropertyList").find_child_by_attribute("Property", "Name", name.c_str());
}

/// The value that holds for a platform, in a property that can be unlinked. May be null.
pugi::xml_node valueFor(pugi::xml_node property, std::string_view platform) {
    const auto withPlatform = [&](std::string_view wanted) {
        return property.child("ValueList").find_child([&](pugi::xml_node value) {
            return std::string_view(value.name()) == "Value" &&
                   value.attribute("Platform").value() == wanted;
        });
    };
    const pugi::xml_node own = withPlatform(platform);
    const pugi::xml_node linked = withPlatform("");
    return own ? own : linked ? linked : withPlatform("Linked");
}

class UnitEditor {
public:
    UnitEditor(std::string text, const std::string& file, std::string_view platform)
        : unit_(std::move(text), file), file_(file), platform_(platform) {}

    const std::string& text() const { return unit_.text(); }

    void make(const UnitChange& change) {
        if (change.kind == UnitChange::Kind::moveRule) {
            moveRule(object(change.object), object(change.place));
            return;
        }
        if (change.kind == UnitChange::Kind::propertyOfNewFade && !ownerOf(change)) {
            addFade(change);
        }
        setProperty(change);
    }

private:
    pugi::xml_node object(const std::string& guid) const { return objectIn(unit_, guid, file_); }

    /// Of the property. Null for a fade that is not there yet.
    pugi::xml_node ownerOf(const UnitChange& change) const {
        const pugi::xml_node named = object(change.object);
        return change.kind == UnitChange::Kind::property
                   ? named
                   : named.child("TransitionInfo").child(change.place.c_str()).child("MusicFade");
    }

    void moveRule(pugi::xml_node rule, pugi::xml_node next) {
        if (rule.parent() != next.parent() || rule.offset_debug() <= next.offset_debug()) {
            throw changedSince("no longer has its transition rules in the same order", file_);
        }
        unit_.moveAhead(rule, next);
    }

    void addFade(const UnitChange& change) {
        if (!object(change.object).child("TransitionInfo")) {
            unit_.insert(object(change.object), {}, {"<TransitionInfo/>"});
        }
        const pugi::xml_node info = object(change.object).child("TransitionInfo");
        const pugi::xml_node wrapper = info.child(change.place.c_str());
        const auto* kind = std::ranges::find(fadeElements, change.place,
                                             [](const auto& each) { return each.first; });
        const pugi::xml_node next = info.find_child([&](pugi::xml_node child) {
            return std::any_of(kind + 1, fadeElements.end(),
                               [&](const auto& later) { return later.first == child.name(); });
        });
        const std::string fade =
            fmt::format(R"(<MusicFade Name="{}" ID="{}"/>)", kind->second, newGuid());
        if (wrapper) {
            unit_.insert(wrapper, {}, {fade});
        } else {
            unit_.insert(info, next,
                         {"<" + change.place + ">", "\t" + fade, "</" + change.place + ">"});
        }
        if (change.place.ends_with("Out")) {
            setProperty({change.kind, change.file, change.object, change.place, "FadeType", 1});
        }
    }

    static std::string textOf(const UnitChange& change) {
        if (const auto* flag = std::get_if<bool>(&change.value)) {
            return *flag ? "True" : "False";
        }
        // Wwise writes 15 digits. What lies below a billionth is only the error of a subtraction.
        const auto* number = std::get_if<double>(&change.value);
        return number != nullptr ? fmt::format("{:.15g}", std::round(*number * 1e9) / 1e9 + 0)
                                 : std::to_string(std::get<int>(change.value));
    }

    void setProperty(const UnitChange& change) {
        const std::string value = textOf(change);
        const pugi::xml_node property = propertyIn(ownerOf(change), change.property);
        const pugi::xml_node listed = valueFor(property, platform_);
        const char* old = listed ? listed.child_value() : property.attribute("Value").value();
        if (trim(old) == value || (parseNumber(old) && parseNumber(old) == parseNumber(value))) {
            return;
        }
        if (listed) {
            unit_.setText(listed, value);
        } else if (const pugi::xml_node list = property.child("ValueList")) {
            unit_.insert(list, list.child("Value"), {"<Value>" + value + "</Value>"});
        } else if (property && !property.attribute("Value") && change.property == "Volume") {
            unit_.insert(property, {},
                         {"<ValueList>", "\t<Value>" + value + "</Value>", "</ValueList>"});
        } else if (property) {
            unit_.setAttribute(property, "Value", value);
        } else {
            addProperty(change, value);
        }
    }

    void addProperty(const UnitChange& change, const std::string& value) {
        if (const pugi::xml_node owner = ownerOf(change); !owner.child("PropertyList")) {
            const pugi::xml_node first = owner.find_child([](pugi::xml_node child) {
                return child.type() == pugi::node_element &&
                       std::string_view(child.name()) != "Comment";
            });
            unit_.insert(owner, first, {"<PropertyList/>"});
        }
        const pugi::xml_node list = ownerOf(change).child("PropertyList");
        const pugi::xml_node next = list.find_child([&](pugi::xml_node other) {
            return other.attribute("Name").value() > change.property;
        });
        constexpr std::array types{"bool", "int16", "Real64"};
        const std::string start = fmt::format(R"(<Property Name="{}" Type="{}")", change.property,
                                              types.at(change.value.index()));
        // Wwise keeps a list for each property that can be unlinked.
        unit_.insert(list, next,
                     change.property == "Volume"
                         ? std::vector<std::string>{start + ">", "\t<ValueList>",
                                                    "\t\t<Value>" + value + "</Value>",
                                                    "\t</ValueList>", "</Property>"}
                         : std::vector{fmt::format(R"({} Value="{}"/>)", start, value)});
    }

    XmlText unit_;
    const std::string& file_;
    std::string_view platform_;
};

} // namespace

std::string editWorkUnit(std::string text, const std::string& file,
                         std::span<const UnitChange> changes, std::string_view platform) {
    UnitEditor editor(std::move(text), file, platform);
    for (const UnitChange& change : changes) {
        if (change.file == file) {
            editor.make(change);
        }
    }
    return editor.text();
}

bool isUnlinked(std::string text, const UnitChange& change, std::string_view platform) {
    const XmlText unit(std::move(text), change.file);
    return valueFor(propertyIn(objectIn(unit, change.object, change.file), change.property),
                    platform)
               .attribute("Platform")
               .value() == platform;
}

} // namespace segue
