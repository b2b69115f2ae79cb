#pragma once

#include "readers/project/unit_files.hpp"
#include "readers/project/xml_file.hpp"

#include <deque>

namespace segue::project {

enum class Kind {
    /// A work unit or a virtual folder: part of paths, but transparent to inheritance.
    folder,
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
    conversion,
};

constexpr bool isNode(Kind kind) {
    return kind >= Kind::actorMixer && kind <= Kind::musicSwitch;
}

/// The id that banks give an object which is not known by name.
ShortId shortIdOf(pugi::xml_node element);

struct WorkUnit;

/// Something in a hierarchy that other objects can refer to.
struct Object {
    pugi::xml_node element;
    Kind kind = Kind::folder;
    ShortId id = 0;
    GuidKey key = 0;
    std::string_view guid;
    std::string_view name;
    /// Neither it nor an ancestor is excluded from the platform.
    bool included = true;
    /// Another object stands for it: see ObjectIndex.
    bool duplicate = false;
    /// Null for the root of a top-level work unit.
    const Object* parent = nullptr;
    const WorkUnit* unit = nullptr;

    /// The nearest ancestor that is not a folder, or null.
    const Object* owner() const;
    std::string path() const;
};

/// Where a nested work unit belongs, whose content is in another file.
struct Stub {
    GuidKey key = 0;
    std::string name;
    const Object* parent = nullptr;
    std::string parentPath;
    int depth = 0;
};

/// A parsed .wwu and the objects in it, parents first. Objects point into it, so it cannot move.
struct WorkUnit {
    /// `stub` is null unless it is nested. Throws Error.
    WorkUnit(const UnitFile& source, const Stub* stub, std::string_view platform);
    WorkUnit(const WorkUnit&) = delete;
    WorkUnit& operator=(const WorkUnit&) = delete;

    /// Frees the XML. The objects can still be referred to, but lose their elements and texts.
    void release();
    /// Whether it is nested in a container, which looks into its XML for children.
    bool isInContainer() const;

    std::string file;
    /// What the paths of its objects start with: its folders on disk, or the path of its parent.
    std::string pathAbove;
    /// It is nested, but no stub says where.
    bool isOrphan = false;
    /// Empty once released.
    std::optional<XmlFile> xml;
    std::deque<Object> objects;
    std::vector<Stub> stubs;
};

bool isSwitchedOff(pugi::xml_node element, std::string_view platform);

/// The Error for what nests beyond limits::nesting.
Error nestsTooDeep(std::string file, std::string_view object);

} // namespace segue::project
