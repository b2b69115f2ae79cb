#pragma once

#include "timeline/inputs.hpp"
#include "timeline/timeline.hpp"

#include <memory>

namespace segue {

/// Notes are most of the work of playing MIDI, and have no say in where the music goes. Without
/// them, a timeline has the same plays, and its clips have the same times. Its joins are the same
/// too, unless an event cue plays a sound.
enum class MidiNotes { played, leftOut };

/// Makes every musical decision. How the time is divided among calls to advanceTo changes none.
///
/// Switches, states and game parameters set on frame 0 are starting values: they take effect at
/// once and get no marker, so post them ahead of the Play.
class Sequencer {
public:
    /// The first three must outlive it. Missing media and unrendered features go to
    /// `diagnostics` when they would have sounded.
    Sequencer(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
              SequencerOptions options, MidiNotes notes = MidiNotes::played);
    ~Sequencer();
    Sequencer(const Sequencer&) = delete;
    Sequencer& operator=(const Sequencer&) = delete;

    /// An input earlier than now() is taken at now(). Those on one frame keep their order.
    void post(Input input);

    /// Afterwards the timeline is final before `end`: no later input changes how those frames
    /// sound. Throws Error past one of the limits.
    void advanceTo(FramePos end);
    FramePos now() const;

    const Timeline& timeline() const;
    /// Nothing else may be called afterwards.
    Timeline takeTimeline();

    /// Whether it has come to a MIDI clip, and left out its notes.
    bool lacksNotes() const;

    /// Where the last sound ended, once nothing sounds and nothing is scheduled.
    std::optional<FramePos> endedAt() const;
    /// Each time that the music came back to something it had played, or a sound looped.
    const std::vector<FramePos>& returns() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace segue
