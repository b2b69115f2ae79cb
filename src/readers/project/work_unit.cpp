#include "readers/project/work_unit.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace segue::project {
namespace {

std::optional<Kind> kindOf(const char* tag) {
    // The most frequent come first.
    static constexpr std::array<std::pair<std::string_view, Kind>, 27> kinds{{
        {"Sound", Kind::sound},
        {"Event", Kind::event},
        {"RandomSequenceContainer", Kind::randomSequence},
        {"MusicTrack", Kind::track},
        {"MusicSegment", Kind::segment},
        {"SwitchContainer", Kind::soundSwitch},
        {"BlendContainer", Kind::blend},
        {"ActorMixer", Kind::actorMixer},
        {"PropertyContainer", Kind::actorMixer},
        {"MusicPlaylistContainer", Kind::playlist},
        {"MusicSwitchContainer", Kind::musicSwitch},
        {"Folder", Kind::folder},
        {"WorkUnit", Kind::folder},
        {"Bus", Kind::bus},
        {"AuxBus", Kind::bus},
        {"MotionBus", Kind::bus},
        {"SwitchGroup", Kind::switchGroup},
        {"StateGroup", Kind::stateGroup},
        {"Switch", Kind::groupValue},
        {"State", Kind::groupValue},
        {"GameParameter", Kind::gameParameter},
        {"Trigger", Kind::trigger},
        {"Effect", Kind::effect},
        {"ModulatorLfo", Kind::modulator},
        {"ModulatorEnvelope", Kind::modulator},
        {"ModulatorTime", Kind::modulator},
        {"Conversion", Kind::conversion},
    }};
    for (const auto& [name, kind] : kinds) {
        if (spells(tag, name)) {
            return kind;
        }
    }
    return std::nullopt;
}

/// Rules refer to playlist items, whichever of its two places the schema keeps them in.
void addPlaylistItems(WorkUnit& unit, const Object& playlist) {
    const auto newer = playlist.element.child("ReferenceList")
                           .find_child_by_attribute("Name", "PlaylistRoot")
                           .child("Custom");
    std::vector<pugi::xml_node> lists{newer ? newer : playlist.element.child("Playlist")};
    while (!lists.empty()) {
        const auto list = lists.back();
        lists.pop_back();
        for (const auto item : list) {
            unit.objects.push_back({.element = item,
                                    .kind = Kind::playlistItem,
                                    .id = shortIdOf(item),
                                    .key = keyOf(attributeOf(item, "ID")),
                                    .included = playlist.included,
                                    .parent = &playlist,
                                    .unit = &unit});
            lists.push_back(item.child("ChildrenList"));
        }
    }
}

void addObjects(WorkUnit& unit, pugi::xml_node list, const Object* parent,
                std::string_view platform, int depth) {
    for (const auto element : list) {
        const auto kind = kindOf(element.name());
        if (!kind) {
            continue;
        }
        const auto guid = attributeOf(element, "ID");
        const auto name = attributeOf(element, "Name");
        if (depth > limits::nesting) {
            throw nestsTooDeep(unit.file, name);
        }
        if (*kind == Kind::folder && attributeOf(element, "PersistMode") == "Reference") {
            if (parent != nullptr && parent->unit == &unit) {
                unit.stubs.push_back(
                    {keyOf(guid), std::string(name), parent, parent->path(), depth});
            }
            continue;
        }
        const bool hasOwnId =
            isNode(*kind) || (*kind == Kind::modulator && element.attribute("ShortID"));
        const Object& object =
            unit.objects.emplace_back(Object{.element = element,
                                             .kind = *kind,
                                             .id = hasOwnId ? shortIdOf(element) : hashName(name),
                                             .key = keyOf(guid),
                                             .guid = guid,
                                             .name = name,
                                             .included = (parent == nullptr || parent->included) &&
                                                         !isSwitchedOff(element, platform),
                                             .parent = parent,
                                             .unit = &unit});
        if (*kind == Kind::playlist) {
            addPlaylistItems(unit, object);
        }
        // The children of these are sources and actions, which only their parent refers to.
        if (*kind != Kind::sound && *kind != Kind::track && *kind != Kind::event) {
            addObjects(unit, element.child("ChildrenList"), &object, platform, depth + 1);
        }
    }
}

} // namespace

ShortId shortIdOf(pugi::xml_node element) {
    const auto text = trim(attributeOf(element, "ShortID"));
    ShortId id = 0;
    std::from_chars(text.data(), text.data() + text.size(), id);
    return id != 0 ? id : idFromGuid(attributeOf(element, "ID"));
}

const Object* Object::owner() const {
    const Object* above = parent;
    while (above != nullptr && above->kind == Kind::folder) {
        above = above->parent;
    }
    return above;
}

std::string Object::path() const {
    std::size_t length = unit->pathAbove.size();
    for (const Object* at = this; at != nullptr && at->unit == unit; at = at->parent) {
        length += at->name.size() + 1;
    }
    std::string text(length, '\\');
    std::ranges::copy(unit->pathAbove, text.begin());
    auto end = text.end();
    for (const Object* at = this; at != nullptr && at->unit == unit; at = at->parent) {
        end = std::copy_backward(at->name.begin(), at->name.end(), end) - 1;
    }
    return text;
}

WorkUnit::WorkUnit(const UnitFile& source, const Stub* stub, std::string_view platform)
    : file(toUtf8(source.path)), pathAbove(stub != nullptr ? stub->parentPath : source.folders),
      isOrphan(source.nested && stub == nullptr), xml(std::in_place, source.path) {
    addObjects(*this, xml->root().first_child(), stub != nullptr ? stub->parent : nullptr, platform,
               stub != nullptr ? stub->depth : 0);
}

void WorkUnit::release() {
    for (Object& object : objects) {
        object.element = {};
        object.guid = object.name = {};
    }
    xml.reset();
}

bool WorkUnit::isInContainer() const {
    const Object* owner = objects.empty() ? nullptr : objects.front().owner();
    return owner != nullptr && owner->kind != Kind::actorMixer;
}

bool isSwitchedOff(pugi::xml_node element, std::string_view platform) {
    for (auto part = element.first_child(); part; part = part.next_sibling()) {
        if (const char* tag = part.name(); spells(tag, "PropertyList")) {
            const auto inclusion = part.find_child_by_attribute("Name", "Inclusion");
            if (inclusion && parseValue(valueOf(inclusion, platform)) == 0) {
                return true;
            }
        } else if (spells(tag, "ExcludedPlatformList") &&
                   part.find_child([&](auto named) { return textOf(named) == platform; })) {
            return true;
        }
    }
    return false;
}

Error nestsTooDeep(std::string file, std::string_view object) {
    return Error(
        {.kind = DiagnosticKind::limit,
         .message = fmt::format("contains itself, or nests more than {} deep", limits::nesting),
         .file = std::move(file),
         .object = std::string(object),
         .cure = "restore the file from version control"});
}

} // namespace segue::project
