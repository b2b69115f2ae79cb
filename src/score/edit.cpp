#include "score/edit.hpp"

#include <algorithm>

namespace segue {
namespace {

/// Where a value is kept, and where it came from.
struct EditedValue {
    std::variant<double*, bool*, Milliseconds*, CurveShape*, std::optional<SourcePosition>*,
                 std::optional<Milliseconds>*>
        value;
    const Origin& origin;
};

const Origin& originOf(const Node& node) {
    return node.identity.guid.empty() ? node.identity.key : node.identity.guid;
}

std::vector<TransitionRule>& rulesIn(Node& node) {
    auto* playlist = std::get_if<Playlist>(&node.body);
    return playlist != nullptr ? playlist->rules : std::get<MusicSwitch>(node.body).rules;
}

TransitionRule& ruleIn(Node& node, std::size_t index) {
    auto* track = std::get_if<Track>(&node.body);
    return track != nullptr ? track->rule : rulesIn(node).at(index);
}

EditedValue valueIn(MusicFade& fade, Edit::Field field) {
    if (field == Edit::Field::fadeCurve) {
        return {&fade.shape, fade.origin};
    }
    return {field == Edit::Field::fadeTime ? &fade.length : &fade.offset, fade.origin};
}

EditedValue valueIn(TransitionRule& edited, Edit::Part part, Edit::Field field) {
    using enum Edit::Part;
    const auto flagOf = [&](auto& holder) {
        return field == Edit::Field::playPreEntry ? &holder.playPreEntry : &holder.playPostExit;
    };
    if (part == rule || part == bridge) {
        return {part == bridge ? flagOf(edited.bridge.value()) : flagOf(edited), edited.origin};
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
    switch (field) {
    case fadeInCurve:
    case fadeOutCurve:
        return {&(field == fadeInCurve ? clip.fadeIn : clip.fadeOut).shape, clip.origin};
    case fadeInTime:
    case fadeOutTime:
        return {&(field == fadeInTime ? clip.fadeIn : clip.fadeOut).length, clip.origin};
    case playAt:
        return {&clip.playAt, clip.origin};
    default:
        return {field == trimEnd ? &clip.end : &clip.begin, clip.origin};
    }
}

EditedValue valueIn(MediaSource& media, Edit::Field field) {
    using enum Edit::Field;
    SourceEdits& edits = media.edits;
    switch (field) {
    case removeDcOffset:
        return {&edits.removeDcOffset, media.origin};
    case loopCrossfade:
        return {&edits.loopCrossfade.length, media.origin};
    case fadeInTime:
    case fadeOutTime:
        return {&(field == fadeInTime ? edits.fadeIn : edits.fadeOut).length, media.origin};
    case trimBegin:
    case trimEnd:
        return {field == trimBegin ? &edits.trimBegin : &edits.trimEnd, media.origin};
    default:
        return {field == loopStart ? &edits.loopBegin : &edits.loopEnd, media.origin};
    }
}

EditedValue valueIn(Node& node, const Edit::Object& object, Edit::Field field) {
    switch (object.part) {
    case Edit::Part::node:
        return {&node.settings[Property::volume].slider.value, originOf(node)};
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

Edit::Value load(const std::optional<Milliseconds>* trim) {
    return *trim ? Edit::Value(**trim) : Edit::Value();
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

void store(std::optional<Milliseconds>* trim, const Edit::Value& value) {
    const auto* time = std::get_if<Milliseconds>(&value);
    *trim = time != nullptr ? std::optional(*time) : std::nullopt;
}

/// To the node, and to all below it that do not override it.
void passClockDown(Score& score, Node& node, const Inherited<Clock>& clock) {
    node.clock = clock;
    for (const ShortId id : node.children) {
        if (Node& child = score.nodes.at(id); child.clock.owner != id) {
            passClockDown(score, child, clock);
        }
    }
}

void storeClock(Score& score, Node& node, const Edit::Value& value) {
    bool overrides = node.clock.owner == node.identity.id;
    if (const auto* tempo = std::get_if<Edit::Tempo>(&value)) {
        // The grid is set in bars and beats.
        const double stretch = node.ownClock.tempo / tempo->perMinute;
        node.ownClock.tempo = tempo->perMinute;
        node.ownClock.gridPeriod = node.ownClock.gridPeriod * stretch;
        node.ownClock.gridOffset = node.ownClock.gridOffset * stretch;
    } else {
        overrides = std::get<bool>(value);
    }
    const Inherited<Clock> clock = overrides ? Inherited<Clock>{node.ownClock, node.identity.id}
                                             : score.nodes.at(node.parent).clock;
    passClockDown(score, node, clock);
}

void moveRule(std::vector<TransitionRule>& rules, const Edit::Value& from, const Edit::Value& to) {
    const auto place = [&](const Edit::Value& value) {
        return rules.begin() +
               static_cast<std::ptrdiff_t>(std::get<Edit::RulePosition>(value).index);
    };
    TransitionRule rule = std::move(*place(from));
    rules.erase(place(from));
    rules.insert(place(to), std::move(rule));
}

void store(Score& score, const Edit& edit, const Edit::Value& from, const Edit::Value& to) {
    Node& node = score.nodes.at(edit.object.node);
    if (edit.field == Edit::Field::position) {
        moveRule(rulesIn(node), from, to);
    } else if (edit.field == Edit::Field::tempo || edit.field == Edit::Field::overrideClock) {
        storeClock(score, node, to);
    } else {
        const EditedValue kept = edit.object.part == Edit::Part::media
                                     ? valueIn(score.media.at(edit.object.index), edit.field)
                                     : valueIn(node, edit.object, edit.field);
        std::visit([&](auto* into) { store(into, to); }, kept.value);
    }
}

} // namespace

Edit makeEdit(const Score& score, Edit::Object object, Edit::Field field, Edit::Value after) {
    Node node = score.nodes.at(object.node);
    Edit edit{object, field, {}, std::move(after), node.identity, originOf(node)};
    if (object.part >= Edit::Part::rule) {
        edit.ruleOrigin = ruleIn(node, object.index).origin;
    }
    if (field == Edit::Field::position) {
        edit.origin = edit.ruleOrigin;
        edit.before = Edit::RulePosition{object.index, edit.origin};
    } else if (field == Edit::Field::tempo) {
        edit.before = Edit::Tempo{node.ownClock.tempo};
    } else if (field == Edit::Field::overrideClock) {
        edit.before = node.clock.owner == object.node;
    } else {
        const bool isMedia = object.part == Edit::Part::media;
        MediaSource media = isMedia ? score.media.at(object.index) : MediaSource{};
        const EditedValue kept = isMedia ? valueIn(media, field) : valueIn(node, object, field);
        edit.before = std::visit([](const auto* value) { return load(value); }, kept.value);
        edit.origin = kept.origin;
    }
    return edit;
}

void addEdits(std::vector<Edit>& edits, std::span<const Edit> more) {
    for (const Edit& edit : more) {
        const auto same = std::ranges::find_if(edits, [&](const Edit& earlier) {
            return earlier.object == edit.object && earlier.field == edit.field;
        });
        (same != edits.end() ? *same : edits.emplace_back(edit)).after = edit.after;
    }
    std::erase_if(edits, [](const Edit& edit) { return edit.before == edit.after; });
    std::ranges::stable_partition(
        edits, [](const Edit& edit) { return edit.field != Edit::Field::position; });
}

void applyEdits(Score& score, std::span<const Edit> edits) {
    for (const Edit& edit : edits) {
        store(score, edit, edit.before, edit.after);
    }
}

void undoEdits(Score& score, std::span<const Edit> edits) {
    std::for_each(edits.rbegin(), edits.rend(),
                  [&](const Edit& edit) { store(score, edit, edit.after, edit.before); });
}

} // namespace segue
