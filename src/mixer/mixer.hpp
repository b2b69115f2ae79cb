#pragma once

#include "media/media_store.hpp"
#include "timeline/timeline.hpp"

#include <functional>

namespace segue {

struct MixOptions {
    /// Threads; 0 is one for each core.
    int jobs = 1;
    /// Which voices are heard, by position in Timeline::voices. Empty is all.
    std::function<bool(std::size_t)> voices;
    /// Off for stems, which sum to the mix ahead of the bus effects.
    bool busEffects = true;
    /// If set, a window lacks the echoes of all that sounded longer before it than this.
    std::optional<Frames> longestWarmUp;
    /// For Mixers of one store that play the same clips or notes again and again: each voice is
    /// resampled on its own, and kept in the store. It changes the samples only by rounding.
    bool keepsResampled = false;
};

/// Turns a Timeline into stereo samples, unclipped and interleaved. It makes no musical decision
/// and adds no fade. The samples do not depend on `jobs`, nor on how the time is cut into windows.
/// One thread at a time may use a Mixer, which is cheap to make.
class Mixer {
public:
    /// Both must outlive it. The timeline may grow between calls.
    Mixer(const Timeline& timeline, MediaStore& media, MixOptions options = {});
    ~Mixer();
    Mixer(const Mixer&) = delete;
    Mixer& operator=(const Mixer&) = delete;

    /// How far past a window the timeline must be final: a resampler rings ahead of an edge, a
    /// limiter looks ahead, and controls are read at the next point of their grid.
    static Frames lookAhead(const Score& score, SampleRate rate);

    /// Renders any window. One that does not follow on from the last first warms up the filters
    /// and effects, and then matches a full render within -80 dB.
    void render(FramePos from, std::span<float> stereo);

    /// How long effects such as a delay go on sounding after the last voice.
    Frames tail() const;

    /// Takes one block of a long render.
    using Sink = std::function<void(FramePos at, std::span<const float> stereo)>;
    enum class Order {
        /// One block at a time, by time.
        inOrder,
        /// From several threads at once, which is faster.
        any,
    };

    /// Renders a long range on all its threads, in memory that does not grow with the length.
    /// An exception from `sink` stops it and is thrown again here.
    void stream(FrameRange range, Order order, const Sink& sink);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace segue
