#pragma once

#include "sequencer/music/lane.hpp"
#include "sequencer/music/playlist_cursor.hpp"

namespace segue {

/// The segments that a playlist, or a lone segment, will play in turn. It can be copied, to try a
/// jump without committing to it.
class SegmentQueue {
public:
    struct Stop {
        /// Null at the end.
        const Node* segment = nullptr;
        ShortId item = 0;
    };

    /// Plays nothing.
    SegmentQueue() = default;
    /// For anything but a playlist or a segment, it is empty too.
    SegmentQueue(MusicContext& context, const Node* object);

    /// Null for a lone segment.
    const Node* playlist() const { return cursor_ ? object_ : nullptr; }
    const Stop& current() const { return current_; }
    void advance();
    /// Does nothing if the playlist lacks the item.
    void jumpTo(ShortId item);

private:
    Stage* stage_ = nullptr;
    const Node* object_ = nullptr;
    std::optional<PlaylistCursor> cursor_;
    /// All the steered items, and those still to come.
    std::span<const ShortId> steering_;
    std::span<const ShortId> steered_;
    Stop current_;
};

} // namespace segue
