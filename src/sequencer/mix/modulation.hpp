#pragma once

#include "sequencer/core/signal_board.hpp"

namespace segue {

/// The MIDI note that a sound answers.
struct Note {
    int channel = 0;
    int key = 60;
    int velocity = 100;
    /// The control changes of its file that come before it or with it.
    std::span<const MidiControlChange> controlChanges;

    /// A guess: a controller is read once, when the note starts, and is 0 until it is set.
    int controller(ShortId number) const;
};

struct RunningEnvelope {
    SignalIndex signal = 0;
    Frames release;
    bool stopsPlayback = false;
    /// When it lets go by itself.
    FramePos releaseAt = never;
};

/// What one voice's RTPCs can listen to besides the game parameters.
struct Modulation {
    std::optional<Note> note;
    std::map<ShortId, SignalIndex> signalByModulator;
    std::vector<RunningEnvelope> envelopes;

    /// Of a MIDI input. Nothing for a key or a velocity where there is no note.
    std::optional<int> valueOf(ControlInput input) const;
};

/// Starts LFOs and envelopes.
class Modulators {
public:
    Modulators(Stage& stage, SignalBoard& signals) : stage_(stage), signals_(signals) {}

    /// It starts now, unless the voice has it already or it is global. Nothing for an unknown id.
    std::optional<SignalIndex> signalOf(ShortId modulator, Modulation& voice);

private:
    SignalIndex start(ShortId id, const Lfo& lfo, const Modulation& voice);
    RunningEnvelope start(ShortId id, const Envelope& envelope);

    Stage& stage_;
    SignalBoard& signals_;
    std::map<ShortId, SignalIndex> global_;
};

} // namespace segue
