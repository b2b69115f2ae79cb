#include "readers/project/fields.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace segue::project {
namespace {

constexpr std::string_view nullGuid = "{00000000-0000-0000-0000-000000000000}";

pugi::xml_node targetOf(pugi::xml_node reference) {
    const auto inner = reference.first_child();
    const std::string_view wrapping = inner.name();
    return wrapping == "Custom" || wrapping == "Local" ? inner.first_child() : inner;
}

pugi::xml_node unwrapMember(pugi::xml_node member) {
    const std::string_view tag = member.name();
    if (tag == "PluginInnerObject") {
        return targetOf(member.child("ReferenceList").child("Reference"));
    }
    return tag == "Reference" ? targetOf(member) : member;
}

} // namespace

void Reading::leaveOut(std::string feature) {
    // A damaged file could otherwise make the search for repeats quadratic.
    constexpr std::size_t mostNamed = 64;
    if (unrendered.size() < mostNamed &&
        std::ranges::find(unrendered, feature) == unrendered.end()) {
        unrendered.push_back(std::move(feature));
    }
}

void Reading::warn(DiagnosticKind kind, std::string message, std::string cure) {
    warnings.push_back({.severity = Severity::warning,
                        .kind = kind,
                        .message = std::move(message),
                        .file = unit.file,
                        .object = object->path(),
                        .cure = std::move(cure)});
}

const Object* Reading::find(pugi::xml_node reference) {
    const auto guid = attributeOf(reference, "ID");
    if (guid.empty() || guid == nullGuid) {
        return nullptr;
    }
    const GuidKey key = keyOf(guid);
    const Object* found = own != nullptr ? own->find(key) : nullptr;
    found = found != nullptr ? found : index.find(key);
    if (found != nullptr) {
        return found;
    }
    missed = true;
    const auto home = attributeOf(reference, "WorkUnitID");
    if (!home.empty() && home != nullGuid && index.find(keyOf(home)) == nullptr &&
        missingUnits.insert(keyOf(home)).second) {
        warn(DiagnosticKind::missingWorkUnit,
             fmt::format("refers to \"{}\", in a work unit that is missing (its ID is {})",
                         attributeOf(reference, "Name"), home),
             "let a sync finish, or get that .wwu file from version control");
    }
    return nullptr;
}

std::vector<const Object*> Reading::nodesIn(const Object& parent) {
    std::vector<const Object*> nodes;
    std::set<const Object*> folders;
    for (const auto element : parent.element.child("ChildrenList")) {
        const Object* child = find(element);
        if (child == nullptr || child->parent != &parent || !child->included) {
            continue;
        }
        if (isNode(child->kind)) {
            nodes.push_back(child);
        } else if (child->kind == Kind::folder && folders.insert(child).second) {
            std::ranges::copy(nodesIn(*child), std::back_inserter(nodes));
        }
    }
    return nodes;
}

const Object* Reading::resolve(pugi::xml_node reference, bool (*kinds)(Kind)) {
    if (!reference) {
        return nullptr;
    }
    const Object* found = find(reference);
    if (found == nullptr || !kinds(found->kind)) {
        if (const auto name = attributeOf(reference, "Name"); !name.empty()) {
            leaveOut(fmt::format("the missing object \"{}\"", name));
        }
        return nullptr;
    }
    return found->included ? found : nullptr;
}

ShortId Reading::idOf(pugi::xml_node reference, Kind kind) {
    const Object* found = resolve(reference, [](Kind) { return true; });
    return found != nullptr && found->kind == kind ? found->id : 0;
}

ShortId Reading::nodeId(pugi::xml_node reference) {
    const Object* found = resolve(reference, isNode);
    return found != nullptr ? found->id : 0;
}

GroupRef Reading::groupOf(pugi::xml_node reference) {
    const Object* found = resolve(
        reference, [](Kind kind) { return kind == Kind::switchGroup || kind == Kind::stateGroup; });
    return found != nullptr ? groupRefOf(*found) : GroupRef{};
}

double Reading::number(std::string_view text, std::string_view name, double fallback) {
    if (const auto value = parseValue(text)) {
        return *value;
    }
    if (!trim(text).empty()) {
        warn(DiagnosticKind::badValue,
             fmt::format("its {} is \"{}\", which is not a usable number, so {} is used", name,
                         text, fallback),
             "set it again in Wwise");
    }
    return fallback;
}

double Reading::number(pugi::xml_node parent, const char* child, double fallback) {
    return number(parent.child_value(child), child, fallback);
}

GroupRef groupRefOf(const Object& object) {
    const Object* group = object.kind == Kind::groupValue ? object.owner() : &object;
    if (group == nullptr) {
        return {};
    }
    const bool states = group->kind == Kind::stateGroup;
    return {states ? GroupRef::Kind::stateGroup : GroupRef::Kind::switchGroup, group->id};
}

Identity identityOf(const Object& object, const Reading& reading) {
    Identity identity{.id = object.id,
                      .name = object.name.empty() ? std::to_string(object.id)
                                                  : std::string(object.name),
                      .path = object.path(),
                      .guid = std::string(object.guid),
                      .file = reading.unit.file};
    for (char& digit : identity.guid) {
        digit = digit >= 'a' && digit <= 'z' ? static_cast<char>(digit - 'a' + 'A') : digit;
    }
    return identity;
}

Fields::Fields(pugi::xml_node source, Reading& context)
    : element(source), reading(context), defaults_(context.project.defaults.of(source)) {
    for (auto part = element.first_child(); part; part = part.next_sibling()) {
        const char* tag = part.name();
        if (spells(tag, "PropertyList")) {
            properties_.reserve(16);
            for (auto entry = part.first_child(); entry; entry = entry.next_sibling()) {
                properties_.push_back({attributeOf(entry, "Name"), entry});
            }
        } else if (spells(tag, "ReferenceList")) {
            references_ = part;
        } else if (spells(tag, "ObjectLists")) {
            lists_ = part;
        } else if (spells(tag, "ChildrenList")) {
            children = part;
        } else if (spells(tag, "StateInfo")) {
            stateInfo = part;
        }
    }
}

std::string_view Fields::text(std::string_view name) const {
    return valueOf(property(name), reading.project.platform);
}

int Fields::choiceIndex(std::string_view name, int fallback, int last) const {
    const int chosen = integer(name, fallback);
    if (chosen != fallback && (chosen < 0 || chosen > last)) {
        reading.leaveOut(fmt::format("option {} of {}", chosen, name));
        return fallback;
    }
    return chosen;
}

Randomized<double> Fields::randomized(std::string_view name, double fallback) const {
    Randomized<double> result{number(name, fallback)};
    if (const auto list = property(name).child("ModifierList")) {
        const Fields modifier(childFor(list, reading.project.platform).child("Modifier"), reading);
        if (modifier.flag("Enabled")) {
            result.minOffset = modifier.number("Min");
            result.maxOffset = modifier.number("Max");
        }
    }
    return result;
}

Randomized<Milliseconds> Fields::randomizedSeconds(std::string_view name, double fallback) const {
    const auto [value, low, high] = randomized(name, fallback);
    return {fromSeconds(value), fromSeconds(low), fromSeconds(high)};
}

Randomized<int> Fields::randomizedCount(std::string_view name, int fallback) const {
    const auto [value, low, high] = randomized(name, fallback);
    // Wwise keeps counts in 16 bits.
    const auto count = [](double exact, double least) {
        return static_cast<int>(std::clamp(exact, least, 32767.0));
    };
    return {count(value, 0), count(low, -32767), count(high, -32767)};
}

pugi::xml_node Fields::reference(std::string_view name, pugi::xml_node older) const {
    pugi::xml_node shared;
    for (auto entry = references_.first_child(); entry; entry = entry.next_sibling()) {
        if (attributeOf(entry, "Name") != name) {
            continue;
        }
        const auto platform = attributeOf(entry, "Platform");
        if (platform == reading.project.platform) {
            return targetOf(entry);
        }
        if (platform.empty() || platform == "Linked") {
            shared = entry;
        }
    }
    return shared ? targetOf(shared) : older;
}

std::vector<pugi::xml_node> Fields::list(const char* name, const char* olderList) const {
    auto members = lists_.find_child_by_attribute("Name", name);
    if (!members && olderList != nullptr) {
        members = element.child(olderList);
    }
    std::vector<pugi::xml_node> unwrapped;
    for (auto member = members.first_child(); member; member = member.next_sibling()) {
        unwrapped.push_back(unwrapMember(member));
    }
    return unwrapped;
}

} // namespace segue::project
