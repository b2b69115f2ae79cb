#pragma once

#include "app/rendering/render.hpp"

// A render under a gameplay capture, by way of the user's ffmpeg. All throw Error.
namespace segue {

Milliseconds lengthOfVideo(const std::filesystem::path& video);

/// Writes `options.video` to `options.output` with its picture untouched, and with what `render`
/// makes added to its own sound.
RenderResult renderUnderVideo(const RenderOptions& options,
                              const std::function<RenderResult(const RenderOptions&)>& render);

} // namespace segue
