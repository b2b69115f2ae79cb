// Events and their actions.

#include "readers/bank/objects/object_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace segue::bank {
namespace {

using Type = Action::Type;

/// The fields that follow the ones that all actions have.
enum class Tail { none, play, stop, pause, fade, value, gameParameter, group, seek, bypass, other };

struct Operation {
    unsigned code;
    Type type;
    Tail tail;
    Property property = Property::volume;
};

constexpr unsigned setStateCode = 0x12;
constexpr unsigned resetEveryBypassCode = 0x37;

constexpr std::array<Operation, 35> operations{{
    {0x01, Type::stop, Tail::stop},
    {0x02, Type::pause, Tail::pause},
    {0x03, Type::resume, Tail::pause},
    {0x04, Type::play, Tail::play},
    {0x06, Type::mute, Tail::fade},
    {0x07, Type::unmute, Tail::fade},
    {0x08, Type::setProperty, Tail::value, Property::pitch},
    {0x09, Type::resetProperty, Tail::value, Property::pitch},
    {0x0A, Type::setProperty, Tail::value, Property::volume},
    {0x0B, Type::resetProperty, Tail::value, Property::volume},
    {0x0C, Type::setProperty, Tail::value, Property::busVolume},
    {0x0D, Type::resetProperty, Tail::value, Property::busVolume},
    {0x0E, Type::setProperty, Tail::value, Property::lowpass},
    {0x0F, Type::resetProperty, Tail::value, Property::lowpass},
    {0x10, Type::enableState, Tail::none},
    {0x11, Type::disableState, Tail::none},
    {setStateCode, Type::setGroup, Tail::group},
    {0x13, Type::setGameParameter, Tail::gameParameter},
    {0x14, Type::resetGameParameter, Tail::gameParameter},
    {0x19, Type::setGroup, Tail::group},
    {0x1A, Type::setProperty, Tail::bypass},
    {0x1B, Type::resetProperty, Tail::bypass},
    {0x1C, Type::breakLoop, Tail::none},
    {0x1D, Type::trigger, Tail::none},
    {0x1E, Type::seek, Tail::seek},
    {0x1F, Type::releaseEnvelope, Tail::none},
    {0x20, Type::setProperty, Tail::value, Property::highpass},
    {0x21, Type::postEvent, Tail::none},
    {0x22, Type::resetPlaylist, Tail::fade},
    {0x30, Type::resetProperty, Tail::value, Property::highpass},
    {0x33, Type::setProperty, Tail::bypass},
    {0x34, Type::resetProperty, Tail::bypass},
    {0x35, Type::setProperty, Tail::bypass, Property::bypassAllEffects},
    {0x36, Type::resetProperty, Tail::bypass, Property::bypassAllEffects},
    {resetEveryBypassCode, Type::resetProperty, Tail::bypass},
}};

Operation operationOf(unsigned code, int version) {
    // Break and Trigger moved down when the bypass actions moved away.
    if (version >= 150 && (code == 0x1A || code == 0x1B)) {
        code += 2;
    }
    const auto* found = std::ranges::find(operations, code, &Operation::code);
    return found != operations.end() ? *found : Operation{code, Type::unsupported, Tail::other};
}

std::vector<ShortId> readExceptions(ObjectReader& in) {
    std::vector<ShortId> exceptions(in.listSize(5));
    for (ShortId& exception : exceptions) {
        exception = in.u32();
        in.skip(1); // Whether it is a bus.
    }
    return exceptions;
}

/// For all the actions that start with a fade's shape.
void readFadingTail(ObjectReader& in, Tail tail, Action& action) {
    action.fadeShape = in.shape(in.u8() & 0x1FU);
    if (tail == Tail::play) {
        in.skip(in.version >= 144 ? 8 : 4); // The bank that holds the target.
        return;
    }
    if (tail == Tail::pause || (tail == Tail::stop && in.version > 122)) {
        action.isMasterResume = bitOf(in.u8(), 0) && action.type == Type::resume;
    }
    if (tail == Tail::gameParameter) {
        action.bypassRamping = in.flag();
    }
    if (tail == Tail::value || tail == Tail::gameParameter) {
        action.relative = in.u8() == 2;
        action.value = {in.f32(), in.f32(), in.f32()};
    }
    action.exceptions = readExceptions(in);
}

void readSeek(ObjectReader& in, Action& action) {
    action.relative = in.flag();
    // A share of the length, or milliseconds.
    action.value = scaled<double>({in.f32(), in.f32(), in.f32()}, action.relative ? 100 : 0.001);
    in.skip(1); // Whether it snaps to a marker.
    action.exceptions = readExceptions(in);
}

/// The Score's actions have one property each.
std::vector<Action> readBypass(ObjectReader& in, unsigned code, Action action) {
    constexpr unsigned slots = 4;
    constexpr unsigned allEffects = 1U << slots;
    action.value.value = in.flag() ? 1 : 0;
    unsigned mask = in.u8();
    action.exceptions = readExceptions(in);
    if (code == resetEveryBypassCode) {
        mask = 2 * allEffects - 1;
    } else if (action.property == Property::bypassAllEffects) {
        mask = allEffects;
    } else if (in.version > 145 && mask >= slots) {
        action.type = Type::unsupported;
        action.description = "a Bypass action on an effect after the fourth";
        return {action};
    } else if (in.version > 145) {
        mask = 1U << mask;
    }
    std::vector<Action> actions;
    for (unsigned bit = 0; bit <= slots; ++bit) {
        if (bitOf(mask, bit)) {
            action.property =
                static_cast<Property>(static_cast<unsigned>(Property::bypassEffect0) + bit);
            actions.push_back(action);
        }
    }
    return actions;
}

void noteTarget(const Action& action, BankObject& uses) {
    if (action.type == Type::play || action.type == Type::postEvent) {
        uses.needs.push_back(action.target);
    } else if (action.type == Type::trigger) {
        uses.triggers.push_back(action.target);
    } else if (action.type == Type::setGameParameter || action.type == Type::resetGameParameter) {
        uses.gameParameters.push_back(action.target);
    }
}

template <typename T>
void append(std::vector<T>& to, const std::vector<T>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

} // namespace

std::vector<Action> readAction(ObjectReader& in) {
    // The low byte is the scope, which a single game object and a target of 0 make redundant.
    const Operation operation = operationOf(in.u16() >> 8U, in.version);
    Action action{.type = operation.type, .target = in.u32(), .id = in.object.id};
    action.property = operation.property;
    in.skip(1); // Whether the target is a bus.
    const PropertyBundle properties = in.propertiesAndRanges();
    action.delay = scaled<Milliseconds>(properties.randomized(in.key(Key::actionDelay), 0));
    action.fade = scaled<Milliseconds>(properties.randomized(in.key(Key::actionFade), 0));
    action.probability = properties.number(in.key(Key::probability), 100);
    noteTarget(action, in.object);

    switch (operation.tail) {
    case Tail::none:
        break;
    case Tail::group:
        action.group = {operation.code == setStateCode ? GroupRef::Kind::stateGroup
                                                       : GroupRef::Kind::switchGroup,
                        in.u32()};
        action.target = in.valueOf(action.group);
        break;
    case Tail::seek:
        readSeek(in, action);
        break;
    case Tail::bypass:
        return readBypass(in, operation.code, action);
    case Tail::other:
        action.description = operation.code == 0x31 || operation.code == 0x32
                                 ? "a Set Effect action"
                                 : fmt::format("an action of type 0x{:02X}", operation.code);
        in.skip(in.remaining());
        break;
    default:
        readFadingTail(in, operation.tail, action);
    }
    return {action};
}

Event readEvent(ObjectReader& in) {
    Event event{in.identity(), {}};
    if (in.version > 154) {
        in.skip(1);
        event.instanceLimit = in.u16();
        event.cooldown = fromSeconds(in.f32());
    }
    // Wwise gives each event its own actions. Shared without bound, they could fill the memory.
    constexpr int mostCopies = 8;
    for (const ShortId id : in.ids(in.listSize(4))) {
        const auto found = in.parts.actions.find(id);
        if (found == in.parts.actions.end() || ++found->second.timesCopied > mostCopies) {
            in.fail(fmt::format("action {} is missing from the bank, or is in many events", id));
        }
        const BankObject& uses = found->second.uses;
        append(event.actions, found->second.list);
        append(in.object.needs, uses.needs);
        append(in.object.groupValues, uses.groupValues);
        append(in.object.gameParameters, uses.gameParameters);
        append(in.object.triggers, uses.triggers);
    }
    return event;
}

} // namespace segue::bank
