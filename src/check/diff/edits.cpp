#include "check/diff/edits.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "check/diff/facts.hpp"

#include <algorithm>
#include <array>

namespace segue::diff {
namespace {

struct UsedMedia {
    const MediaSource* source = nullptr;
    bool isMidi = false;
};

std::vector<UsedMedia> mediaOf(const Score& score, const Node& node) {
    std::vector<UsedMedia> used;
    if (const auto* sound = node.as<Sound>(); sound != nullptr && sound->media) {
        used.push_back({&score.media.at(*sound->media)});
    } else if (const auto* track = node.as<Track>()) {
        for (const Clip& clip : clipsOf(*track)) {
            used.push_back({&score.media.at(clip.media), clip.isMidi});
        }
    }
    return used;
}

bool isConverted(const MediaSource& source) {
    const auto* file = std::get_if<MediaFile>(&source.content);
    return file != nullptr && file->isWem;
}

bool isAbsentByDesign(const MediaSource& source) {
    const auto* absent = std::get_if<AbsentMedia>(&source.content);
    return absent != nullptr && absent->reason.severity != Severity::error;
}

bool isUnedited(const SourceEdits& edits) {
    return !edits.trimBegin && !edits.trimEnd && !edits.loopBegin && !edits.loopEnd &&
           edits.fadeIn.length.count == 0 && edits.fadeOut.length.count == 0 &&
           edits.loopCrossfade.length.count == 0 && !edits.mendWrap && !edits.codecDelay &&
           !edits.codecPadding;
}

/// Spares decoding, which is most of the work.
bool haveSameBytes(const MediaSource& older, const MediaSource& newer) {
    const auto* a = std::get_if<MediaFile>(&older.content);
    const auto* b = std::get_if<MediaFile>(&newer.content);
    if (a == nullptr || b == nullptr || !isUnedited(older.edits) || !isUnedited(newer.edits) ||
        older.edits.removeDcOffset != newer.edits.removeDcOffset) {
        return false;
    }
    if (a->path == b->path && a->offset == b->offset && a->size == b->size) {
        return true;
    }
    const auto open = [](const MediaFile& file) {
        return InputFile(findIgnoringCase(toPath(file.path)).value_or(toPath(file.path)));
    };
    const InputFile first = open(*a);
    const InputFile second = open(*b);
    const std::uint64_t size = a->size != 0 ? a->size : first.size();
    bool same = size == (b->size != 0 ? b->size : second.size());
    constexpr std::uint64_t block = 1 << 18;
    std::vector<std::byte> x;
    std::vector<std::byte> y;
    for (std::uint64_t done = 0; same && done < size; done += block) {
        x.resize(std::min(block, size - done));
        y.resize(x.size());
        same = first.read(a->offset + done, x) == second.read(b->offset + done, y) && x == y;
    }
    return same;
}

bool haveSameNotes(const MidiInfo& older, const MidiInfo& newer) {
    constexpr double tolerance = 1e-3;
    const auto sameControl = [](const MidiControlChange& a, const MidiControlChange& b) {
        return a.channel == b.channel && a.controller == b.controller && a.value == b.value &&
               std::abs(a.beats - b.beats) < tolerance;
    };
    return std::abs(older.tempo - newer.tempo) < tolerance &&
           std::ranges::equal(older.controlChanges, newer.controlChanges, sameControl) &&
           std::ranges::equal(
               older.notes, newer.notes,
               [](const MidiNote& a, const MidiNote& b) {
                   return a.key == b.key && a.velocity == b.velocity && a.channel == b.channel &&
                          std::abs(a.beginBeats - b.beginBeats) < tolerance &&
                          std::abs(a.endBeats - b.endBeats) < tolerance;
               });
}

class MediaComparer {
public:
    MediaComparer(const CheckSource& older, const CheckSource& newer)
        : older_(older), newer_(newer) {}

    /// Empty if they are alike; nothing if either cannot play.
    std::optional<std::string> changeOf(UsedMedia before, UsedMedia after) const {
        if (problemOf(older_.media, before) || problemOf(newer_.media, after)) {
            return std::nullopt;
        }
        const auto& name = isConverted(*after.source) ? before.source->name : after.source->name;
        if (before.isMidi || after.isMidi) {
            const bool same =
                before.isMidi == after.isMidi &&
                haveSameNotes(older_.media.midi(*before.source), newer_.media.midi(*after.source));
            return same ? "" : "notes of " + name;
        }
        if (haveSameBytes(*before.source, *after.source)) {
            return "";
        }
        if (!haveSameAudio(*before.source, *after.source)) {
            return "audio of " + name;
        }
        return haveSameLoop(*before.source, *after.source) ? "" : "loop points of " + name;
    }

private:
    static bool problemOf(MediaStore& media, UsedMedia used) {
        return (used.isMidi ? media.midi(*used.source).problem : media.info(*used.source).problem)
            .has_value();
    }

    bool haveSameAudio(const MediaSource& before, const MediaSource& after) const {
        const SampleRate rate =
            std::min(older_.media.info(before).rate, newer_.media.info(after).rate);
        const bool lossy = isConverted(before) != isConverted(after);
        // A conversion to mono is no edit, so only what it keeps is compared.
        const bool folds =
            lossy &&
            (isConverted(before) ? older_.media.info(before) : newer_.media.info(after)).channels ==
                1;
        const auto recording = [&](const MediaSource& source, MediaStore& media) {
            return folds ? inMono(recordingOf(source, media, rate))
                         : recordingOf(source, media, rate);
        };
        return subtract(recording(before, older_.media), recording(after, newer_.media), {}, rate,
                        lossy ? lossyTolerance : Tolerance{})
            .partings.empty();
    }

    bool haveSameLoop(const MediaSource& before, const MediaSource& after) const {
        const auto loopOf = [](const MediaInfo& info) {
            const FrameRange loop = info.loop.value_or(FrameRange{{}, {info.length.count}});
            return std::pair(toMilliseconds(loop.begin, info.rate),
                             toMilliseconds(loop.end, info.rate));
        };
        const auto wrapOf = [](const SourceEdits& edits) {
            const auto& [length, shape] = edits.loopCrossfade;
            return std::tuple(length, length.count > 0 ? shape : CurveShape::linear,
                              edits.mendWrap);
        };
        const auto a = loopOf(older_.media.info(before));
        const auto b = loopOf(newer_.media.info(after));
        // Conversion moves loop points to its codec's blocks, and bakes in the crossfade.
        const bool lossy = isConverted(before) != isConverted(after);
        const double allowed = lossy ? 15 : 0.005;
        return std::abs((a.first - b.first).count) <= allowed &&
               std::abs((a.second - b.second).count) <= allowed &&
               (lossy || wrapOf(before.edits) == wrapOf(after.edits));
    }

    const CheckSource& older_;
    const CheckSource& newer_;
};

template <typename Key, typename Object>
ObjectChange::Type changeTypeOf([[maybe_unused]] Key key, const Object& /*object*/) {
    using enum ObjectChange::Type;
    if constexpr (std::is_same_v<Object, Group>) {
        return key.kind == GroupRef::Kind::stateGroup ? stateGroup : switchGroup;
    } else if constexpr (std::is_same_v<Object, Node>) {
        return node;
    } else if constexpr (std::is_same_v<Object, Event>) {
        return event;
    } else {
        return std::is_same_v<Object, Bus> ? bus : gameParameter;
    }
}

template <typename Object>
std::string_view typeNameOf(ObjectChange::Type type, [[maybe_unused]] const Object& object) {
    if constexpr (std::is_same_v<Object, Node>) {
        return nameOf(typeOf(object));
    }
    constexpr std::array<std::string_view, 6> names{"",      "event", "bus",
                                                    "group", "group", "parameter"};
    return names.at(static_cast<std::size_t>(type));
}

struct Pairing {
    ObjectChange::Type type = ObjectChange::Type::node;
    std::string_view typeName;
    const Identity* identity = nullptr;
    std::function<FactChanges(std::vector<std::string>& uncompared)> compare;
};

class EditFinder {
public:
    EditFinder(const CheckSource& older, const CheckSource& newer)
        : older_(older), newer_(newer), media_(older, newer) {}

    template <typename Map>
    void pair(Map Score::* objects) {
        const Map& before = older_.score.*objects;
        const Map& after = newer_.score.*objects;
        for (const auto& [key, object] : before) {
            const ObjectChange::Type type = changeTypeOf(key, object);
            const auto twin = after.find(key);
            if (twin == after.end()) {
                noteUnpaired(ChangeKind::removed, type, object, newer_.score);
                continue;
            }
            pairings_.push_back(
                {type, typeNameOf(type, object),
                 &betterKnown(object.identity, twin->second.identity),
                 [this, a = &object, b = &twin->second]([[maybe_unused]] auto& uncompared) {
                     auto changes = compare(factsOf(older_.score, *a), factsOf(newer_.score, *b));
                     if constexpr (std::is_same_v<typename Map::mapped_type, Node>) {
                         compareMedia(*a, *b, changes, uncompared);
                     }
                     return changes;
                 }});
        }
        for (const auto& [key, object] : after) {
            if (!before.contains(key)) {
                noteUnpaired(ChangeKind::added, changeTypeOf(key, object), object, older_.score);
            }
        }
    }

    Edits finish(int jobs) && {
        std::vector<FactChanges> changes(pairings_.size());
        std::vector<std::vector<std::string>> uncompared(pairings_.size());
        parallelFor(pairings_.size(), jobs, [&](std::size_t at, int) {
            changes[at] = pairings_[at].compare(uncompared[at]);
        });
        std::set<std::string> names;
        for (std::size_t at = 0; at < pairings_.size(); ++at) {
            const Identity& identity = *pairings_[at].identity;
            names.insert(uncompared[at].begin(), uncompared[at].end());
            if (!uncompared[at].empty()) {
                const Node& node = newer_.score.nodes.at(identity.id);
                edits_.unheard.insert(node.as<Track>() ? node.parent : identity.id);
            }
            if (changes[at].flowsDown) {
                edits_.flowingDown.insert(identity.id);
            }
            if (!changes[at].aspects.empty()) {
                edits_.objects.push_back({ChangeKind::changed, pairings_[at].type,
                                          pairings_[at].typeName, identity,
                                          std::move(changes[at].aspects)});
            }
        }
        edits_.uncompared.assign(names.begin(), names.end());
        std::ranges::sort(edits_.objects, {}, [](const ObjectChange& change) {
            return std::tie(change.identity.label(), change.identity.id, change.type);
        });
        return std::move(edits_);
    }

private:
    template <typename Object>
    void noteUnpaired(ChangeKind kind, ObjectChange::Type type, const Object& object,
                      const Score& other) {
        if constexpr (std::is_same_v<Object, Node>) {
            if (object.parent != 0 && other.node(object.parent) == nullptr) {
                return;
            }
        }
        edits_.objects.push_back({kind, type, typeNameOf(type, object), object.identity});
    }

    void compareMedia(const Node& older, const Node& newer, FactChanges& changes,
                      std::vector<std::string>& uncompared) const {
        const auto before = mediaOf(older_.score, older);
        const auto after = mediaOf(newer_.score, newer);
        if (before.size() != after.size()) {
            changes.aspects.emplace_back("sources");
            return;
        }
        std::set<std::pair<const MediaSource*, const MediaSource*>> done;
        for (std::size_t at = 0; at < before.size(); ++at) {
            const MediaSource& a = *before[at].source;
            const MediaSource& b = *after[at].source;
            if (!done.emplace(&a, &b).second) {
                continue;
            }
            const auto change = media_.changeOf(before[at], after[at]);
            if (change && !change->empty()) {
                changes.aspects.push_back(*change);
            } else if (!change && a.name != b.name && !differInCodec_) {
                changes.aspects.push_back("source from " + a.name + " to " + b.name);
            } else if (!change && !(isAbsentByDesign(a) && isAbsentByDesign(b))) {
                uncompared.push_back(a.name);
            }
        }
    }

    const CheckSource& older_;
    const CheckSource& newer_;
    MediaComparer media_;
    bool differInCodec_ = differInCodec(older_.score, newer_.score);
    std::vector<Pairing> pairings_;
    Edits edits_;
};

} // namespace

const Identity& betterKnown(const Identity& older, const Identity& newer) {
    return newer.guid.empty() && !older.guid.empty() ? older : newer;
}

bool differInCodec(const Score& older, const Score& newer) {
    const auto fromBanks = [](const Score& score) {
        return std::ranges::none_of(score.media, [](const MediaSource& source) {
            return std::holds_alternative<MediaFile>(source.content) && !isConverted(source);
        });
    };
    return fromBanks(older) != fromBanks(newer);
}

Edits findEdits(const CheckSource& older, const CheckSource& newer, int jobs) {
    EditFinder finder(older, newer);
    finder.pair(&Score::nodes);
    finder.pair(&Score::events);
    finder.pair(&Score::busses);
    finder.pair(&Score::groups);
    finder.pair(&Score::gameParameters);
    return std::move(finder).finish(jobs);
}

} // namespace segue::diff
