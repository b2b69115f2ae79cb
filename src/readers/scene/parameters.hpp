#pragma once

#include "readers/scene/scene_builder.hpp"

// Layers that follow a number which the game sets, such as an intensity.
namespace segue::scene {

/// One `follow` table. It makes the parameter, and widens its range to take in the curve.
void readFollow(const TomlValue& table, Node& layer, Builder& builder);
/// The `[parameters]` table, once all the layers have been read.
void readParameters(const TomlValue& table, Builder& builder);

} // namespace segue::scene
