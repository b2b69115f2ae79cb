#pragma once

#include "app/source.hpp"
#include "check/check.hpp"

namespace segue {

/// `source` must outlive the result.
CheckSource checkSourceOf(const Source& source);

/// What the source would be with the edits made. Nothing if a scene cannot hold them.
std::optional<Score> editedScore(const Source& source, std::span<const Edit> edits);

/// Puts a scene's finding in the words of its keys.
void speakOfKeys(const Source& scene, Finding& finding);

} // namespace segue
