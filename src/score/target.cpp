#include "score/target.hpp"

namespace segue {

std::string_view nameOf(ObjectType type) {
    return objectTypeNames.at(static_cast<std::size_t>(type));
}

ObjectType typeOf(const Node& node) {
    struct Visitor {
        ObjectType operator()(const ActorMixer&) const { return ObjectType::actorMixer; }
        ObjectType operator()(const Sound&) const { return ObjectType::sound; }
        ObjectType operator()(const RandomSequence& container) const {
            return container.random ? ObjectType::random : ObjectType::sequence;
        }
        ObjectType operator()(const SoundSwitch&) const { return ObjectType::soundSwitch; }
        ObjectType operator()(const Blend&) const { return ObjectType::blend; }
        ObjectType operator()(const Track&) const { return ObjectType::track; }
        ObjectType operator()(const Segment&) const { return ObjectType::segment; }
        ObjectType operator()(const Playlist&) const { return ObjectType::playlist; }
        ObjectType operator()(const MusicSwitch&) const { return ObjectType::musicSwitch; }
    };
    return std::visit(Visitor{}, node.body);
}

} // namespace segue
