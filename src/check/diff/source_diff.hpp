#pragma once

#include "check/check.hpp"
#include "check/diff/audio_diff.hpp"

// What changed to the ear between two versions of a source, or between a project and its banks.
// Objects are matched by id, so a rename is no change.
namespace segue {

SourceDifference compareSources(const CheckSource& older, const CheckSource& newer, int jobs);

} // namespace segue
