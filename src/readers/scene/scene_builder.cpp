#include "readers/scene/scene_builder.hpp"

#include "base/files.hpp"

namespace segue::scene {
namespace {

/// A pool may list one file twice, and two names may hash alike.
template <typename Map>
ShortId unusedId(const Map& objects, std::string_view name) {
    ShortId id = hashName(name);
    while (id == nothing || id == anyObject || objects.contains(id)) {
        id = id * 16777619U + 1;
    }
    return id;
}

} // namespace

Builder::Builder(const std::filesystem::path& file) : file_(file) {
    score_.files = {toUtf8(file)};
}

Identity Builder::identityOf(const std::string& name) const {
    return {.id = hashName(name), .name = name, .file = toUtf8(file_)};
}

Node& Builder::addNode(const Node* parent, const std::string& name) {
    Identity identity = identityOf(name);
    identity.path = parent != nullptr ? parent->identity.path + '\\' + name : name;
    identity.id = unusedId(score_.nodes, identity.path);
    identity.key = parent != nullptr ? parent->identity.key : "layers." + name;
    if (parent == nullptr) {
        score_.layers.push_back(identity.id);
    }
    Node& node = score_.nodes[identity.id];
    node.identity = std::move(identity);
    node.parent = parent != nullptr ? parent->identity.id : nothing;
    return node;
}

MediaIndex Builder::addMedia(MediaSource source) {
    score_.media.push_back(std::move(source));
    return score_.media.size() - 1;
}

ShortId Builder::addLfo(const Node& layer, const Lfo& lfo) {
    Identity identity = identityOf(layer.identity.name + " swell");
    identity.id = unusedId(score_.modulators, identity.name);
    score_.modulators[identity.id] = {identity, lfo};
    return identity.id;
}

Event& Builder::event(const std::string& name) {
    return score_.events.try_emplace(hashName(name), Event{identityOf(name)}).first->second;
}

Group& Builder::switchGroup(const std::string& name) {
    return score_.groups.try_emplace({.id = hashName(name)}, Group{identityOf(name)}).first->second;
}

GameParameter& Builder::parameter(const std::string& name) {
    return score_.gameParameters.try_emplace(hashName(name), GameParameter{identityOf(name)})
        .first->second;
}

Event& Builder::startEvent() {
    return start_;
}

Score Builder::finish() {
    // The start is named after the file, which is what a render of it is then called.
    std::string name = toUtf8(file_.stem());
    while (name.empty() || score_.events.contains(hashName(name))) {
        name += name.empty() ? "scene" : " scene";
    }
    start_.identity = identityOf(name);
    score_.startEvent = start_.identity.id;
    score_.events[score_.startEvent] = std::move(start_);
    finishScore(score_);
    return std::move(score_);
}

MediaSource mediaAt(const TomlValue& file) {
    const std::filesystem::path path = file.path();
    return {.name = toUtf8(path.filename()),
            .content = MediaFile{toUtf8(path)},
            .origin = file.fullKey()};
}

} // namespace segue::scene
