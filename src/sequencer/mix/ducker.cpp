#include "sequencer/mix/ducker.hpp"

#include <utility>

namespace segue {

Ducker::Ducker(Stage& stage, SignalBoard& signals) : stage_(stage), signals_(signals) {
    for (const auto& [id, bus] : stage.score.busses) {
        for (const Ducking& duck : bus.ducks) {
            sources_.try_emplace(id, stage.agenda);
            ducks_[{duck.bus, duck.target}];
        }
    }
}

std::optional<SignalIndex> Ducker::duckOf(ShortId bus, Property target) {
    const bool canBeDucked = target == Property::volume || target == Property::busVolume;
    const auto duck = canBeDucked ? ducks_.find({bus, target}) : ducks_.end();
    if (duck == ducks_.end()) {
        return std::nullopt;
    }
    if (!duck->second) {
        duck->second = signals_.add({});
    }
    return duck->second;
}

void Ducker::voiceStarted(ShortId outputBus) {
    for (const Bus* bus = stage_.score.bus(outputBus); bus != nullptr;
         bus = stage_.score.bus(bus->parent)) {
        if (const auto source = sources_.find(bus->identity.id); source != sources_.end()) {
            ++source->second.voices;
            source->second.recovery.cancel();
            setDucking(*bus, true);
        }
    }
}

void Ducker::voiceEnded(ShortId outputBus) {
    for (const Bus* bus = stage_.score.bus(outputBus); bus != nullptr;
         bus = stage_.score.bus(bus->parent)) {
        const auto source = sources_.find(bus->identity.id);
        if (source != sources_.end() && --source->second.voices == 0) {
            const Frames wait = std::max(stage_.frames(bus->duckRecovery), Frames{});
            source->second.recovery.set(stage_.now + wait,
                                        [this, bus] { setDucking(*bus, false); });
        }
    }
}

void Ducker::setDucking(const Bus& bus, bool ducking) {
    if (std::exchange(sources_.at(bus.identity.id).ducking, ducking) == ducking) {
        return;
    }
    for (const Ducking& duck : bus.ducks) {
        double total = 0;
        for (const auto& [id, source] : sources_) {
            for (const Ducking& other : stage_.score.bus(id)->ducks) {
                const bool counts =
                    source.ducking && other.bus == duck.bus && other.target == duck.target;
                total += counts ? other.volume.value : 0;
            }
        }
        if (const Bus* target = stage_.score.bus(duck.bus)) {
            signals_.move(*duckOf(duck.bus, duck.target), std::max(total, target->maxDuck.value),
                          stage_.grid.fadeLength(ducking ? duck.fadeOut : duck.fadeIn), duck.shape,
                          Move::Glide::inGain);
        }
    }
}

} // namespace segue
