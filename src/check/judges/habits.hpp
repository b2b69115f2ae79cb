#pragma once

#include "check/judges/judges.hpp"

namespace segue {

/// Lowers to a note each fault that is the music's own way, or that a game would hardly meet.
void excuseHabits(const PlayedSeam& played, std::span<Fault> faults);

} // namespace segue
