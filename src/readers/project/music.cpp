#include "readers/project/object_readers.hpp"

#include "base/limits.hpp"

#include <array>

namespace segue::project {
namespace {

Milliseconds gridLength(const Fields& fields, std::string_view name, int preset,
                        const Clock& clock) {
    constexpr int fourBars = 50;
    constexpr int wholeNote = 54;
    constexpr double triplet = 2.0 / 3;
    constexpr double dotted = 1.5;
    constexpr std::array shares{1.0,         1.0 / 2,     1.0 / 4,      1.0 / 8,
                                triplet / 2, triplet / 4, triplet / 8,  dotted / 2,
                                dotted / 4,  dotted / 8,  1.0 / 16,     triplet / 16,
                                dotted / 16, 1.0 / 32,    triplet / 32, dotted / 32};
    if (preset >= wholeNote && preset - wholeNote < std::ssize(shares)) {
        return clock.beat() * clock.beatValue *
               shares.at(static_cast<std::size_t>(preset - wholeNote));
    }
    if (preset < fourBars || preset >= wholeNote) {
        fields.reading.leaveOut("an unknown " + std::string(name));
        preset = fourBars;
    }
    const std::array lengths{clock.bar() * 4, clock.bar() * 2, clock.bar(), clock.beat()};
    return lengths.at(static_cast<std::size_t>(preset - fourBars));
}

std::vector<Stinger> readStingers(const Fields& owner) {
    Reading& reading = owner.reading;
    std::vector<Stinger> stingers;
    for (const auto element : owner.list("Stingers", "StingerList")) {
        const Fields fields(element, reading);
        const Stinger stinger{
            .trigger = reading.idOf(fields.reference("Trigger", element.child("TriggerRef")),
                                    Kind::trigger),
            .segment = reading.idOf(fields.reference("Segment", element.child("SegmentRef")),
                                    Kind::segment),
            .playAt = fields.choice("PlaySegmentAt", SyncPoint::immediate, SyncPoint::exitCue),
            .cueFilter = readCueFilter(fields, "CustomCueMatchName"),
            .dontPlayAgain = fields.seconds("DontPlayAgainTime"),
            .mayUseNextSegment = fields.flag("NumSegmentAdvance", true)};
        if (stinger.trigger != 0) {
            stingers.push_back(stinger);
        }
    }
    return stingers;
}

/// Nothing for an item whose segment is excluded or gone.
std::optional<PlaylistItem> readPlaylistItem(pugi::xml_node element, Reading& reading, int depth) {
    if (depth > limits::nesting) {
        throw nestsTooDeep(reading.unit.file, reading.object->path());
    }
    using Mode = PlaylistItem::Mode;
    const Fields fields(element, reading);
    PlaylistItem item{.id = shortIdOf(element),
                      .loopCount = fields.randomizedCount("LoopCount", 1),
                      .weight = std::max(0.0, fields.number("Weight", 50))};
    if (fields.flag("PlaylistItemType")) {
        item.segment =
            reading.idOf(fields.reference("Segment", element.child("SegmentRef")), Kind::segment);
        return item.segment != 0 ? std::optional(item) : std::nullopt;
    }
    item.mode = fields.choice("PlayMode", Mode::sequenceContinuous, Mode::randomStep);
    item.shuffle = !fields.flag("NormalOrShuffle", true);
    item.avoidRepeat = fields.randomizedCount("RandomAvoidRepeatingCount", 1).value;
    for (const auto child : element.child("ChildrenList")) {
        if (auto read = readPlaylistItem(child, reading, depth + 1)) {
            item.children.push_back(std::move(*read));
        }
    }
    return item;
}

/// Nothing for an entry whose path no longer fits the arguments.
std::optional<MusicSwitch::Entry> readEntry(const Fields& fields,
                                            std::span<const GroupRef> arguments) {
    Reading& reading = fields.reading;
    MusicSwitch::Entry entry{.weight = std::max(0.0, fields.number("Weight", 50))};
    for (const auto step : fields.list("EntryPath", "Path")) {
        const Object* named = reading.find(step);
        if (named == nullptr || entry.path.size() == arguments.size() ||
            groupRefOf(*named) != arguments[entry.path.size()]) {
            return std::nullopt;
        }
        // A wildcard is a reference to the group itself.
        entry.path.push_back(named->kind == Kind::groupValue ? named->id : 0);
    }
    entry.path.resize(arguments.size());
    entry.target = reading.nodeId(fields.reference(
        "AudioNode", childFor(fields.element.child("AudioNodeInfo"), reading.project.platform)));
    return entry;
}

} // namespace

Clock readClock(const Fields& fields) {
    Clock clock{.tempo = std::clamp(fields.number("Tempo", 120), 1.0, 10000.0),
                .beatsPerBar = std::clamp(fields.integer("TimeSignatureUpper", 4), 1, 255),
                .beatValue = std::clamp(fields.integer("TimeSignatureLower", 4), 1, 255)};
    // Projects that began before there were presets have 0, and their banks have one second.
    const int frequency = fields.integer("GridFrequencyPreset", 50);
    clock.gridPeriod = frequency == 0
                           ? Milliseconds{std::max(1.0, fields.number("GridFrequencyCustom", 1000))}
                           : gridLength(fields, "grid frequency", frequency, clock);
    if (const int preset = fields.integer("GridOffsetPreset"); preset != 0) {
        clock.gridOffset = preset == 1 ? Milliseconds{fields.number("GridOffsetCustom")}
                                       : gridLength(fields, "grid offset", preset, clock);
    }
    return clock;
}

Segment readSegment(const Fields& fields) {
    Segment segment{.stingers = readStingers(fields)};
    for (const auto element : fields.list("Cues", "CueList")) {
        const Fields cue(element, fields.reading);
        const Milliseconds at{cue.number("TimeMs")};
        if (const int type = cue.integer("CueType"); type == 0) {
            segment.entry = at;
            segment.entryOrigin = cue.origin();
        } else if (type == 1) {
            segment.exit = at;
            segment.exitOrigin = cue.origin();
        } else {
            const auto name = attributeOf(element, "Name");
            segment.customCues.push_back({std::string(name), hashName(name), at, cue.origin()});
        }
    }
    segment.exit = std::max(segment.exit, segment.entry);
    std::ranges::stable_sort(segment.customCues, {}, &Cue::at);
    return segment;
}

Playlist readPlaylist(const Fields& fields) {
    const auto root =
        fields.reference("PlaylistRoot", fields.element.child("Playlist").first_child());
    return {.root = readPlaylistItem(root, fields.reading, 0).value_or(PlaylistItem{}),
            .rules = readRules(fields),
            .stingers = readStingers(fields)};
}

MusicSwitch readMusicSwitch(const Fields& fields) {
    MusicSwitch container{.weighted = fields.flag("Mode"),
                          .continuePlay = fields.flag("ContinuePlay", true),
                          .rules = readRules(fields),
                          .stingers = readStingers(fields)};
    for (const auto argument : fields.list("Arguments", "ArgumentList")) {
        if (container.arguments.size() == limits::nesting) {
            throw nestsTooDeep(fields.reading.unit.file, fields.reading.object->path());
        }
        container.arguments.push_back(fields.reading.groupOf(argument));
    }
    for (const auto element : fields.list("Entries", "EntryList")) {
        if (auto entry = readEntry(Fields(element, fields.reading), container.arguments)) {
            container.entries.push_back(std::move(*entry));
        }
    }
    return container;
}

} // namespace segue::project
