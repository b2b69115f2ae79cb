#include "readers/scene/layers.hpp"

#include "base/text.hpp"
#include "readers/scene/scene_values.hpp"

#include <fmt/format.h>

namespace segue::scene {
namespace {

/// Music that is missing is named when it would have played, so it needs some length.
constexpr Milliseconds missingMusicLength{4000};

/// Each key is the piece's own, or else its layer's. Nothing where neither has a tempo.
std::optional<Clock> clockOf(const TomlValue& piece, const TomlValue& layer) {
    const auto find = [&](std::string_view key) {
        return piece.find(key) != nullptr ? piece.find(key) : layer.find(key);
    };
    if (find("tempo") == nullptr) {
        return std::nullopt;
    }
    Clock clock{.tempo = find("tempo")->number(1, 1000)};
    if (const TomlValue* beats = find("beats_per_bar")) {
        clock.beatsPerBar = static_cast<int>(beats->integer(1, 64));
    }
    return clock;
}

class MusicLayer {
public:
    MusicLayer(const TomlValue& table, Node& layer, Builder& builder, MediaCatalog& media,
               Diagnostics& diagnostics)
        : table_(table), layer_(layer), builder_(builder), media_(media), diagnostics_(diagnostics),
          group_(builder.switchGroup(
              checkedName(table.require("switch").text(), table.require("switch")))) {}

    void read() {
        const TomlValue& when = table_.require("when");
        if (when.entries().empty()) {
            throw when.error("is empty", "give the music for each value of the switch");
        }
        MusicSwitch container{.arguments = {{.id = group_.identity.id}}};
        for (const TomlValue& piece : when.entries()) {
            const ShortId value = addValue(piece);
            if (std::ranges::count(container.entries, std::vector{value},
                                   &MusicSwitch::Entry::path) > 0) {
                throw piece.error("differs from an earlier value only in letter case", "rename it");
            }
            container.entries.push_back({{value}, readPiece(piece)});
        }
        readInitialValue();

        container.rules = {changeRule()};
        for (const auto& entry : container.entries) {
            if (entry.path.front() == group_.initialValue && entry.target != nothing) {
                // The scene's start is no change, so it has no crossfade.
                container.rules.push_back({.sources = {nothing}, .destinations = {entry.target}});
            }
        }
        layer_.body = std::move(container);
    }

private:
    /// A part of a file, with its cues in the file's own time.
    struct FilePart {
        Milliseconds begin;
        Milliseconds exit;
        /// What lies past the exit rings over what follows.
        Milliseconds end;
    };

    ShortId addValue(const TomlValue& piece) {
        const std::string name = checkedName(piece.key(), piece);
        const ShortId id = hashName(name);
        if (std::ranges::count(group_.values, id, &Identity::id) == 0) {
            group_.values.push_back({.id = id, .name = name, .file = group_.identity.file});
        }
        return id;
    }

    void readInitialValue() {
        const TomlValue* initial = table_.find("initial");
        if (initial == nullptr) {
            group_.initialValue =
                group_.initialValue != 0 ? group_.initialValue : group_.values.front().id;
            return;
        }
        group_.initialValue = hashName(trim(initial->asText()));
        if (std::ranges::count(group_.values, group_.initialValue, &Identity::id) == 0) {
            throw initial->error("is not one of the values under \"when\"", "name one of those");
        }
    }

    TransitionRule changeRule() const {
        constexpr std::array points{SyncPoint::immediate, SyncPoint::beat, SyncPoint::bar,
                                    SyncPoint::exitCue};
        TransitionRule rule{.exitAt = untimed_ == nullptr ? SyncPoint::bar : SyncPoint::immediate};
        if (const TomlValue* sync = table_.find("sync")) {
            rule.exitAt = points.at(sync->choice({"now", "beat", "bar", "end"}));
        }
        if (untimed_ != nullptr &&
            (rule.exitAt == SyncPoint::beat || rule.exitAt == SyncPoint::bar)) {
            throw untimed_->error("has no tempo to count beats and bars by",
                                  "give it or its layer a tempo");
        }
        const TomlValue* keep = table_.find("keep_position");
        const bool keepsPosition = keep != nullptr && keep->boolean();
        if (keepsPosition) {
            rule.syncTo = TransitionRule::SyncTo::sameTime;
            rule.keepsBeat = untimed_ == nullptr;
        }

        const Milliseconds crossfade = timeOf(table_, "crossfade");
        const bool mayCut =
            rule.exitAt != SyncPoint::exitCue && table_.find("crossfade") == nullptr;
        const Milliseconds out = mayCut ? declick : crossfade;
        rule.fadeOut = {out, out, CurveShape::reciprocalSine, table_.fullKey() + ".crossfade"};
        rule.fadeIn = {keepsPosition ? out : crossfade, {}, CurveShape::sine, rule.fadeOut.origin};
        rule.origin = table_.fullKey();
        return rule;
    }

    /// Returns its playlist, or `nothing` for a value that is silent.
    ShortId readPiece(const TomlValue& piece) {
        // A path, or a list of them, stands for a table that has only those.
        const TomlValue& keys = piece.isTable() ? piece : noKeys_;
        keys.allowOnly({"file", "files", "intro", "loop", "loop_start", "loop_end", "bars", "tempo",
                        "beats_per_bar", "volume", "order", "avoid_repeat", "weights", "mp3_delay",
                        "mp3_padding"});
        const TomlValue* files = piece.isTable() ? filesOf(piece) : &piece;
        if (files == nullptr || files->items().empty()) {
            if (!keys.entries().empty()) {
                keys.require("file");
            }
            return nothing;
        }

        Node& node = builder_.addNode(&layer_, checkedName(piece.key(), piece));
        node.identity.key = piece.fullKey();
        const auto clock = clockOf(keys, table_);
        if (clock) {
            node.ownClock = *clock;
            node.clock = {*clock, node.identity.id};
        } else {
            refuseIdleKeys(keys, {"bars", "beats_per_bar"}, "a tempo");
            untimed_ = &piece;
        }
        if (const TomlValue* volume = keys.find("volume")) {
            node.settings[Property::volume].slider = volumeDecibels(*volume);
        }

        PlaylistItem root{.id = node.identity.id};
        if (const TomlValue* intro = keys.find("intro")) {
            const MediaSource source = mediaAt(*intro);
            const Milliseconds length = lengthOf(source);
            root.children.push_back(
                addSegment(node, node.identity.name + " intro", source, {{}, length, length}));
        }
        if (files->items().size() == 1) {
            addLoop(node, keys, files->items().front(), root);
        } else {
            addPool(node, keys, files->items(), root);
        }
        node.body = Playlist{.root = std::move(root), .rules = {TransitionRule{}}};
        return node.identity.id;
    }

    void addLoop(const Node& piece, const TomlValue& keys, const TomlValue& file,
                 PlaylistItem& root) {
        MediaSource source = mediaAt(file);
        source.edits = loopAndCodecEdits(keys);
        const int loopCount = loopCountOf(keys, 0);
        const MediaInfo& info = media_.info(source);
        FilePart part{{}, lengthOf(source), lengthOf(source)};
        const Milliseconds fileEnd = part.end;
        if (info.loop && loopCount != 1) {
            const Milliseconds end = toMilliseconds(info.loop->end, info.rate);
            part = {toMilliseconds(info.loop->begin, info.rate), end, end};
        }
        part = fitToBars(piece, keys, part);
        source.edits.mendWrap = mendOf(table_, file, keys.find("intro")) && loopCount != 1 &&
                                part.exit == fileEnd && part.end == fileEnd;

        if (part.begin.count > 0) {
            root.children.push_back(addSegment(piece, piece.identity.name + " lead-in", source,
                                               {{}, part.begin, part.begin}));
        }
        root.children.push_back(addSegment(piece, piece.identity.name, source, part));
        root.children.back().loopCount = {loopCount};
    }

    void addPool(const Node& piece, const TomlValue& keys, std::span<const TomlValue> files,
                 PlaylistItem& root) {
        refuseIdleKeys(keys, {"loop_start", "loop_end"}, "a single file");
        const Pool pool = poolOf(keys, files.size());
        PlaylistItem group{.id = piece.identity.id + 1,
                           .mode = pool.random ? PlaylistItem::Mode::randomContinuous
                                               : PlaylistItem::Mode::sequenceContinuous,
                           .loopCount = {loopCountOf(keys, 0)},
                           .shuffle = pool.shuffle,
                           .avoidRepeat = pool.avoidRepeat};
        for (std::size_t i = 0; i < files.size(); ++i) {
            MediaSource source = mediaAt(files[i]);
            source.edits = loopAndCodecEdits(keys);
            const FilePart whole{{}, lengthOf(source), lengthOf(source)};
            group.children.push_back(addSegment(piece, partName(piece, files[i]), source,
                                                fitToBars(piece, keys, whole)));
            group.children.back().weight = pool.weights[i];
        }
        root.children.push_back(std::move(group));
    }

    FilePart fitToBars(const Node& piece, const TomlValue& keys, FilePart part) {
        if (const TomlValue* bars = keys.find("bars")) {
            const Milliseconds exit =
                part.begin + piece.clock.value.bar() * bars->number(0.0625, 10'000);
            // A file cut to the bar differs from the exact time by its rounding.
            constexpr double roundingMilliseconds = 0.1;
            part.exit = std::abs((exit - part.end).count) < roundingMilliseconds ? part.end : exit;
            if (part.exit > part.end) {
                diagnostics_.add(bars->diagnostic(
                    Severity::warning,
                    fmt::format("the bars last {}, but the music ends after {}",
                                formatTime(exit - part.begin), formatTime(part.end - part.begin)),
                    "check the tempo and the number of bars"));
            }
        }
        return part;
    }

    Milliseconds lengthOf(const MediaSource& source) const {
        const MediaInfo& info = media_.info(source);
        return info.problem ? missingMusicLength : toMilliseconds(info.length, info.rate);
    }

    PlaylistItem addSegment(const Node& piece, const std::string& name, const MediaSource& source,
                            const FilePart& part) {
        Node& segment = builder_.addNode(&piece, name);
        segment.body = Segment{.exit = part.exit - part.begin,
                               .entryOrigin = piece.identity.key + ".loop_start",
                               .exitOrigin = piece.identity.key + ".loop_end"};
        const Clip clip{.media = builder_.addMedia(source),
                        .playAt = part.begin * -1,
                        .begin = part.begin,
                        .end = part.end,
                        .origin = source.origin};
        builder_.addNode(&segment, name).body = Track{.subTracks = {{.clips = {clip}}}};
        return {.id = ~segment.identity.id, .segment = segment.identity.id};
    }

    const TomlValue& table_;
    Node& layer_;
    Builder& builder_;
    MediaCatalog& media_;
    Diagnostics& diagnostics_;
    Group& group_;
    const TomlValue noKeys_ = TomlValue::parse("", {});
    /// A piece that has no tempo, if there is one.
    const TomlValue* untimed_ = nullptr;
};

} // namespace

std::vector<std::string> musicLayerKeys() {
    return {"switch", "when",      "initial",       "tempo", "beats_per_bar",
            "sync",   "crossfade", "keep_position", "mend"};
}

Playing readMusicLayer(const TomlValue& table, Node& layer, Builder& builder, MediaCatalog& media,
                       Diagnostics& diagnostics) {
    MusicLayer(table, layer, builder, media, diagnostics).read();
    return {};
}

} // namespace segue::scene
