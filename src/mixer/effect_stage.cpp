#include "mixer/effect_stage.hpp"

#include <ranges>

namespace segue::mixing {
namespace {

/// Of all strips in turn, little enough to stay in the cache.
constexpr Frames effectBlock{2048};

} // namespace

void EffectStage::reset() {
    voices_.clear();
    busses_.clear();
    meters_.forgetReadings();
}

void EffectStage::prepare(const VoiceStage& voices) {
    const Timeline& timeline = plan_.timeline();
    std::map<std::size_t, StripProcessor> sounding;
    for (const VoiceStage::Player& player : voices.players()) {
        if (player.needsState) {
            sounding.insert(voices_.extract(player.position));
            sounding.try_emplace(player.position, player.controls.voice->effects,
                                 Foresight{&timeline});
        }
    }
    voices_ = std::move(sounding);

    busFeeds_.clear();
    for (const std::size_t position : plan_.summingBusses()) {
        const BusStrip& bus = timeline.busses[position];
        auto& processor =
            busses_.try_emplace(position, plan_.effectsOf(bus), Foresight{&timeline}).first->second;
        for (GainPath& path : plan_.pathsFrom(bus)) {
            busFeeds_[path.destination].push_back({&processor, std::move(path)});
        }
    }
}

void EffectStage::run(VoiceStage& voices) {
    prepare(voices);
    const StereoView output = voices.output();
    // A Meter's reading must be there for the very next step.
    const Frames most = plan_.heardMeters() != nullptr ? controlPeriod : effectBlock;
    forEachPart(output.range, most, [&](FrameRange block) {
        for (const VoiceStage::Player& player : voices.players()) {
            if (player.needsState) {
                runVoice(player, block);
            }
        }
        for (const std::size_t bus : plan_.summingBusses() | std::views::reverse) {
            runBus(bus, voices, block);
        }
        gather(noIndex, voices, output.slice(block));
    });
}

void EffectStage::runVoice(const VoiceStage::Player& player, FrameRange block) {
    StripProcessor& processor = voices_.at(player.position);
    const FrameRange steps = intersection({processor.inputEnd().value_or(block.begin),
                                           block.end + plan_.leadOfVoice(player.position)},
                                          plan_.reachOf(player.position));
    if (!steps.empty()) {
        const StereoView input = processor.openInput(steps, block.begin);
        VoiceStage::read(player, input);
        processor.process({&player.controls, player.controls.voice, &meters_, input});
    }
}

void EffectStage::runBus(std::size_t bus, VoiceStage& voices, FrameRange block) {
    StripProcessor& processor = busses_.at(bus);
    const StereoView input = processor.openInput(shifted(block, plan_.leadOf(bus)), block.begin);
    if (const auto* inlet = voices.inlet(bus)) {
        std::ranges::copy(inlet->sum.slice(input.range).samples(), input.data);
    }
    gather(bus, voices, input);
    const ControlReader controls = busControls();
    processor.process({&controls, &plan_.timeline().busses[bus], &meters_, input});
}

void EffectStage::gather(std::size_t bus, VoiceStage& voices, StereoView sum) {
    if (const auto* inlet = voices.inlet(bus)) {
        for (const VoiceStage::Feed& feed : inlet->deferred) {
            if (feed.player->needsState) {
                voices_.at(feed.player->position).mixInto(*feed.path, feed.player->controls, sum);
            } else {
                voices.mix(feed, sum);
            }
        }
    }
    for (const BusFeed& feed : busFeeds_[bus]) {
        feed.bus->mixInto(feed.path, busControls(), sum);
    }
}

} // namespace segue::mixing
