#pragma once

#include "score/node.hpp"

namespace segue {

/// Calls `visit` with each MediaIndex of a sound or a track, which it may change unless the node
/// is const.
template <typename AnyNode, typename Visit>
void forEachMediaIndex(AnyNode& node, Visit visit) {
    if (auto* sound = std::get_if<Sound>(&node.body); sound != nullptr && sound->media) {
        visit(*sound->media);
    } else if (auto* track = std::get_if<Track>(&node.body)) {
        for (auto& subTrack : track->subTracks) {
            for (auto& clip : subTrack.clips) {
                visit(clip.media);
            }
        }
    }
}

} // namespace segue
