#pragma once

#include "readers/toml/toml_value.hpp"
#include "score/score.hpp"

#include <filesystem>

namespace segue::scene {

/// Makes a scene's objects. Ids come from names, so that a layer's random choices stay as they are
/// when other layers come and go.
class Builder {
public:
    explicit Builder(const std::filesystem::path& file);

    /// A layer's top node if `parent` is null.
    Node& addNode(const Node* parent, const std::string& name);
    MediaIndex addMedia(MediaSource source);
    ShortId addLfo(const Node& layer, const Lfo& lfo);

    /// These three make what is not there yet. Letter case does not tell names apart.
    Event& event(const std::string& name);
    Group& switchGroup(const std::string& name);
    GameParameter& parameter(const std::string& name);
    Event& startEvent();

    Score finish();

private:
    Identity identityOf(const std::string& name) const;

    std::filesystem::path file_;
    Score score_;
    Event start_;
};

/// With no edits.
MediaSource mediaAt(const TomlValue& file);

} // namespace segue::scene
