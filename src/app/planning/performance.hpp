#pragma once

#include "app/names/binding.hpp"
#include "app/progress.hpp"
#include "app/source.hpp"
#include "sequencer/sequencer.hpp"

namespace segue {

/// What to play: all that a Sequencer's decisions depend on.
struct Programme {
    const Source* source = nullptr;
    /// Without one, nothing is started.
    std::optional<Target> target;
    Script script;
    SampleRate rate;
    Resampling resampling = Resampling::engine;
    /// As in SequencerOptions.
    bool keepsEngineGrid = true;
    /// Laid over the script's picks.
    Steering frozen;
    /// Starts the target again this often, so that music with an end can loop. 0 is never.
    Frames restartEvery;
    /// One of the script's changes starts the target, so it does not start by itself.
    bool isStartedByScript = false;
};

/// A Sequencer that follows a script. Plans and live sessions both go through it, which is why
/// they agree.
class Performance {
public:
    /// Throws Error for a name that the source lacks.
    explicit Performance(const Programme& programme);

    /// Only for inputs from now() on. On their frame, they come after the script's timed changes
    /// and before its cycles, just as they would if they were at the end of the script.
    void post(FramePos at, const Change& change, Milliseconds ramp);
    /// `progress` only serves to cancel: it is told 0.
    void advanceTo(FramePos end, const Progress& progress = {});

    const Sequencer& sequencer() const { return sequencer_; }
    const Timeline& timeline() const { return sequencer_.timeline(); }
    Timeline takeTimeline();
    /// With the names as typed, where the source knows only their ids.
    Marker named(Marker marker) const;

    /// The last timed change, or else where each cycle has come back to its first value.
    FramePos lastInput() const { return lastInput_; }
    /// All that was posted, in that order.
    const std::vector<Input>& inputs() const { return inputs_; }
    const std::vector<Change>& assumed() const { return assumed_; }
    std::vector<Diagnostic> diagnostics() const { return diagnostics_.all(); }

private:
    struct BoundCycle {
        std::vector<std::vector<Action>> values;
        Milliseconds every;
        std::size_t nextStep = 1;
    };

    std::vector<Action> bind(const Change& change, Milliseconds ramp = {});
    BoundCycle bind(const Cycle& cycle);
    void start(const Programme& programme, std::vector<Input> inputs);
    /// With the steps of each cycle, up to its first return.
    std::vector<Input> withOneRound(std::vector<Input> inputs) const;
    void send(const Input& input);
    FramePos frameAt(Milliseconds time) const;

    const Score& score_;
    const NameIndex& names_;
    SampleRate rate_;
    Diagnostics diagnostics_;
    Sequencer sequencer_;
    std::vector<BoundCycle> cycles_;
    std::vector<Input> inputs_;
    FramePos lastInput_;
    std::vector<Change> assumed_;
    /// From a marker's detail in the source's words to the same in the user's.
    std::map<std::string, std::string> typedNames_;
};

} // namespace segue
