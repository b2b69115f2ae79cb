#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

#include "base/limits.hpp"

namespace segue::project {
namespace {

/// Empty, and so matching nothing, where the object is excluded or gone.
std::vector<ShortId> readContext(const Fields& rule, std::string_view type,
                                 std::string_view reference) {
    if (const int chosen = rule.choiceIndex(type, 0, 2); chosen != 2) {
        return {chosen == 0 ? anyObject : nothing};
    }
    const Object* named = rule.reading.find(rule.reference(reference));
    if (named == nullptr || !named->included) {
        return {};
    }
    if (isNode(named->kind)) {
        return {named->id};
    }
    std::vector<ShortId> members;
    for (const Object* member : rule.reading.nodesIn(*named)) {
        members.push_back(member->id);
    }
    return members;
}

/// A fade's object lingers after it is disabled, and an enabled fade can lack one.
MusicFade readMusicFade(const Fields& rule, std::string_view enabled, const char* wrapper) {
    const auto older = rule.element.child("TransitionInfo").child(wrapper).child("MusicFade");
    const Fields fade(rule.reference(wrapper, older), rule.reading);
    if (!rule.flag(enabled)) {
        return {.origin = fade.origin()};
    }
    return {.length = std::max(fade.seconds("FadeTime"), {}),
            .offset = fade.seconds("FadeOffset"),
            .shape = readFadeCurve(fade, "FadeCurve"),
            .origin = fade.origin()};
}

std::optional<TransitionRule::Bridge> readBridge(const Fields& rule) {
    if (!rule.flag("UseTransitionObject")) {
        return std::nullopt;
    }
    const auto older = rule.element.child("TransitionInfo").child("TransitionObjectRef");
    const ShortId segment =
        rule.reading.idOf(rule.reference("TransitionObject", older), Kind::segment);
    if (segment == 0) {
        return std::nullopt;
    }
    return TransitionRule::Bridge{
        .segment = segment,
        .fadeIn = readMusicFade(rule, "EnableTransitionFadeIn", "TransitionFadeIn"),
        .fadeOut = readMusicFade(rule, "EnableTransitionFadeOut", "TransitionFadeOut"),
        .playPreEntry = rule.flag("PlayTransitionPreEntry", true),
        .playPostExit = rule.flag("PlayTransitionPostExit", true)};
}

/// A rule names its playlist item by GUID alone, and the item's id is stored with the item.
ShortId readJumpItem(const Fields& rule) {
    const auto older = rule.element.child("TransitionInfo").child("JumpToPlaylistItemRef");
    const Object* item = rule.reading.find(rule.reference("JumpToPlaylistItem", older));
    return item != nullptr && item->kind == Kind::playlistItem ? item->id : 0;
}

TransitionRule readRule(const Fields& fields) {
    using Rule = TransitionRule;
    Rule rule{
        .sources = readContext(fields, "SourceContextType", "SourceContextObject"),
        .destinations = readContext(fields, "DestinationContextType", "DestinationContextObject"),
        .exitAt = fields.choice("ExitSourceAt", SyncPoint::exitCue, SyncPoint::noExit),
        .exitCueFilter = readCueFilter(fields, "ExitSourceCustomCueMatchName"),
        .playPostExit = fields.flag("PlaySourcePostExit", true),
        .fadeOut = readMusicFade(fields, "EnableSourceFadeOut", "SourceFadeOut"),
        .syncTo = fields.choice("DestinationJumpPositionPreset", Rule::SyncTo::entryCue,
                                Rule::SyncTo::lastExitPosition),
        .matchSourceCue = !fields.flag("JumpToCustomCueMatchMode", true),
        .jumpTo =
            fields.choice("DestinationPlaylistJumpTo", Rule::JumpTo::start, Rule::JumpTo::next),
        .jumpItem = readJumpItem(fields),
        .playPreEntry = fields.flag("PlayDestinationPreEntry", true),
        .fadeIn = readMusicFade(fields, "EnableDestinationFadeIn", "DestinationFadeIn"),
        .bridge = readBridge(fields),
        .origin = fields.origin()};
    if (!rule.matchSourceCue) {
        rule.entryCueFilter = readCueFilter(fields, "JumpToCustomCueMatchName");
    }
    // Before 2019.1 there is no choice of jump, only an optional item.
    if (rule.jumpItem != 0 && fields.reading.unit.xml->schema() < schema2019) {
        rule.jumpTo = Rule::JumpTo::item;
    }
    if (rule.jumpTo != Rule::JumpTo::item) {
        rule.jumpItem = 0;
    } else if (rule.jumpItem == 0) {
        rule.jumpTo = Rule::JumpTo::start;
    }
    return rule;
}

void addRules(pugi::xml_node folder, Reading& reading, std::vector<TransitionRule>& rules,
              int depth) {
    if (depth > limits::nesting) {
        throw nestsTooDeep(reading.unit.file, reading.object->path());
    }
    for (const auto element : folder.child("ChildrenList")) {
        if (const Fields fields(element, reading); fields.flag("IsFolder")) {
            addRules(element, reading, rules, depth + 1);
        } else {
            rules.push_back(readRule(fields));
        }
    }
}

} // namespace

ShortId readCueFilter(const Fields& fields, std::string_view name) {
    const auto filter = fields.text(name);
    return filter.empty() ? 0 : hashName(filter);
}

std::vector<TransitionRule> readRules(const Fields& fields) {
    std::vector<TransitionRule> rules;
    addRules(
        fields.reference("TransitionRoot", fields.element.child("TransitionList").first_child()),
        fields.reading, rules, 0);
    if (rules.empty()) {
        rules.emplace_back();
    }
    return rules;
}

} // namespace segue::project
