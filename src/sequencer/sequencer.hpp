#pragma once

#include "timeline/inputs.hpp"
#include "timeline/timeline.hpp"

#include <memory>

namespace segue {

enum class Detail {
    full,
    /// No MIDI note is played, and a clip's voice has no Strip. Those are most of the work, and
    /// seldom have a say in where the music goes: see isTrueOutline.
    outline
};

/// Whether an outline's plays, joins and clips are sure to be those of the full timeline. Sounds
/// share their chances and their limits with notes, and a Strip may be first to start an LFO.
bool isTrueOutline(const Timeline& outline);

/// Makes every musical decision. How the time is divided among calls to advanceTo changes none.
///
/// Switches, states and game parameters set on frame 0 are starting values: they take effect at
/// once and get no marker, so post them ahead of the Play.
class Sequencer {
public:
    /// The first three must outlive it. Missing media and unrendered features go to
    /// `diagnostics` when they would have sounded.
    Sequencer(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
              SequencerOptions options, Detail detail = Detail::full);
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

    /// Where the last sound ended, once nothing sounds and nothing is scheduled.
    std::optional<FramePos> endedAt() const;
    /// Each time that the music came back to something it had played, or a sound looped.
    const std::vector<FramePos>& returns() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace segue
