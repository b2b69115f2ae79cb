#pragma once

#include "check/window/window.hpp"

namespace segue {

/// Of all that a window's sound depends on, and nothing else: no name, no id, and no place in
/// time but from the seam. So seams that sound alike share a verdict too.
std::uint64_t fingerprintOf(const SeamWindow& window,
                            const std::function<std::uint64_t(const MediaSource&)>& ofMedia);

} // namespace segue
