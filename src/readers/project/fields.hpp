#pragma once

#include "readers/project/object_index.hpp"
#include "readers/project/project_file.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace segue::project {

/// One thread's state while it reads one work unit.
struct Reading {
    const ProjectFile& project;
    const ObjectIndex& index;
    const WorkUnit& unit;
    /// The unit's objects, while the index still lacks them. Else null.
    const ObjectTable* own = nullptr;
    /// What this unit adds, as in a ScorePart.
    Score score;
    std::vector<Diagnostic> warnings;
    /// The object being read, and what it uses that the Score has no place for.
    const Object* object = nullptr;
    std::vector<std::string> unrendered;
    /// Whether anything was asked for and not found.
    bool missed = false;
    /// Those that have been warned of.
    std::set<GuidKey> missingUnits;

    void leaveOut(std::string feature);
    void warn(DiagnosticKind kind, std::string message, std::string cure);

    /// What the ID attribute of `reference` names, or null. Warns if its whole work unit is
    /// missing.
    const Object* find(pugi::xml_node reference);
    /// The included nodes directly below `parent`, through any folders and nested work units.
    std::vector<const Object*> nodesIn(const Object& parent);
    /// What `reference` names, if that is of one of `kinds` and included on this platform.
    /// An object that does not exist is left out by name.
    const Object* resolve(pugi::xml_node reference, bool (*kinds)(Kind));
    /// These give 0 in place of null.
    ShortId idOf(pugi::xml_node reference, Kind kind);
    ShortId nodeId(pugi::xml_node reference);
    GroupRef groupOf(pugi::xml_node reference);

    /// `fallback` for no text, and with a warning for text that is no number. True and False are
    /// 1 and 0. `name` is for the warning.
    double number(std::string_view text, std::string_view name, double fallback);
    /// From the text of a child element.
    double number(pugi::xml_node parent, const char* child, double fallback = 0);
};

/// The group that a switch or a state belongs to; for a group, itself.
GroupRef groupRefOf(const Object& object);

Identity identityOf(const Object& object, const Reading& reading);

/// An element's properties, references and lists, for one platform and from any schema.
class Fields {
public:
    struct Named {
        std::string_view name;
        pugi::xml_node element;
    };

    /// A null element has only defaults.
    Fields(pugi::xml_node source, Reading& context);

    const pugi::xml_node element;
    Reading& reading;
    /// Its ChildrenList and its StateInfo. Either may be null.
    pugi::xml_node children;
    pugi::xml_node stateInfo;

    std::span<const Named> properties() const { return properties_; }
    /// Null if absent.
    pugi::xml_node property(std::string_view name) const {
        const auto found = std::ranges::find(properties_, name, &Named::name);
        return found == properties_.end() ? pugi::xml_node() : found->element;
    }

    std::string_view text(std::string_view name) const;
    /// Here and below, `fallback` is the documented default, for a project that states none.
    double number(std::string_view name, double fallback = 0) const {
        fallback = defaults_ != nullptr ? defaults_->valueOf(name, fallback) : fallback;
        return property(name) ? reading.number(text(name), name, fallback) : fallback;
    }
    Origin origin() const { return Origin(attributeOf(element, "ID")); }
    bool flag(std::string_view name, bool fallback = false) const {
        return number(name, fallback ? 1 : 0) != 0;
    }
    int integer(std::string_view name, int fallback = 0) const {
        return static_cast<int>(number(name, fallback));
    }
    Milliseconds seconds(std::string_view name, double fallback = 0) const {
        return fromSeconds(number(name, fallback));
    }
    /// For an enum whose values are in the order of Wwise's numbers, up to `last`.
    template <typename Enum>
    Enum choice(std::string_view name, Enum fallback, Enum last) const {
        return static_cast<Enum>(
            choiceIndex(name, static_cast<int>(fallback), static_cast<int>(last)));
    }
    int choiceIndex(std::string_view name, int fallback, int last) const;

    Randomized<double> randomized(std::string_view name, double fallback = 0) const;
    Randomized<Milliseconds> randomizedSeconds(std::string_view name, double fallback = 0) const;
    Randomized<int> randomizedCount(std::string_view name, int fallback) const;

    /// The ObjectRef or the inline object of a Reference, else `older`, where earlier schemas
    /// kept it. May be null.
    pugi::xml_node reference(std::string_view name, pugi::xml_node older = {}) const;
    /// The members of an ObjectList out of their wrappings, else the children of the element
    /// `olderList`, where earlier schemas kept them.
    std::vector<pugi::xml_node> list(const char* name, const char* olderList = nullptr) const;

private:
    const ClassDefaults* defaults_;
    std::vector<Named> properties_;
    pugi::xml_node references_;
    pugi::xml_node lists_;
};

} // namespace segue::project
