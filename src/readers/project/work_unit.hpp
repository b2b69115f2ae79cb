#pragma once

#include "readers/project/project_file.hpp"
#include "readers/project/xml_file.hpp"

#include <cstdint>
#include <deque>

namespace segue::project {

enum class Kind {
    /// A work unit or a virtual folder: part of paths, but transparent to inheritance.
    folder,
    /// Stands for a nested work unit, whose content is in another file.
    stub,
    actorMixer,
    sound,
    randomSequence,
    soundSwitch,
    blend,
    track,
    segment,
    playlist,
    musicSwitch,
    playlistItem,
    bus,
    event,
    switchGroup,
    stateGroup,
    groupValue,
    gameParameter,
    trigger,
    effect,
    modulator,
};

constexpr bool isNode(Kind kind) {
    return kind >= Kind::actorMixer && kind <= Kind::musicSwitch;
}

/// A GUID, reduced to what a look-up needs. Letter case does not matter.
using GuidKey = std::uint64_t;
GuidKey keyOf(std::string_view guid);

/// The id that banks give an object which is not known by name.
ShortId shortIdOf(pugi::xml_node element);

struct WorkUnit;

/// Something in a hierarchy that other objects can refer to.
struct Object {
    pugi::xml_node element;
    Kind kind = Kind::folder;
    ShortId id = 0;
    GuidKey key = 0;
    std::string_view name;
    /// Its own Inclusion is off for the platform.
    bool switchedOff = false;
    /// Null for the root of a top-level work unit.
    const Object* parent = nullptr;
    const WorkUnit* unit = nullptr;

    bool included() const;
    /// The nearest ancestor that is not a folder, or null.
    const Object* owner() const;
    std::string path() const;
};

/// A parsed .wwu and the objects in it, parents first. Objects point into it, so it cannot move.
struct WorkUnit {
    /// Throws Error.
    WorkUnit(const std::filesystem::path& path, const std::filesystem::path& wproj,
             const ProjectFile& project);
    WorkUnit(const WorkUnit&) = delete;
    WorkUnit& operator=(const WorkUnit&) = delete;

    /// Frees the XML. The objects can still be referred to, but lose their elements and names.
    void release();

    std::string file;
    /// The folders on disk that lead to it, as in "\Events".
    std::string diskPath;
    /// Empty once released.
    std::optional<XmlFile> xml;
    std::uint64_t digest = 0;
    std::deque<Object> objects;
};

bool isSwitchedOff(pugi::xml_node element, std::string_view platform);

/// The Error for what nests beyond limits::nesting.
Error nestsTooDeep(std::string file, std::string_view object);

} // namespace segue::project
