#pragma once

#include "base/diagnostics.hpp"
#include "base/time.hpp"
#include "wwise/waapi.hpp"

#include <filesystem>
#include <span>
#include <variant>
#include <vector>

namespace segue::wwise {

struct Object {
    /// With braces.
    std::string guid;
    std::string name;
    /// In Wwise's words: "MusicPlaylistContainer", "Event".
    std::string type;
};

struct EventAction {
    /// Wwise's ActionType.
    enum class Type {
        play = 1,
        setState = 22,
        setSwitch = 23,
        trigger = 35,
        setGameParameter = 38,
        postEvent = 41,
    };

    Type type = Type::play;
    /// A GUID. For a switch or a state it is the value's, not the group's.
    std::string target;
    Milliseconds delay;
    /// These two are for a game parameter.
    double value = 0;
    Milliseconds ramp;

    bool operator==(const EventAction&) const = default;
};

inline constexpr Milliseconds longestActionDelay = fromSeconds(600);
inline constexpr Milliseconds longestActionFade = fromSeconds(60);

struct PropertyValue {
    /// A GUID.
    std::string object;
    std::string property;
    std::variant<bool, int, double> value;
    /// Empty for a value that is linked.
    std::string platform;
};

struct Platform {
    std::string name;
    std::filesystem::path bankFolder;
    /// Where generating copies streamed media.
    std::filesystem::path mediaFolder;
};

/// A running Wwise. It holds no connection between calls, so any thread may use it. Every call
/// throws Error as callWaapi does.
class Authoring {
public:
    /// Asks for its version, which decides what may be sent to it.
    explicit Authoring(Endpoint endpoint);

    /// The .wproj that is open.
    std::filesystem::path projectFile() const;
    bool hasUnsavedEdits() const;
    void save() const;

    std::vector<Object> selection() const;
    /// Selects it in the Project Explorer, and brings Wwise to the front.
    void reveal(const std::string& guid) const;

    /// Under the default work unit. Wwise numbers a name that is taken, and replaces nothing.
    Object createEvent(const std::string& name, std::span<const EventAction> actions,
                       const std::string& notes) const;
    /// `object` is a GUID or "Type:Name".
    void remove(const std::string& object) const;

    /// As one step of Wwise's Undo, which it shows as `name`. If one fails, none is kept. Returns
    /// the values that they had.
    std::vector<PropertyValue> setProperties(std::span<const PropertyValue> values,
                                             const std::string& name) const;
    /// An empty name means the platform that is chosen in Wwise.
    Platform platform(std::string_view name) const;
    /// Writes a bank that has no object in the project, with all that `events` (GUIDs) need.
    /// Wwise's warnings and errors go to `diagnostics`.
    void generateBank(const std::string& name, std::span<const std::string> events,
                      const Platform& platform, Diagnostics& diagnostics) const;

private:
    /// getProjectInfo and selection channels came with 2022.1.
    bool isSince2022() const { return year_ >= 2022; }

    Endpoint endpoint_;
    int year_ = 0;
};

} // namespace segue::wwise
