#include "common/play.hpp"

#include "base/random.hpp"
#include "mixer/mixer.hpp"
#include "sequencer/muting.hpp"
#include "sequencer/reach.hpp"
#include "sequencer/sequencer.hpp"

#include <algorithm>
#include <array>

namespace segue::fuzz {
namespace {

constexpr SampleRate rate{32000};

/// The lengths of the tones that the mixer will hear, but UniformMedia's notes and loudness.
class ToneCatalog final : public MediaCatalog {
public:
    const MediaInfo& info(const MediaSource& source) override { return store.info(source); }
    const MidiInfo& midi(const MediaSource& source) override { return uniform_.midi(source); }
    std::optional<Decibels> loudness(const MediaSource& source, LoudnessMeasure measure) override {
        return uniform_.loudness(source, measure);
    }

    MediaStore store;

private:
    UniformMedia uniform_;
};

void replaceFilesWithTones(Score& score) {
    for (MediaSource& media : score.media) {
        if (std::holds_alternative<MediaFile>(media.content) ||
            std::holds_alternative<AbsentMedia>(media.content)) {
            media.content = ToneGenerator{.wave = ToneGenerator::Wave::saw, .sustain = {2000}};
        }
    }
}

/// Events, and the highest nodes that can be played.
std::vector<Action> startsOf(const Score& score) {
    std::vector<Action> starts;
    for (const auto& [id, node] : score.nodes) {
        const Node* parent = score.node(node.parent);
        if (node.isPlayable() && (parent == nullptr || !parent->isPlayable())) {
            starts.push_back(playAction(id));
        }
    }
    std::ranges::sort(starts, {}, &Action::target);
    for (const auto& [id, event] : score.events) {
        starts.push_back(postEventAction(id));
    }
    return starts;
}

std::vector<Action> changesOf(const Score& score) {
    std::vector<Action> changes;
    for (const auto& [ref, group] : score.groups) {
        for (const Identity& value : group.values) {
            changes.push_back(setGroupAction(ref, value.id));
        }
    }
    for (const auto& [id, parameter] : score.gameParameters) {
        changes.push_back(setGameParameterAction(id, parameter.min.value_or(0)));
        changes.push_back(setGameParameterAction(id, parameter.max.value_or(100), {300}));
    }
    for (const auto& [id, trigger] : score.triggers) {
        changes.push_back(triggerAction(id));
    }
    return changes;
}

/// With what `list` and `render` work out about a target before they play it.
void start(const Score& score, const Action& action, Sequencer& sequencer) {
    const bool isNode = action.type == Action::Type::play;
    for (const ShortId node :
         isNode ? std::vector{action.target} : nodesPlayedBy(score, action.target)) {
        driversOf(score, node);
        mutingParameters(score, node);
        for (const auto& [group, value] : soundingValues(score, node, {})) {
            sequencer.post({sequencer.now(), setGroupAction(group, value)});
        }
    }
    sequencer.post({sequencer.now(), action});
}

} // namespace

void playBriefly(Score score, std::uint64_t seed) {
    constexpr std::size_t steps = 16;
    constexpr std::size_t stepsWithStart = 6;
    constexpr std::size_t mostVoices = 200;
    const Frames step = toFrames({400}, rate);

    replaceFilesWithTones(score);
    const std::vector<Action> starts = startsOf(score);
    const std::vector<Action> changes = changesOf(score);
    if (starts.empty()) {
        return;
    }
    ToneCatalog media;
    Diagnostics diagnostics;
    RandomStream random(seed, 0);
    Sequencer sequencer(score, media, diagnostics, {.rate = rate, .seed = seed});
    const std::size_t first = random.below(starts.size());
    for (std::size_t at = 0; at < steps && sequencer.timeline().voices.size() < mostVoices; ++at) {
        if (at < std::min(stepsWithStart, starts.size())) {
            start(score, starts[(first + at) % starts.size()], sequencer);
        }
        if (at > 0 && !changes.empty()) {
            sequencer.post({sequencer.now(), changes[random.below(changes.size())]});
        }
        sequencer.advanceTo(sequencer.now() + step);
    }
    if (sequencer.timeline().voices.size() >= mostVoices) {
        return;
    }

    // A later window would first warm up the effects, for as long as they say that they ring.
    Mixer mixer(sequencer.timeline(), media.store);
    std::array<float, 1024> stereo{};
    mixer.render({}, stereo);
    mixer.tail();
    Mixer dry(sequencer.timeline(), media.store, {.busEffects = false});
    dry.render(FramePos{} + step * static_cast<std::int64_t>(random.below(steps)), stereo);
}

} // namespace segue::fuzz
