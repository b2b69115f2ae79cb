// The interactive music hierarchy.

#include "base/limits.hpp"
#include "readers/bank/names/utf8.hpp"
#include "readers/bank/objects/object_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue::bank {
namespace {

constexpr ShortId entryCueId = hashName("Entry Cue");
constexpr ShortId exitCueId = hashName("Exit Cue");

void readMusicNodeBase(ObjectReader& in, unsigned midiFlags, Node& node) {
    const PropertyBundle properties = readNodeBase(in, node);
    const bool tempoFromFile = properties.integer(in.key(Key::midiTempoSource), 0) != 0;
    node.midiTempoSource = {tempoFromFile ? MidiTempoSource::file : MidiTempoSource::hierarchy,
                            bitOf(midiFlags, 1) ? in.object.id : 0};
    node.midiTarget = {properties.id(in.key(Key::midiTarget)),
                       bitOf(midiFlags, 2) ? in.object.id : 0};
    in.object.needs.push_back(node.midiTarget.value);
}

Clock readClock(ObjectReader& in) {
    Clock clock;
    clock.gridPeriod = {in.f64()};
    clock.gridOffset = {in.f64()};
    clock.tempo = in.f32();
    clock.beatsPerBar = in.u8();
    clock.beatValue = in.u8();
    if (clock.tempo <= 0 || clock.beatsPerBar == 0 || clock.beatValue == 0) {
        in.fail("the tempo or the time signature is not above zero");
    }
    return clock;
}

/// What segments, playlists and music switch containers start with. Returns the stingers.
std::vector<Stinger> readMusicNode(ObjectReader& in, Node& node) {
    readMusicNodeBase(in, in.u8(), node);
    readChildren(in);
    node.ownClock = readClock(in);
    node.clock = {node.ownClock, in.flag() ? in.object.id : 0};
    std::vector<Stinger> stingers(in.count(24));
    for (Stinger& stinger : stingers) {
        stinger = {.trigger = in.object.triggers.emplace_back(in.u32()),
                   .segment = in.needed(),
                   .playAt = in.syncPoint(in.u32()),
                   .cueFilter = in.u32(),
                   .dontPlayAgain = in.milliseconds(),
                   .mayUseNextSegment = in.u32() != 0};
    }
    std::erase_if(stingers, [](const Stinger& stinger) { return stinger.trigger == 0; });
    return stingers;
}

std::string readCueName(ObjectReader& in) {
    if (in.version <= 136) {
        const std::string_view name = in.take(in.u32());
        return asUtf8(name.substr(0, name.find('\0')));
    }
    std::string name;
    while (const unsigned c = in.u8()) {
        name += static_cast<char>(c);
    }
    return asUtf8(name);
}

MusicFade readFade(ObjectReader& in) {
    MusicFade fade{.length = in.milliseconds()};
    fade.shape = in.shape(in.u32());
    fade.offset = in.milliseconds();
    return fade.enabled() ? fade : MusicFade{};
}

TransitionRule readRule(ObjectReader& in) {
    TransitionRule rule;
    rule.sources = in.ids(in.u32());
    rule.destinations = in.ids(in.u32());
    rule.fadeOut = readFade(in);
    rule.exitAt = in.syncPoint(in.u32());
    rule.exitCueFilter = in.u32();
    rule.playPostExit = in.flag();
    rule.fadeIn = readFade(in);
    rule.entryCueFilter = in.u32();
    rule.jumpItem = in.u32();
    if (in.version > 132) {
        rule.jumpTo = in.choice(in.u16(), TransitionRule::JumpTo::next, "place to jump to");
    } else if (rule.jumpItem != 0) {
        rule.jumpTo = TransitionRule::JumpTo::item;
    }
    rule.syncTo = in.choice(in.u16(), TransitionRule::SyncTo::lastExitPosition, "place to sync to");
    rule.playPreEntry = in.flag();
    rule.matchSourceCue = in.flag();
    if (in.flag()) {
        const TransitionRule::Bridge bridge{in.needed(), readFade(in), readFade(in), in.flag(),
                                            in.flag()};
        if (bridge.segment != 0) {
            rule.bridge = bridge;
        }
    }
    return rule;
}

std::vector<TransitionRule> readRules(ObjectReader& in) {
    std::vector<TransitionRule> rules(in.count(54));
    for (TransitionRule& rule : rules) {
        rule = readRule(in);
    }
    return rules;
}

PlaylistItem readPlaylistItem(ObjectReader& in, int depth) {
    constexpr std::size_t itemBytes = 30;
    if (depth > limits::nesting) {
        in.fail(fmt::format("playlist groups nest more than {} deep", limits::nesting));
    }
    PlaylistItem item;
    item.segment = in.needed();
    item.id = in.u32();
    const std::size_t children = in.count(itemBytes);
    if (const std::int32_t mode = in.i32(); mode != -1) {
        item.mode = in.choice(static_cast<std::uint32_t>(mode), PlaylistItem::Mode::randomStep,
                              "playlist mode");
    }
    item.loopCount = {in.i16(), in.i16(), in.i16()};
    item.weight = in.u32() / 1000.0;
    item.avoidRepeat = in.u16();
    in.skip(1); // Whether the children's weights differ.
    item.shuffle = in.flag();
    for (std::size_t i = 0; i < children; ++i) {
        item.children.push_back(readPlaylistItem(in, depth + 1));
    }
    return item;
}

/// Flattens a music switch container's decision tree into its paths.
class TreeReader {
public:
    TreeReader(ObjectReader& in, const ByteReader& tree, MusicSwitch& container)
        : in_(in), tree_(tree), container_(container), unvisited_(tree.remaining() / nodeBytes) {}

    void visit(std::size_t index, std::size_t depth) {
        ByteReader node = tree_;
        node.skip(index * nodeBytes);
        if (unvisited_-- == 0) {
            node.fail("the branches of a switch container's tree overlap");
        }
        const ShortId value = node.u32();
        path_.resize(depth);
        if (depth > 0) {
            path_.back() = value;
            in_.object.groupValues.emplace_back(container_.arguments[depth - 1], value);
        }
        if (depth == container_.arguments.size()) {
            const ShortId target = in_.object.needs.emplace_back(node.u32());
            container_.entries.push_back({path_, target, static_cast<double>(node.u16())});
            return;
        }
        const std::size_t first = node.u16();
        const std::size_t children = node.u16();
        for (std::size_t child = first; child < first + children; ++child) {
            visit(child, depth + 1);
        }
    }

private:
    static constexpr std::size_t nodeBytes = 12;

    ObjectReader& in_;
    ByteReader tree_;
    MusicSwitch& container_;
    std::size_t unvisited_;
    std::vector<ShortId> path_;
};

/// A clip or an event cue, before it is put on its sub-track.
struct TrackItem {
    std::uint32_t subTrack = 0;
    ShortId event = 0;
    Clip clip;
    bool hasSource = false;
};

TrackItem readTrackItem(ObjectReader& in, const std::map<ShortId, MediaIndex>& sourceById) {
    TrackItem item{.subTrack = in.u32()};
    const ShortId media = in.u32();
    in.skip(in.version > 150 ? 4 : 0); // Its id in the conversion cache.
    item.event = in.version > 132 ? in.needed() : 0;
    Clip& clip = item.clip;
    clip.playAt = {in.f64()};
    clip.begin = {in.f64()};
    const Milliseconds beyondSource{in.f64()};
    clip.sourceLength = {in.f64()};
    clip.end = *clip.sourceLength + beyondSource;
    if (const auto source = sourceById.find(media); source != sourceById.end()) {
        clip.media = source->second;
        clip.isMidi = in.object.sources[clip.media].isMidi();
        item.hasSource = true;
    }
    return item;
}

FadeShape fadeBetween(const CurvePoint& from, const CurvePoint& to) {
    return {fromSeconds(to.x - from.x), from.shape};
}

void readAutomation(ObjectReader& in, std::vector<TrackItem>& items) {
    enum class Kind { volume, lowpass, highpass, fadeIn, fadeOut };
    const std::uint32_t index = in.u32();
    if (index >= items.size()) {
        in.fail(fmt::format("there is no clip {} to automate", index));
    }
    Clip& clip = items[index].clip;
    const Kind kind = in.choice(in.u32(), Kind::fadeOut, "kind of clip automation");
    Curve curve =
        in.curve(in.u32(), kind == Kind::volume ? CurveScaling::decibels : CurveScaling::none);
    std::vector<CurvePoint>& points = curve.points;
    if (kind == Kind::fadeIn && points.size() >= 2) {
        clip.fadeIn = fadeBetween(points[0], points[1]);
    } else if (kind == Kind::fadeOut && points.size() >= 2) {
        clip.fadeOut = fadeBetween(points[points.size() - 2], points.back());
    } else if (kind < Kind::fadeIn) {
        for (CurvePoint& point : points) {
            point.x += clip.begin.seconds();
        }
        const Property property = kind == Kind::volume    ? Property::volume
                                  : kind == Kind::lowpass ? Property::lowpass
                                                          : Property::highpass;
        clip.automation[property] = std::move(curve);
    }
}

std::vector<SubTrack> readSubTracks(ObjectReader& in) {
    // Empty sub-tracks take no bytes, so the size of the object does not bound their number.
    constexpr std::uint32_t mostSubTracks = 1024;
    std::map<ShortId, MediaIndex> sourceById;
    for (const SourceRef& source : in.object.sources) {
        sourceById.emplace(source.id, &source - in.object.sources.data());
    }
    std::vector<TrackItem> items(in.count(40));
    for (TrackItem& item : items) {
        item = readTrackItem(in, sourceById);
    }
    const std::uint32_t count = items.empty() ? 0 : in.u32();
    if (count > mostSubTracks) {
        in.fail(fmt::format("a track has more than {} sub-tracks", mostSubTracks));
    }
    for (std::size_t left = in.count(12); left > 0; --left) {
        readAutomation(in, items);
    }
    std::vector<SubTrack> subTracks(count);
    for (TrackItem& item : items) {
        if (item.subTrack >= count) {
            in.fail(fmt::format("a clip is on sub-track {} of {}", item.subTrack, count));
        }
        SubTrack& subTrack = subTracks[item.subTrack];
        if (item.event != 0) {
            subTrack.eventCues.push_back({item.event, item.clip.playAt + item.clip.begin});
        } else if (item.hasSource) {
            subTrack.clips.push_back(std::move(item.clip));
        }
    }
    return subTracks;
}

void readTrackSwitch(ObjectReader& in, Track& track) {
    track.group = {in.groupKind(), in.u32()};
    track.defaultValue = in.valueOf(track.group);
    const std::size_t values = in.count(4);
    track.subTracks.resize(std::max(track.subTracks.size(), values));
    for (std::size_t i = 0; i < values; ++i) {
        track.subTracks[i].switchValue = in.valueOf(track.group);
    }
    track.rule.fadeOut = readFade(in);
    track.rule.exitAt = in.syncPoint(in.u32());
    track.rule.exitCueFilter = in.u32();
    track.rule.fadeIn = readFade(in);
}

} // namespace

Node readSegment(ObjectReader& in) {
    Node node;
    Segment segment{.stingers = readMusicNode(in, node)};
    in.skip(8); // Its length, which follows from its clips and cues.
    for (std::size_t left = in.count(13); left > 0; --left) {
        const ShortId id = in.u32();
        const Milliseconds at{in.f64()};
        const std::string name = readCueName(in);
        if (id == entryCueId) {
            segment.entry = at;
        } else if (id == exitCueId) {
            segment.exit = at;
        } else {
            segment.customCues.push_back({name, id, at});
        }
    }
    node.body = std::move(segment);
    return node;
}

Node readTrack(ObjectReader& in) {
    unsigned midiFlags = in.version <= 152 ? in.u8() : 0;
    for (std::size_t left = in.count(14); left > 0; --left) {
        readSource(in);
    }
    midiFlags = in.version > 152 ? in.u8() : midiFlags;
    Track track{.subTracks = readSubTracks(in)};
    Node node;
    readMusicNodeBase(in, midiFlags, node);
    track.type = in.choice(in.u8(), Track::Type::switched, "kind of track");
    if (track.type == Track::Type::switched) {
        readTrackSwitch(in, track);
    }
    track.lookAhead = in.milliseconds();
    track.isZeroLatency = std::ranges::count(in.object.sources, SourceRef::Storage::prefetched,
                                             &SourceRef::storage) > 0;
    node.body = std::move(track);
    return node;
}

Node readPlaylist(ObjectReader& in) {
    Node node;
    Playlist playlist{.stingers = readMusicNode(in, node)};
    playlist.rules = readRules(in);
    if (in.u32() > 0) {
        playlist.root = readPlaylistItem(in, 0);
    }
    node.body = std::move(playlist);
    return node;
}

Node readMusicSwitch(ObjectReader& in) {
    Node node;
    MusicSwitch container{.stingers = readMusicNode(in, node)};
    container.rules = readRules(in);
    container.continuePlay = in.flag();
    const std::size_t depth = in.count(5);
    if (depth > limits::nesting) {
        in.fail(fmt::format("a switch container has more than {} arguments", limits::nesting));
    }
    for (const ShortId group : in.ids(depth)) {
        container.arguments.push_back({in.groupKind(), group});
        in.object.groupValues.emplace_back(container.arguments.back(), 0);
    }
    const std::uint32_t treeBytes = in.u32();
    container.weighted = in.flag();
    if (treeBytes > 0) {
        TreeReader(in, in.part(treeBytes), container).visit(0, 0);
    }
    node.body = std::move(container);
    return node;
}

} // namespace segue::bank
