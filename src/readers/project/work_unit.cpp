#include "readers/project/work_unit.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace segue::project {
namespace {

std::optional<Kind> kindOf(std::string_view tag) {
    // The most frequent come first.
    static constexpr std::array<std::pair<std::string_view, Kind>, 26> kinds{{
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
    }};
    for (const auto& [name, kind] : kinds) {
        if (name == tag) {
            return kind;
        }
    }
    return std::nullopt;
}

/// Wwise's usual derivation: FNV-1 over the GUID's bytes as Windows lays them out, in 30 bits.
ShortId idFromGuid(std::string_view guid) {
    constexpr std::array<std::size_t, 16> digitsAt{7,  5,  3,  1,  12, 10, 17, 15,
                                                   20, 22, 25, 27, 29, 31, 33, 35};
    if (guid.size() != 38) {
        return hashName(guid);
    }
    ShortId hash = 2166136261U;
    for (const auto at : digitsAt) {
        unsigned byte = 0;
        std::from_chars(&guid[at], &guid[at + 2], byte, 16);
        hash = (hash * 16777619U) ^ byte;
    }
    return (hash >> 30) ^ (hash & 0x3FFFFFFFU);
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
        Object& object = unit.objects.emplace_back(Object{.element = element,
                                                          .kind = *kind,
                                                          .key = keyOf(attributeOf(element, "ID")),
                                                          .name = attributeOf(element, "Name"),
                                                          .parent = parent,
                                                          .unit = &unit});
        if (depth > limits::nesting) {
            throw nestsTooDeep(unit.file, object.name);
        }
        const bool hasOwnId =
            isNode(*kind) || (*kind == Kind::modulator && element.attribute("ShortID"));
        object.id = hasOwnId ? shortIdOf(element) : hashName(object.name);
        object.switchedOff = isSwitchedOff(element, platform);
        if (*kind == Kind::folder && attributeOf(element, "PersistMode") == "Reference") {
            object.kind = Kind::stub;
        }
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

GuidKey keyOf(std::string_view guid) {
    GuidKey key = guid.size();
    for (std::size_t at = 0; at < guid.size(); at += sizeof(GuidKey)) {
        GuidKey letters = 0;
        std::memcpy(&letters, &guid[at], std::min(sizeof(GuidKey), guid.size() - at));
        key = (key ^ (letters | 0x2020202020202020U)) * 0x9E3779B97F4A7C15U;
        key ^= key >> 29;
    }
    return key;
}

ShortId shortIdOf(pugi::xml_node element) {
    const auto text = trim(attributeOf(element, "ShortID"));
    ShortId id = 0;
    std::from_chars(text.data(), text.data() + text.size(), id);
    return id != 0 ? id : idFromGuid(attributeOf(element, "ID"));
}

bool Object::included() const {
    for (const Object* at = this; at != nullptr; at = at->parent) {
        if (at->switchedOff) {
            return false;
        }
    }
    return true;
}

const Object* Object::owner() const {
    const Object* above = parent;
    while (above != nullptr && above->kind == Kind::folder) {
        above = above->parent;
    }
    return above;
}

std::string Object::path() const {
    const Object* root = this;
    std::size_t length = name.size() + 1;
    while (root->parent != nullptr) {
        root = root->parent;
        length += root->name.size() + 1;
    }
    std::string text(root->unit->diskPath.size() + length, '\\');
    std::ranges::copy(root->unit->diskPath, text.begin());
    auto end = text.end();
    for (const Object* at = this; at != nullptr; at = at->parent) {
        end = std::copy_backward(at->name.begin(), at->name.end(), end) - 1;
    }
    return text;
}

WorkUnit::WorkUnit(const std::filesystem::path& path, const std::filesystem::path& wproj,
                   const ProjectFile& project)
    : file(toUtf8(path)), xml(std::in_place, path), digest(xml->digest()) {
    for (const auto& folder : foldersOf(path, wproj)) {
        diskPath += '\\' + toUtf8(folder);
    }
    addObjects(*this, xml->root().first_child(), nullptr, project.platform, 0);
}

void WorkUnit::release() {
    for (Object& object : objects) {
        object.element = {};
        object.name = {};
    }
    xml.reset();
}

bool isSwitchedOff(pugi::xml_node element, std::string_view platform) {
    for (const auto excluded : element.child("ExcludedPlatformList")) {
        if (textOf(excluded) == platform) {
            return true;
        }
    }
    const auto inclusion =
        element.child("PropertyList").find_child_by_attribute("Name", "Inclusion");
    return inclusion && equalsIgnoringCase(trim(valueOf(inclusion, platform)), "false");
}

Error nestsTooDeep(std::string file, std::string_view object) {
    return Error(
        {.kind = "limit",
         .message = fmt::format("contains itself, or nests more than {} deep", limits::nesting),
         .file = std::move(file),
         .object = std::string(object),
         .cure = "restore the file from version control"});
}

} // namespace segue::project
