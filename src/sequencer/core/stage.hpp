#pragma once

#include "base/random.hpp"
#include "sequencer/core/agenda.hpp"
#include "sequencer/core/engine_grid.hpp"
#include "sequencer/sequencer.hpp"

#include <set>

namespace segue {

/// Separates the random streams of one object, so that a new randomiser does not change its picks.
enum class Draw : std::uint8_t {
    pick,
    loopCount,
    transitionTime,
    length,
    delay,
    fade,
    value,
    probability,
    modulation,
    /// One for each Property from here on.
    firstProperty,
    /// Past them all, since a seed must go on giving what it gave.
    startPosition = 255,
};

constexpr std::uint64_t streamKey(ShortId object, Draw purpose) {
    return static_cast<std::uint64_t>(purpose) << 32 | object;
}

double drawFrom(RandomStream& stream, const Randomized<double>& range);
Milliseconds drawFrom(RandomStream& stream, const Randomized<Milliseconds>& range);
/// For loop counts: an endless one stays endless, and no other becomes so.
int drawFrom(RandomStream& stream, const Randomized<int>& range);

[[noreturn]] void refuseAtLimit(std::string message, const Identity& culprit, std::string cure);

/// What every part of the sequencer works with: the clock, chance, and the timeline so far.
class Stage {
public:
    Stage(const Score& source, MediaCatalog& catalog, Diagnostics& report, SequencerOptions chosen);

    const Score& score;
    MediaCatalog& media;
    Diagnostics& diagnostics;
    const SequencerOptions options;
    const EngineGrid grid{score, options};

    Timeline timeline;
    Agenda agenda;
    FramePos now;
    /// The last frame on which something ended.
    FramePos lastEnd;
    std::vector<FramePos> returns;
    bool isOutline = false;

    Frames frames(Milliseconds time) const { return toFrames(time, options.rate); }

    /// The media must be the Score's or the timeline's own.
    const MediaInfo& infoOf(const MediaSource& source);
    /// A synthesiser's source at the pitch of a MIDI key.
    const MediaSource& tunedTo(const MediaSource& synth, int key);

    RandomStream& stream(ShortId object, Draw purpose);

    template <typename T>
    T draw(const Randomized<T>& range, ShortId object, Draw purpose) {
        const bool fixed = range.minOffset == T{} && range.maxOffset == T{};
        return fixed ? range.value : drawFrom(stream(object, purpose), range);
    }

    /// The object's next choice among `count`, if it is steered.
    std::optional<std::size_t> steeredPick(ShortId object, std::size_t count);

    void mark(Marker::Kind kind, std::string detail, std::string reason,
              std::size_t join = noIndex);
    /// Its time is now.
    std::size_t addJoin(Join join);
    void noteReturn();

    /// Tells the user that `user` needs an object that the Score lacks.
    void reportMissing(const Identity& user, ShortId missing);
    /// Tells the user that `what` is rendered from its documented settings alone.
    void reportApproximated(std::string_view what, const Identity& user);

private:
    std::unordered_map<std::uint64_t, RandomStream> streams_;
    std::map<ShortId, std::size_t> steeredPicksUsed_;
    /// The catalog goes by content and takes a lock, which is slow to do for every note.
    std::map<const MediaSource*, const MediaInfo*> infos_;
    std::map<std::pair<const MediaSource*, int>, const MediaSource*> tuned_;
    /// A synthesiser would say so again at each of its notes.
    std::set<std::pair<ShortId, std::string>> approximated_;
};

} // namespace segue
