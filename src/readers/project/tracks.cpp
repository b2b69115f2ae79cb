#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

#include <fmt/format.h>

#include <numeric>

namespace segue::project {
namespace {

/// A track's sources join the Score when a clip first uses them.
struct TrackSource {
    pugi::xml_node element;
    std::optional<MediaIndex> media;
};

struct TrackSources {
    std::map<GuidKey, TrackSource> byGuid;
    /// Tracks migrated to Wwise 2021.1 can refer to their MIDI by a GUID that nothing has.
    std::map<std::string_view, GuidKey> guidByName;

    TrackSource* find(pugi::xml_node reference) {
        auto found = byGuid.find(keyOf(attributeOf(reference, "ID")));
        if (found == byGuid.end()) {
            const auto named = guidByName.find(attributeOf(reference, "Name"));
            found = named != guidByName.end() ? byGuid.find(named->second) : found;
        }
        return found != byGuid.end() ? &found->second : nullptr;
    }
};

struct AutomaticFades {
    bool in = false;
    bool out = false;
};

void readAutomation(const Fields& fields, Clip& clip) {
    for (const auto entry : fields.element.child("PropertyCurveList")) {
        auto curve = readCurve(entry.child("Curve"), fields.reading);
        if (std::ranges::all_of(curve.points, [](const auto& point) { return point.y == 0; })) {
            continue;
        }
        const auto name = attributeOf(entry, "PropertyName");
        if (name == "Volume") {
            clip.automation[Property::volume] = std::move(curve);
        } else if (name == "Lowpass" || name == "Highpass") {
            clip.automation[name == "Lowpass" ? Property::lowpass : Property::highpass] =
                std::move(curve);
        } else {
            fields.reading.leaveOut(fmt::format("clip automation of {}", name));
        }
    }
}

/// A clip has no gain but its volume curve, so that carries the make-up gain of its source.
void addSourceGain(const Fields& source, Clip& clip) {
    const double offset = source.number("VolumeOffset");
    if (offset == 0) {
        return;
    }
    const Curve flat{{CurvePoint{}}, CurveScaling::decibels};
    for (auto& point : clip.automation.try_emplace(Property::volume, flat).first->second.points) {
        point.y += point.y > silence.value ? offset : 0;
    }
}

MediaIndex addLostSource(pugi::xml_node reference, Reading& reading) {
    const std::string name(attributeOf(reference, "Name"));
    reading.score.media.push_back(
        {.name = name,
         .content =
             AbsentMedia{{.severity = Severity::warning,
                          .kind = DiagnosticKind::missingObject,
                          .message = fmt::format("has a clip of \"{}\", but no such source", name),
                          .file = reading.unit.file,
                          .object = reading.object->path(),
                          .cure = "import the file into the track again, or delete the clip"}}});
    return reading.score.media.size() - 1;
}

Clip readClip(const Fields& fields, TrackSources& sources) {
    const auto fade = [&](std::string_view length, std::string_view shape, CurveShape fallback) {
        return FadeShape{{std::max(0.0, fields.number(length))},
                         readFadeShape(fields, shape, fallback)};
    };
    Clip clip{.isMidi = std::string_view(fields.element.name()) == "MusicClipMidi",
              .playAt = {fields.number("PlayAt")},
              .begin = {fields.number("BeginTrimOffset")},
              .end = {fields.number("EndTrimOffset")},
              .fadeIn = fade("FadeInDuration", "FadeInShape", CurveShape::sine),
              .fadeOut = fade("FadeOutDuration", "FadeOutShape", CurveShape::reciprocalSine),
              .origin = fields.origin()};
    readAutomation(fields, clip);
    // Before 2019.2 a MIDI clip names its file itself.
    if (const auto file = fields.text("MidiFileName"); !file.empty()) {
        clip.media = addOriginal(file, "SFX", fields.reading);
        return clip;
    }
    const auto reference = fields.element.child(clip.isMidi ? "MidiSourceRef" : "AudioSourceRef");
    TrackSource* found = sources.find(reference);
    if (found == nullptr) {
        clip.media = addLostSource(reference, fields.reading);
        return clip;
    }
    const Fields source(found->element, fields.reading);
    if (!found->media) {
        found->media = readSource(source);
    }
    clip.media = *found->media;
    addSourceGain(source, clip);
    return clip;
}

/// A guess: an automatic fade spans a partial overlap with the neighbouring clip of its sub-track.
void sizeAutomaticFades(std::vector<Clip>& clips, std::span<const AutomaticFades> automatic) {
    const auto startOf = [&](std::size_t at) { return clips[at].playAt + clips[at].begin; };
    const auto endOf = [&](std::size_t at) { return clips[at].playAt + clips[at].end; };
    std::vector<std::size_t> order(clips.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, startOf);
    for (const auto at : order) {
        clips[at].fadeIn.length = automatic[at].in ? Milliseconds{} : clips[at].fadeIn.length;
        clips[at].fadeOut.length = automatic[at].out ? Milliseconds{} : clips[at].fadeOut.length;
    }
    std::size_t earlier = order.empty() ? 0 : order.front();
    for (const auto later : order) {
        if (endOf(later) <= endOf(earlier)) {
            continue;
        }
        const auto overlap = endOf(earlier) - startOf(later);
        if (overlap.count > 0 && startOf(later) > startOf(earlier)) {
            if (automatic[earlier].out) {
                clips[earlier].fadeOut.length = overlap;
            }
            if (automatic[later].in) {
                clips[later].fadeIn.length = overlap;
            }
        }
        earlier = later;
    }
}

SubTrack readSubTrack(const Fields& fields, TrackSources& sources) {
    Reading& reading = fields.reading;
    SubTrack subTrack;
    std::vector<AutomaticFades> automatic;
    for (const auto element : fields.list("Clips", "ClipList")) {
        const Fields item(element, reading);
        if (std::string_view(element.name()) == "MusicEventCue") {
            if (const ShortId event =
                    reading.idOf(item.reference("PostEventTarget"), Kind::event)) {
                subTrack.eventCues.push_back({event, {item.number("PlayAt")}});
            }
        } else {
            subTrack.clips.push_back(readClip(item, sources));
            automatic.push_back({!item.flag("FadeInMode", true), !item.flag("FadeOutMode", true)});
        }
    }
    sizeAutomaticFades(subTrack.clips, automatic);
    return subTrack;
}

} // namespace

Track readTrack(const Fields& fields) {
    Reading& reading = fields.reading;
    Track track{.type =
                    fields.choice("MusicTrackType", Track::Type::normal, Track::Type::switched)};
    if (fields.flag("IsStreamingEnabled")) {
        track.lookAhead = {std::max(0.0, fields.number("LookAheadTime", 100))};
        // Wwise misspelt it before 2022.1.
        track.isZeroLatency = fields.flag("IsZeroLatency") || fields.flag("IsZeroLantency");
    }
    const bool switched = track.type == Track::Type::switched;
    if (switched) {
        track.group = reading.groupOf(fields.reference("SwitchGroupOrStateGroup"));
        track.defaultValue =
            reading.idOf(fields.reference("DefaultSwitchOrState"), Kind::groupValue);
        track.rule = readRules(fields).front();
    }
    TrackSources sources;
    for (const auto source : fields.children) {
        const GuidKey key = keyOf(attributeOf(source, "ID"));
        sources.byGuid[key].element = source;
        sources.guidByName.emplace(attributeOf(source, "Name"), key);
    }
    for (const auto element : fields.list("Sequences", "SequenceList")) {
        const Fields sequence(element, reading);
        track.subTracks.push_back(readSubTrack(sequence, sources));
        if (switched) {
            track.subTracks.back().switchValue =
                reading.idOf(sequence.reference("TrackSequenceSwitch"), Kind::groupValue);
        }
    }
    return track;
}

} // namespace segue::project
