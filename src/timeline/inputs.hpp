#pragma once

#include "score/events.hpp"
#include "score/music.hpp"

#include <map>

// What a Timeline is made from, beside its Score.
namespace segue {

/// Something that the game does. It takes effect on its frame, before that frame sounds.
struct Input {
    FramePos at;
    Action action;
};

Action playAction(ShortId node);
Action postEventAction(ShortId event);
Action triggerAction(ShortId trigger);
Action setGroupAction(GroupRef group, ShortId value);
Action setGameParameterAction(ShortId parameter, double value, Milliseconds ramp = {});

/// Takes the place of chance, so that any one path through the music can be played on demand.
struct Steering {
    /// By playlist: the items that it plays first, in this order, whenever it starts; where a rule
    /// jumps to another item, after that one. 0 ends it. After the last, it goes on as it would.
    std::map<ShortId, std::vector<ShortId>> playlistItems;
    /// By object: its choices in turn, counted from 0, of which the last holds from then on.
    /// They pick a track's sub-track, a random or sequence container's item, or the cue at
    /// which a rule that syncs to a random cue enters a segment.
    std::map<ShortId, std::vector<std::size_t>> picks;

    bool operator==(const Steering&) const = default;
};

/// For Wwise's content. Scenes and audio files are always resampled as well as can be.
enum class Resampling {
    /// By linear interpolation, as in the game.
    engine,
    /// Band-limited.
    best
};

struct SequencerOptions {
    SampleRate rate;
    std::uint64_t seed = 0;
    Steering steering;
    Resampling resampling = Resampling::best;
    /// Whether times fall on the engine's buffers, and loops drift as they do in it. Without it,
    /// each pass of the music is like the last, which a loop file needs.
    bool keepsEngineGrid = true;
};

} // namespace segue
