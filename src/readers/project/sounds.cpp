#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

#include <array>
#include <cmath>

namespace segue::project {
namespace {

/// 1 where looping is off, and 0 where it is endless.
Randomized<int> readLoopCount(const Fields& fields, std::string_view enabled,
                              std::string_view endless, std::string_view count) {
    if (!fields.flag(enabled)) {
        return {1};
    }
    return fields.flag(endless, true) ? Randomized<int>{0} : fields.randomizedCount(count, 2);
}

std::vector<RandomSequence::Item> readPool(Reading& reading) {
    std::vector<RandomSequence::Item> pool;
    for (const Object* child : reading.nodesIn(*reading.object)) {
        const auto weight =
            child->element.child("PropertyList").find_child_by_attribute("Name", "Weight");
        pool.push_back(
            {child->id, std::max(0.0, reading.number(valueOf(weight, reading.project.platform),
                                                     "Weight", 50))});
    }
    return pool;
}

struct CrossfadeSpan {
    pugi::xml_node info;
    ShortId child = 0;
    double left = 0;
    double right = 0;
};

/// The values that a game parameter can take; any other input has no bounds here.
std::pair<double, double> rangeOf(pugi::xml_node input, Reading& reading) {
    const Object* parameter = reading.find(input);
    if (parameter == nullptr || parameter->kind != Kind::gameParameter) {
        return {-HUGE_VAL, HUGE_VAL};
    }
    const Fields fields(parameter->element, reading);
    return {fields.number("Min"), fields.number("Max", 100)};
}

/// An automatic fade spans the overlap with the neighbour on that side.
void addCrossfade(std::span<const CrossfadeSpan> spans, std::size_t at,
                  std::pair<double, double> range, Reading& reading, Curve& gain) {
    const CrossfadeSpan& span = spans[at];
    const auto fadeEdge = [&](const char* mode, const char* manual, double automatic, double none) {
        const auto chosen = textOf(span.info.child(mode));
        if (chosen == "Manual") {
            return reading.number(span.info, manual, none);
        }
        return chosen == "Automatic" ? automatic : none;
    };
    const auto shapeOf = [&](const char* name) {
        return span.info.child(name) ? shapeNamed(textOf(span.info.child(name))) : CurveShape::s;
    };
    const double previousEnd = at > 0 ? spans[at - 1].right : span.left;
    const double nextStart = at + 1 < spans.size() ? spans[at + 1].left : span.right;
    const double full = std::clamp(
        fadeEdge("LeftFadingMode", "LeftFadingPos", previousEnd, span.left), span.left, span.right);
    const double falling = std::clamp(
        fadeEdge("RightFadingMode", "RightFadingPos", nextStart, span.right), full, span.right);
    if (full > span.left || span.left > range.first) {
        gain.points.push_back({full > span.left ? span.left : std::nextafter(span.left, -HUGE_VAL),
                               0, shapeOf("LeftFadingSegmentShape")});
    }
    gain.points.push_back({full, 1});
    gain.points.push_back({falling, 1, shapeOf("RightFadingSegmentShape")});
    if (falling < span.right || span.right < range.second) {
        gain.points.push_back(
            {falling < span.right ? span.right : std::nextafter(span.right, HUGE_VAL), 0});
    }
}

Blend::BlendTrack readBlendTrack(const Fields& fields) {
    Reading& reading = fields.reading;
    Blend::BlendTrack track{.settings = readSettings(fields)};
    const auto reference = fields.reference("LayerCrossFadeControlInput");
    const auto input =
        fields.flag("EnableCrossFading") ? readControlInput(reference, reading) : std::nullopt;
    track.crossfadeInput = input.value_or(ControlInput{});
    std::vector<CrossfadeSpan> spans;
    for (const auto entry : fields.element.child("BlendTrackAssocList")) {
        const auto info = entry.child("CrossfadingInfo");
        const double left = reading.number(info, "LeftEdgePos");
        spans.push_back({info, reading.nodeId(entry.child("ItemRef")), left,
                         std::max(left, reading.number(info, "RightEdgePos"))});
    }
    std::ranges::stable_sort(spans, {}, &CrossfadeSpan::left);
    const auto range = rangeOf(reference, reading);
    for (std::size_t at = 0; at < spans.size(); ++at) {
        // A child may be on a track more than once, as the night is on a clock.
        Curve& gain = track.gainByChild[spans[at].child];
        if (input && spans[at].info) {
            addCrossfade(spans, at, range, reading, gain);
        }
    }
    track.gainByChild.erase(nothing);
    for (auto& [child, gain] : track.gainByChild) {
        std::ranges::stable_sort(gain.points, {}, &CurvePoint::x);
    }
    return track;
}

} // namespace

Sound readSound(const Fields& fields, Settings& settings) {
    Sound sound{.loopCount =
                    readLoopCount(fields, "IsLoopingEnabled", "IsLoopingInfinite", "LoopCount")};
    if (const auto active = activeSourceOf(fields)) {
        const Fields source(active, fields.reading);
        sound.media = readSource(source, &settings);
        if (const double offset = source.number("VolumeOffset"); offset != 0) {
            settings[Property::makeUpGain].slider.value += offset;
        }
    }
    return sound;
}

RandomSequence readRandomSequence(const Fields& fields) {
    RandomSequence container{
        .random = fields.flag("RandomOrSequence", true),
        .shuffle = !fields.flag("NormalOrShuffle", true),
        .avoidRepeat = fields.flag("RandomAvoidRepeating", true)
                           ? fields.randomizedCount("RandomAvoidRepeatingCount", 1).value
                           : 0,
        .reverseAtEnd = !fields.flag("RestartBeginningOrBackward", true),
        .continuous = !fields.flag("PlayMechanismStepOrContinuous", true),
        .resetEachPlay = fields.flag("PlayMechanismResetPlaylistEachPlay", true)};
    if (container.continuous) {
        container.loopCount =
            readLoopCount(fields, "PlayMechanismLoop", "PlayMechanismInfiniteOrNumberOfLoops",
                          "PlayMechanismLoopCount");
    }
    if (container.continuous && fields.flag("PlayMechanismSpecialTransitions")) {
        using enum RandomSequence::Transition;
        constexpr std::array types{crossfadeAmplitude, delay, sampleAccurate, triggerRate,
                                   crossfadePower};
        container.transition = types.at(static_cast<std::size_t>(
            fields.choiceIndex("PlayMechanismSpecialTransitionsType", 0, 4)));
        container.transitionTime =
            fields.randomizedSeconds("PlayMechanismSpecialTransitionsValue", 1);
    }
    if (container.random) {
        container.playlist = readPool(fields.reading);
        return container;
    }
    for (const auto item : fields.list("Playlist", "Playlist")) {
        if (const ShortId node = fields.reading.nodeId(item)) {
            container.playlist.push_back({node});
        }
    }
    return container;
}

SoundSwitch readSoundSwitch(const Fields& fields) {
    Reading& reading = fields.reading;
    const auto info = fields.element.child("GroupingInfo");
    SoundSwitch container{
        .group =
            reading.groupOf(fields.reference("SwitchGroupOrStateGroup", info.child("GroupRef"))),
        .defaultValue =
            reading.idOf(fields.reference("DefaultSwitchOrState", info.child("DefaultSwitchRef")),
                         Kind::groupValue),
        .continuous = fields.flag("SwitchBehavior")};
    for (const auto grouping : info.child("GroupingList")) {
        // Wwise keeps the assignments of values that were deleted since.
        const Object* value = reading.find(grouping.child("SwitchRef"));
        if (value == nullptr) {
            continue;
        }
        auto& children = container.childrenByValue[value->id];
        for (const auto item : grouping.child("ItemList")) {
            if (const ShortId child = reading.nodeId(item)) {
                children.push_back(child);
            }
        }
    }
    for (const auto entry : info.child("GroupingBehaviorList")) {
        if (const Object* child = reading.find(entry.child("ItemRef"))) {
            const Fields behavior(entry, reading);
            container.behaviorByChild[child->id] = {.fadeIn = behavior.seconds("FadeInTime"),
                                                    .fadeOut = behavior.seconds("FadeOutTime"),
                                                    .continueAcross = behavior.flag("ContinuePlay"),
                                                    .firstOnly =
                                                        behavior.flag("FirstOccurenceOnly")};
        }
    }
    return container;
}

Blend readBlend(const Fields& fields) {
    Blend blend;
    for (const auto track : fields.list("BlendTracks", "BlendTrackList")) {
        blend.tracks.push_back(readBlendTrack(Fields(track, fields.reading)));
    }
    return blend;
}

} // namespace segue::project
