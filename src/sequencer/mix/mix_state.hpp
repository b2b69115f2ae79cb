#pragma once

#include "sequencer/mix/router.hpp"
#include "sequencer/mix/voice_pool.hpp"

namespace segue {

/// All that playing music and playing sounds share. The order of its members is the order in
/// which they depend on each other.
struct MixState {
    MixState(Stage& onStage, GameSyncs::Listener onGroupChange)
        : stage(onStage), syncs(stage, signals, std::move(onGroupChange)) {}

    Stage& stage;
    SignalBoard signals{stage};
    GameSyncs syncs;
    StateOffsets states{stage, signals};
    ActionOffsets actions{stage, signals};
    Ducker ducker{stage, signals};
    ControlBuilder controls{stage, signals, syncs, states, actions};
    Router router{stage, controls, ducker};
    VoicePool voices{stage, signals, controls, ducker};
};

/// A Stop, Pause, Resume, Break, Seek or Release Envelope, with its random values drawn.
struct Command {
    const Action& action;
    Frames fade;
    double value = 0;

    /// A guess: it reaches all that plays below its target, or through it if that is a bus.
    bool reaches(const Score& score, const Node& playing) const;
    /// How many Pauses hold something after this command, if `before` did.
    int pausesAfter(int before) const;
};

/// What the actions that started and stopped something have put on all its voices.
struct Fading {
    std::vector<Fade> fades;
    FramePos cut = never;
    /// Held for as long as anything that one post of an event started is playing.
    std::shared_ptr<const void> post;

    static Fading in(FramePos now, Frames length, CurveShape shape);
    static Fading out(FramePos now, Frames length, CurveShape shape);
    void add(const Fading& other);
};

} // namespace segue
