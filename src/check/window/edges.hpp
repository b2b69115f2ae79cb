#pragma once

#include "check/window/window.hpp"

// The places near a seam where a voice is cut, and the voices as they would be without the cut.
namespace segue {

/// One moment at which voices start, stop or wrap too quickly for it to be heard as a fade.
struct Edge {
    FramePos at;
    /// Something starts or stops with no fade at all, or wraps.
    bool hard = false;
    /// Something stops, with or without a short fade.
    bool stops = false;
    /// It stops before its clip does, and with no fade.
    bool cutShort = false;
    /// Something starts from the start of its file, or wraps, so what came before is unknown.
    bool blind = false;
};

/// Those that the seam answers for, the nearest first.
std::vector<Edge> edgesOf(const SeamWindow& window, MediaCatalog& media);

/// The voices that start, stop or wrap at `at`.
std::vector<Voice> voicesJoinedAt(const SeamWindow& window, MediaCatalog& media, FramePos at);

/// All the voices, with the cuts of one side, or of both, turned into short fades. Each fade ends
/// on its cut, so that an attack there is left as it is.
std::vector<Voice> voicesSmoothedAt(const SeamWindow& window, MediaCatalog& media, FramePos at,
                                    SeamSide side);

/// The voices that stop or wrap at `at`, as they would have played on.
std::vector<Voice> voicesPlayingOn(const SeamWindow& window, MediaCatalog& media, FramePos at);

} // namespace segue
