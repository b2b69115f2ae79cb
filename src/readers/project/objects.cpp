#include "readers/project/object_readers.hpp"

namespace segue::project {
namespace {

void readBody(const Fields& fields, Node& node) {
    switch (fields.reading.object->kind) {
    case Kind::sound:
        node.body = readSound(fields, node.settings);
        break;
    case Kind::randomSequence:
        node.body = readRandomSequence(fields);
        break;
    case Kind::soundSwitch:
        node.body = readSoundSwitch(fields);
        break;
    case Kind::blend:
        node.body = readBlend(fields);
        break;
    case Kind::track:
        node.body = readTrack(fields);
        break;
    case Kind::segment:
        node.body = readSegment(fields);
        break;
    case Kind::playlist:
        node.body = readPlaylist(fields);
        break;
    case Kind::musicSwitch:
        node.body = readMusicSwitch(fields);
        break;
    default:
        break;
    }
}

void readNode(const Object& object, Reading& reading) {
    Node& node = reading.score.nodes[object.id];
    const Fields fields(object.element, reading);
    node.identity = identityOf(object, reading);
    node.parent = object.owner() != nullptr ? object.owner()->id : 0;
    readNodeMix(fields, node);
    readBody(fields, node);
    node.unrendered = std::move(reading.unrendered);
}

void readBus(const Object& object, Reading& reading) {
    Bus bus;
    bus.identity = identityOf(object, reading);
    bus.parent = object.owner() != nullptr ? object.owner()->id : 0;
    readBusMix(Fields(object.element, reading), bus);
    bus.unrendered = std::move(reading.unrendered);
    reading.score.busses.try_emplace(object.id, std::move(bus));
}

} // namespace

void readObject(const Object& object, Reading& reading) {
    if (!object.included || object.duplicate) {
        return;
    }
    reading.object = &object;
    reading.unrendered.clear();
    Score& score = reading.score;
    if (isNode(object.kind)) {
        readNode(object, reading);
    } else if (object.kind == Kind::bus) {
        readBus(object, reading);
    } else if (object.kind == Kind::event) {
        score.events.try_emplace(object.id, readEvent(Fields(object.element, reading)));
    } else if (object.kind == Kind::switchGroup || object.kind == Kind::stateGroup) {
        score.groups.try_emplace(groupRefOf(object), readGroup(Fields(object.element, reading)));
    } else if (object.kind == Kind::gameParameter) {
        score.gameParameters.try_emplace(object.id,
                                         readGameParameter(Fields(object.element, reading)));
    } else if (object.kind == Kind::trigger) {
        score.triggers.try_emplace(object.id, identityOf(object, reading));
    }
}

} // namespace segue::project
