#include "readers/project/curves.hpp"
#include "readers/project/object_readers.hpp"

#include <fmt/format.h>

#include <array>

namespace segue::project {
namespace {

using Type = Action::Type;

struct ActionForm {
    /// Its ActionType.
    int number = 0;
    /// Its Type attribute in 2016, where the "All" forms differ by scope instead.
    std::string_view olderName;
    Type type = Type::play;
    /// The number of its "All" form, or 0.
    int allNumber = 0;
    Property property = Property::volume;
    /// The property that holds its value.
    std::string_view valueName;
};

constexpr auto actionForms = std::to_array<ActionForm>({
    {1, "Play", Type::play},
    {2, "Stop", Type::stop, 3},
    {4, "Mute", Type::mute},
    {5, "UnMute", Type::unmute, 6},
    {7, "Pause", Type::pause, 8},
    {9, "Resume", Type::resume, 10},
    {11, "SetBusVolume", Type::setProperty, 0, Property::busVolume, "Volume"},
    {12, "SetVolume", Type::setProperty, 0, Property::volume, "Volume"},
    {13, "SetPitch", Type::setProperty, 0, Property::pitch, "Pitch"},
    {14, "ResetBusVolume", Type::resetProperty, 15, Property::busVolume},
    {16, "ResetVolume", Type::resetProperty, 17, Property::volume},
    {18, "ResetPitch", Type::resetProperty, 19, Property::pitch},
    {20, "EnableState", Type::enableState},
    {21, "DisableState", Type::disableState},
    {22, "SetState", Type::setGroup},
    {23, "SetSwitch", Type::setGroup},
    {24, "EnableBypass", Type::setProperty, 0, Property::bypassAllEffects},
    {25, "DisableBypass", Type::setProperty, 0, Property::bypassAllEffects},
    {26, "SetLPF", Type::setProperty, 0, Property::lowpass, "Lowpass"},
    {27, "ResetLPF", Type::resetProperty, 28, Property::lowpass},
    {29, "SetHPF", Type::setProperty, 0, Property::highpass, "Highpass"},
    {30, "ResetHPF", Type::resetProperty, 31, Property::highpass},
    {32, "ResetBypassEffect", Type::resetProperty, 33, Property::bypassAllEffects},
    {34, "Break", Type::breakLoop},
    {35, "Trigger", Type::trigger},
    {36, "Seek", Type::seek, 37},
    {38, "SetGameParameter", Type::setGameParameter, 0, {}, "GameParameterValue"},
    {39, "ResetGameParameter", Type::resetGameParameter},
    {40, "ReleaseEnvelope", Type::releaseEnvelope},
    {41, "PlayEvent", Type::postEvent},
    {42, "ResetPlaylist", Type::resetPlaylist},
    {50, "", Type::setProperty, 0, Property::bypassEffect0},
    {51, "", Type::resetProperty, 52, Property::bypassEffect0},
    {53, "", Type::setProperty, 0, Property::bypassAllEffects},
    {54, "", Type::resetProperty, 55, Property::bypassAllEffects},
    {56, "", Type::resetProperty, 57, Property::bypassAllEffects},
});

int actionNumberOf(const Fields& fields) {
    const auto older = attributeOf(fields.element, "Type");
    if (older.empty()) {
        // Projects that began before 2019 have 0 for Play.
        const int number = fields.integer("ActionType", 1);
        return number == 0 ? 1 : number;
    }
    for (const auto& form : actionForms) {
        if (form.olderName == older) {
            const bool all = attributeOf(fields.element, "Scope").starts_with("All");
            return all && form.allNumber != 0 ? form.allNumber : form.number;
        }
    }
    return -1;
}

pugi::xml_node targetReferenceOf(const Fields& fields) {
    const auto value = fields.element.find_node(
        [](pugi::xml_node part) { return std::string_view(part.name()) == "GroupItem"; });
    return value ? value : fields.element.child("ElementList").child("Element").child("ObjectRef");
}

/// False if it has no target on this platform, and so does nothing.
bool readTarget(const Fields& fields, Action& action) {
    const auto named = fields.reference("Target");
    const Object* target =
        fields.reading.resolve(named ? named : targetReferenceOf(fields), [](Kind kind) {
            return kind != Kind::folder && kind != Kind::effect && kind != Kind::playlistItem;
        });
    if (target == nullptr) {
        return false;
    }
    action.target = target->id;
    if (action.type == Type::setGroup) {
        action.group = groupRefOf(*target);
    }
    return true;
}

std::vector<ShortId> readExceptions(const Fields& fields) {
    std::vector<ShortId> exceptions;
    const auto add = [&](pugi::xml_node reference) {
        if (const Object* spared = fields.reading.find(reference)) {
            exceptions.push_back(spared->id);
        }
    };
    for (const auto exception : fields.list("Exceptions", "ExceptionList")) {
        add(Fields(exception, fields.reading).reference("Target", exception.child("ObjectRef")));
    }
    for (const auto exception : fields.children) {
        add(Fields(exception, fields.reading).reference("Target"));
    }
    if (attributeOf(fields.element, "Scope") == "AllExcept") {
        for (const auto element : fields.element.child("ElementList")) {
            add(element.child("ObjectRef"));
        }
    }
    return exceptions;
}

/// An action keeps the curves of the types that it had before. In 2016 it has only one.
CurveShape readActionCurve(const Fields& fields, Type type) {
    const bool fadesOut = type == Type::stop || type == Type::pause || type == Type::mute;
    const std::string_view name = fadesOut ? "FadeOutCurve" : "FadeInCurve";
    return readFadeCurve(fields, fields.property("FadeCurve") ? "FadeCurve" : name);
}

void readValue(const Fields& fields, const ActionForm& form, Action& action) {
    if (action.type == Type::seek) {
        action.relative = !fields.flag("SeekType");
        action.value = fields.randomized(action.relative ? "SeekPercent" : "SeekTime");
        if (fields.flag("SeekToMarker")) {
            fields.reading.leaveOut("seeking to the nearest marker");
        }
    } else if (!form.valueName.empty()) {
        action.relative = fields.flag("AbsoluteOrRelative");
        action.value = fields.randomized(form.valueName);
    }
    action.isMasterResume = action.type == Type::resume && fields.flag("MasterResume");
    action.bypassRamping = fields.flag("BypassGameParameterInternalTransition");
}

/// One bypass action can name several slots, and the Score has an action for each.
void addBypassActions(const Fields& fields, int number, Action action,
                      std::vector<Action>& actions) {
    const auto add = [&](Property property) {
        action.property = property;
        actions.push_back(action);
    };
    const auto slot = [](int position) {
        return static_cast<Property>(static_cast<int>(Property::bypassEffect0) + position);
    };
    const bool older = number < 50;
    action.value = {(older ? number == 24 : fields.flag("BypassFlag", true)) ? 1.0 : 0.0};
    if (action.property == Property::bypassEffect0) {
        add(slot(fields.choiceIndex("EffectSlot", 0, 3)));
        return;
    }
    if (!older || fields.flag("BypassEffect", true)) {
        add(Property::bypassAllEffects);
    }
    for (int position = 0; position < 4; ++position) {
        if (older ? fields.flag(fmt::format("BypassEffect{}", position)) : number >= 56) {
            add(slot(position));
        }
    }
}

void addAction(const Fields& fields, std::vector<Action>& actions) {
    const int number = actionNumberOf(fields);
    const auto form = std::ranges::find_if(actionForms, [&](const ActionForm& known) {
        return number > 0 && (known.number == number || known.allNumber == number);
    });
    if (form == actionForms.end()) {
        const auto older = attributeOf(fields.element, "Type");
        fields.reading.leaveOut(number >= 43 && number <= 45 ? "the Set Effect action"
                                : older.empty() ? fmt::format("an action of type {}", number)
                                                : fmt::format("the {} action", older));
        return;
    }
    Action action{.type = form->type,
                  .id = shortIdOf(fields.element),
                  .delay = fields.randomizedSeconds("Delay"),
                  .fade = fields.randomizedSeconds("FadeTime"),
                  .fadeShape = readActionCurve(fields, form->type),
                  .probability = form->type == Type::play ? fields.number("Probability", 100) : 100,
                  .property = form->property};
    if (number == form->allNumber) {
        action.exceptions = readExceptions(fields);
    } else if (!readTarget(fields, action)) {
        return;
    }
    readValue(fields, *form, action);
    if (action.property == Property::bypassEffect0 ||
        action.property == Property::bypassAllEffects) {
        addBypassActions(fields, number, action, actions);
    } else {
        actions.push_back(std::move(action));
    }
}

} // namespace

Event readEvent(const Fields& event) {
    Reading& reading = event.reading;
    std::vector<Action> actions;
    for (const auto element : event.list("Actions", "ChildrenList")) {
        if (!isSwitchedOff(element, reading.project.platform)) {
            addAction(Fields(element, reading), actions);
        }
    }
    for (auto& feature : reading.unrendered) {
        actions.push_back({.type = Type::unsupported, .description = std::move(feature)});
    }
    return {.identity = identityOf(*reading.object, reading),
            .actions = std::move(actions),
            .instanceLimit = std::max(0, event.integer("InstanceLimit")),
            .cooldown = event.seconds("CooldownTime")};
}

} // namespace segue::project
