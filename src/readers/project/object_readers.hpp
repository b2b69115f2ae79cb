#pragma once

#include "readers/project/fields.hpp"
#include "score/plugins.hpp"

// From the XML of one object to its place in the Score. Each group is one source file.
namespace segue::project {

// objects.cpp

/// Adds it to the Score, if it plays on this platform. Effects and modulators are instead read
/// where they are used, which spares the factory presets.
void readObject(const Object& object, Reading& reading);

// settings.cpp

/// Each property that has a slider, a randomiser, an RTPC or a state offset, by Wwise's name.
using NamedSettings = std::map<std::string, Setting, std::less<>>;
/// With the names of their properties, from wherever the schema keeps them.
std::vector<std::pair<std::string_view, Fields>> rtpcsOf(const Fields& fields);
Curve curveOf(const Fields& rtpc);
std::optional<ControlInput> midiInputOf(std::string_view guid);
/// Gives only what RTPCs and states move, without sliders.
NamedSettings readMovingProperties(const Fields& fields);
/// Whatever moves a property that the Score lacks is left out by name.
Settings readSettings(const Fields& fields);
std::map<ShortId, SyncPoint> readStateSyncs(const Fields& fields);
/// Nothing, and left out by name, for an input that the Score lacks.
std::optional<ControlInput> readControlInput(pugi::xml_node reference, Reading& reading);

// mixing.cpp

/// All that nodes have in common but their identity. `node.parent` must be set.
void readNodeMix(const Fields& fields, Node& node);
void readBusMix(const Fields& fields, Bus& bus);

// plugins.cpp

const StockPlugin& pluginOf(pugi::xml_node element);

/// Adds the effect that `reference` names or holds to the Score. 0 if there is none.
ShortId readEffect(pugi::xml_node reference, Reading& reading);
/// Likewise.
ShortId readModulator(pugi::xml_node modulator, ShortId id, Reading& reading);

// sources.cpp

/// Adds a file of the Originals folder to the Score.
MediaIndex addOriginal(std::string_view relativePath, std::string_view language, Reading& reading);
/// Adds a file or a generator to the Score, with its edits. What moves a generator's level or
/// pitch joins the settings of the sound that plays it, if `owner` gives those.
MediaIndex readSource(const Fields& source, Settings* owner = nullptr);
/// The source that a sound plays on this platform and in this language. May be null.
pugi::xml_node activeSourceOf(const Fields& sound);

// sounds.cpp

Sound readSound(const Fields& fields, Settings& settings);
RandomSequence readRandomSequence(const Fields& fields);
SoundSwitch readSoundSwitch(const Fields& fields);
Blend readBlend(const Fields& fields);

// music.cpp

Clock readClock(const Fields& fields);
Segment readSegment(const Fields& fields);
Playlist readPlaylist(const Fields& fields);
MusicSwitch readMusicSwitch(const Fields& fields);

// tracks.cpp

Track readTrack(const Fields& fields);

// rules.cpp

/// Never empty.
std::vector<TransitionRule> readRules(const Fields& fields);
/// A Cue::nameHash, or 0 for no filter.
ShortId readCueFilter(const Fields& fields, std::string_view name);

// events.cpp

Event readEvent(const Fields& event);

// game_syncs.cpp

Group readGroup(const Fields& fields);
GameParameter readGameParameter(const Fields& fields);

} // namespace segue::project
