#include "score/edit.hpp"

#include <algorithm>

namespace segue {
namespace {

/// Where a value is kept, and where it came from.
struct EditedValue {
    std::variant<double*, bool*, Milliseconds*, CurveShape*, std::optional<SourcePosition>*> value;
    const Origin& origin;
};

TransitionRule& ruleIn(Node& node, std::size_t index) {
    if (auto* track = std::get_if<Track>(&node.body)) {
        return track->rule;
    }
    auto* playlist = std::get_if<Playlist>(&node.body);
    return (playlist != nullptr ? playlist->rules : std::get<MusicSwitch>(node.body).rules)
        .at(index);
}

EditedValue valueIn(MusicFade& fade, Edit::Field field) {
    if (field == Edit::Field::fadeCurve) {
        return {&fade.shape, fade.origin};
    }
    return {field == Edit::Field::fadeTime ? &fade.length : &fade.offset, fade.origin};
}

EditedValue valueIn(TransitionRule& edited, Edit::Part part, Edit::Field field) {
    using enum Edit::Part;
    if (part == rule || part == bridge) {
        return {part == bridge ? &edited.bridge.value().playPostExit : &edited.playPostExit,
                edited.origin};
    }
    if (part == fadeOut || part == fadeIn) {
        return valueIn(part == fadeOut ? edited.fadeOut : edited.fadeIn, field);
    }
    return valueIn(part == bridgeFadeOut ? edited.bridge.value().fadeOut
                                         : edited.bridge.value().fadeIn,
                   field);
}

EditedValue valueIn(Clip& clip, Edit::Field field) {
    using enum Edit::Field;
    if (field == fadeInCurve || field == fadeOutCurve) {
        return {&(field == fadeInCurve ? clip.fadeIn : clip.fadeOut).shape, clip.origin};
    }
    return {field == trimEnd ? &clip.end
                             : &(field == fadeInTime ? clip.fadeIn : clip.fadeOut).length,
            clip.origin};
}

EditedValue valueIn(MediaSource& media, Edit::Field field) {
    if (field == Edit::Field::removeDcOffset) {
        return {&media.edits.removeDcOffset, media.origin};
    }
    if (field == Edit::Field::loopCrossfade) {
        return {&media.edits.loopCrossfade.length, media.origin};
    }
    return {field == Edit::Field::loopStart ? &media.edits.loopBegin : &media.edits.loopEnd,
            media.origin};
}

EditedValue valueIn(Node& node, const Edit::Object& object, Edit::Field field) {
    switch (object.part) {
    case Edit::Part::node:
        return {&node.settings[Property::volume].slider.value,
                node.identity.guid.empty() ? node.identity.key : node.identity.guid};
    case Edit::Part::entryCue:
        return {&std::get<Segment>(node.body).entry, node.as<Segment>()->entryOrigin};
    case Edit::Part::exitCue:
        return {&std::get<Segment>(node.body).exit, node.as<Segment>()->exitOrigin};
    case Edit::Part::clip:
        return valueIn(
            std::get<Track>(node.body).subTracks.at(object.subTrack).clips.at(object.index), field);
    default:
        return valueIn(ruleIn(node, object.index), object.part, field);
    }
}

Edit::Value load(const auto* value) {
    return *value;
}
Edit::Value load(const double* volume) {
    return Decibels{*volume};
}
Edit::Value load(const std::optional<SourcePosition>* point) {
    return *point ? std::visit([](auto at) { return Edit::Value(at); }, **point) : Edit::Value();
}

template <typename Type>
void store(Type* into, const Edit::Value& value) {
    *into = std::get<Type>(value);
}
void store(double* volume, const Edit::Value& value) {
    *volume = std::get<Decibels>(value).value;
}
void store(std::optional<SourcePosition>* point, const Edit::Value& value) {
    point->reset();
    if (const auto* frame = std::get_if<FramePos>(&value)) {
        *point = *frame;
    } else if (const auto* time = std::get_if<Milliseconds>(&value)) {
        *point = *time;
    }
}

void store(Score& score, const Edit& edit, const Edit::Value& value) {
    const EditedValue kept =
        edit.object.part == Edit::Part::media
            ? valueIn(score.media.at(edit.object.index), edit.field)
            : valueIn(score.nodes.at(edit.object.node), edit.object, edit.field);
    std::visit([&](auto* into) { store(into, value); }, kept.value);
}

} // namespace

Edit makeEdit(const Score& score, Edit::Object object, Edit::Field field, Edit::Value after) {
    const bool isMedia = object.part == Edit::Part::media;
    Node node = score.nodes.at(object.node);
    MediaSource media = isMedia ? score.media.at(object.index) : MediaSource{};
    const EditedValue kept = isMedia ? valueIn(media, field) : valueIn(node, object, field);
    return {object,
            field,
            std::visit([](const auto* value) { return load(value); }, kept.value),
            after,
            node.identity,
            kept.origin};
}

void applyEdits(Score& score, std::span<const Edit> edits) {
    for (const Edit& edit : edits) {
        store(score, edit, edit.after);
    }
}

void undoEdits(Score& score, std::span<const Edit> edits) {
    std::for_each(edits.rbegin(), edits.rend(),
                  [&](const Edit& edit) { store(score, edit, edit.before); });
}

} // namespace segue
