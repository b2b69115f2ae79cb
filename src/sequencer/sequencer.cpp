#include "sequencer/sequencer.hpp"

#include "sequencer/performer.hpp"

namespace segue {

bool isTrueOutline(const Timeline& outline) {
    const auto isLfo = [](const Signal& signal) { return signal.oscillator.has_value(); };
    return std::ranges::count(outline.voices, nullptr, &Voice::clip) == 0 &&
           std::ranges::none_of(outline.signals, isLfo);
}

struct Sequencer::State {
    State(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
          SequencerOptions options)
        : stage(score, media, diagnostics, std::move(options)) {}

    Stage stage;
    Performer performer{stage};
    /// Apart from the agenda, so that on each frame they come first, however early they were
    /// posted.
    std::multimap<FramePos, Action> inputs;
};

Sequencer::Sequencer(const Score& score, MediaCatalog& media, Diagnostics& diagnostics,
                     SequencerOptions options, Detail detail)
    : state_(std::make_unique<State>(score, media, diagnostics, std::move(options))) {
    state_->stage.isOutline = detail == Detail::outline;
}

Sequencer::~Sequencer() = default;

void Sequencer::post(Input input) {
    state_->inputs.emplace(std::max(input.at, now()), std::move(input.action));
}

void Sequencer::advanceTo(FramePos end) {
    Stage& stage = state_->stage;
    auto& inputs = state_->inputs;
    for (;;) {
        const FramePos nextInput = inputs.empty() ? never : inputs.begin()->first;
        const FramePos next = std::min(nextInput, stage.agenda.nextTime());
        if (next >= end) {
            break;
        }
        stage.now = std::max(stage.now, next);
        if (nextInput == next) {
            state_->performer.perform(inputs.extract(inputs.begin()).mapped());
        } else {
            stage.agenda.runNext();
        }
    }
    stage.now = std::max(stage.now, end);
}

FramePos Sequencer::now() const {
    return state_->stage.now;
}

const Timeline& Sequencer::timeline() const {
    return state_->stage.timeline;
}

Timeline Sequencer::takeTimeline() {
    return std::move(state_->stage.timeline);
}

std::optional<FramePos> Sequencer::endedAt() const {
    const bool idle = state_->inputs.empty() && state_->stage.agenda.size() == 0 &&
                      !state_->performer.hasVoices();
    return idle ? std::optional(state_->stage.lastEnd) : std::nullopt;
}

const std::vector<FramePos>& Sequencer::returns() const {
    return state_->stage.returns;
}

} // namespace segue
