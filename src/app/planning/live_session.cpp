#include "app/planning/live_session.hpp"

#include "app/planning/assumed_values.hpp"
#include "app/planning/performance.hpp"
#include "mixer/mixer.hpp"

namespace segue {

struct LiveSession::State {
    Programme programme;
    Frames lookAhead;
    FramePos start;
    FramePos position = start;
    /// Null from a post before the first pull until it is next needed.
    std::unique_ptr<Performance> current = std::make_unique<Performance>(programme);
    /// Made by the first pull.
    std::unique_ptr<Mixer> mixer;
    /// A sequencer that met a limit has stopped halfway through a frame, and cannot go on.
    std::optional<Diagnostic> failure;
    std::size_t markersTaken = 0;
    /// Keeps the sequencer's diagnostics and the decoders' in one order of arrival.
    std::unique_ptr<Diagnostics> seen = std::make_unique<Diagnostics>();

    Performance& performance() {
        if (!current) {
            current = std::make_unique<Performance>(programme);
        }
        return *current;
    }
};

LiveSession::LiveSession(const Source& source, std::optional<Target> target, Script script,
                         SampleRate rate, Resampling resampling) {
    refusePastDurationLimit(script.from, "the start");
    const FramePos start = FramePos{} + toFrames(script.from, rate);
    state_ = std::make_unique<State>(
        State{.programme = {&source, std::move(target), std::move(script), rate, resampling},
              .lookAhead = Mixer::lookAhead(source.score(), rate),
              .start = start});
}

LiveSession::~LiveSession() = default;

FramePos LiveSession::post(const Change& change, Milliseconds ramp) {
    State& state = *state_;
    FramePos at = state.start;
    if (state.mixer) {
        at = std::max(at, state.performance().sequencer().now());
        state.performance().post(at, change, ramp);
    } else {
        // It may be a starting value, which belongs ahead of the Play that is already posted. So
        // it is only tried here, and the performance begins afresh.
        bindChange(state.programme.source->names(), change, ramp, *state.seen);
        state.current.reset();
    }
    state.programme.script.at.push_back({shortestTime(at, state.programme.rate), change, ramp});
    return at;
}

void LiveSession::pull(std::span<float> stereo) {
    State& state = *state_;
    const Frames length{static_cast<std::int64_t>(stereo.size() / 2)};
    if (length.count == 0) {
        return;
    }
    if (state.failure) {
        throw Error(*state.failure);
    }
    try {
        state.performance().advanceTo(state.position + length + state.lookAhead);
    } catch (const Error& error) {
        state.failure = error.diagnostic;
        throw;
    }
    if (!state.mixer) {
        state.mixer = std::make_unique<Mixer>(state.performance().timeline(),
                                              state.programme.source->media());
    }
    state.mixer->render(state.position, stereo.first(stereo.size() / 2 * 2));
    state.position += length;
}

FramePos LiveSession::position() const {
    return state_->position;
}

bool LiveSession::ended() const {
    if (!state_->mixer || !state_->programme.script.cycles.empty()) {
        return false;
    }
    const auto end = state_->performance().sequencer().endedAt();
    return end && state_->position >= *end + state_->mixer->tail();
}

std::vector<Marker> LiveSession::takeMarkers() {
    State& state = *state_;
    const auto& all = state.performance().timeline().markers;
    std::vector<Marker> markers;
    for (; state.markersTaken < all.size() && all[state.markersTaken].at < state.position;
         ++state.markersTaken) {
        if (all[state.markersTaken].at >= state.start) {
            markers.push_back(state.performance().named(all[state.markersTaken]));
        }
    }
    return markers;
}

std::vector<Diagnostic> LiveSession::diagnostics() const {
    for (const Diagnostic& diagnostic : state_->performance().diagnostics()) {
        state_->seen->add(diagnostic);
    }
    for (const Diagnostic& diagnostic : state_->programme.source->media().lateProblems()) {
        state_->seen->add(diagnostic);
    }
    return state_->seen->all();
}

const std::vector<Change>& LiveSession::assumed() const {
    return state_->performance().assumed();
}

Script LiveSession::script() const {
    Script script = state_->programme.script;
    if (state_->mixer) {
        script.length =
            shortestTime(FramePos{} + (state_->position - state_->start), state_->programme.rate);
        script.loops.reset();
        script.fadeOut = {};
    }
    // A render knows of the changes beforehand, and so might start on other values.
    const Programme& programme = state_->programme;
    if (state_->mixer && programme.target && Performance(programme).assumed() != assumed()) {
        const Score& score = programme.source->score();
        script.set.insert(script.set.end(), assumed().begin(), assumed().end());
        for (const Action& action :
             actionsAgainstAssuming(score, *programme.target, state_->performance().inputs())) {
            script.set.push_back(spellGameSync(score, action));
        }
    }
    return script;
}

} // namespace segue
