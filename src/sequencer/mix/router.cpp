#include "sequencer/mix/router.hpp"

namespace segue {
namespace {

constexpr std::size_t slotsWithSettings = 4;

Property slotProperty(Property first, std::size_t slot) {
    return static_cast<Property>(static_cast<std::size_t>(first) + slot);
}

/// Calls `visit(blendTrack, gain)` for each blend track that `child` is on.
template <typename Visit>
void forBlendTracksOf(const Score& score, const Node& child, const Visit& visit) {
    const Node* parent = score.node(child.parent);
    if (const auto* blend = parent != nullptr ? parent->as<Blend>() : nullptr) {
        for (const auto& track : blend->tracks) {
            if (const auto gain = track.gainByChild.find(child.identity.id);
                gain != track.gainByChild.end()) {
                visit(track, gain->second);
            }
        }
    }
}

} // namespace

Strip Router::stripOf(const Node& node, const MediaSource& media, Modulation& voice) {
    const Score& score = stage_.score;
    Strip strip;
    if (score.filtersUseHighest) {
        strip.lowpass.combine = strip.highpass.combine = Control::Combine::highest;
    }
    for (const auto& [control, property] : {std::pair{&strip.decibels, Property::volume},
                                            std::pair{&strip.decibels, Property::makeUpGain},
                                            std::pair{&strip.lowpass, Property::lowpass},
                                            std::pair{&strip.highpass, Property::highpass}}) {
        addHierarchy(*control, node, property, voice);
        addBusses(*control, node, property, voice);
    }
    for (const Node* at = &node; at != nullptr; at = score.node(at->parent)) {
        controls_.addMute(strip.decibels, *at);
        addCrossfades(strip.decibels, *at, voice);
        nameUnrendered(*at);
    }
    addNormalization(strip.decibels, node, media);
    setEffects(strip, *score.node(node.effects.owner), node.effects.value, voice);
    setPanning(strip, *score.node(node.positioning.owner), node.positioning.value, voice);
    setSends(strip, *score.node(node.auxSends.owner), node.auxSends.value, voice);
    // A guess: the output bus volume and filters are those of the node that decides the bus.
    setOutput(strip, *score.node(node.outputBus.owner), node.outputBus.value, voice);
    return strip;
}

Control Router::pitchOf(const Node& node, Modulation& voice) {
    Control cents;
    addHierarchy(cents, node, Property::pitch, voice);
    addBusses(cents, node, Property::pitch, voice);
    return cents;
}

Control Router::speedOf(const Node& segment) {
    Control factor{.constant = 1, .combine = Control::Combine::product};
    addHierarchy(factor, segment, Property::playbackSpeed, shared_);
    return factor;
}

void Router::addHierarchy(Control& control, const Node& node, Property property,
                          Modulation& voice) {
    for (const Node* at = &node; at != nullptr; at = stage_.score.node(at->parent)) {
        controls_.add(control, *at, property, voice);
        forBlendTracksOf(stage_.score, *at, [&](const Blend::BlendTrack& track, const Curve&) {
            controls_.add(control, at->parent, track.settings, property, voice);
        });
    }
}

void Router::addBusses(Control& control, const Node& node, Property property, Modulation& voice) {
    for (const Bus* bus = stage_.score.bus(node.outputBus.value); bus != nullptr;
         bus = stage_.score.bus(bus->parent)) {
        controls_.add(control, *bus, property, voice);
        if (const auto duck = ducker_.duckOf(bus->identity.id, property)) {
            control.terms.push_back({*duck});
        }
    }
}

void Router::addCrossfades(Control& decibels, const Node& node, Modulation& voice) {
    forBlendTracksOf(stage_.score, node, [&](const Blend::BlendTrack& track, const Curve& gain) {
        const auto [entry, isNew] = crossfadesInDecibels_.try_emplace(&gain);
        if (isNew) {
            // Below 0 dB, a dB-scaled curve is interpolated in gain, so no shape is lost.
            Curve converted{gain.points, CurveScaling::decibels};
            for (auto& point : converted.points) {
                point.y = toDecibels(point.y).value;
            }
            entry->second = stage_.timeline.own(std::move(converted));
        }
        controls_.addRtpc(decibels, track.crossfadeInput, *entry->second, voice);
    });
}

void Router::addNormalization(Control& decibels, const Node& node, const MediaSource& media) {
    const Normalization& normalization = node.normalization.value;
    if (normalization.enabled) {
        const auto measured = stage_.media.loudness(media, normalization.measure);
        decibels.constant += measured ? normalization.target.value - measured->value : 0;
    }
}

void Router::setEffects(Strip& strip, const Mixable& owner, const std::vector<ShortId>& effects,
                        Modulation& voice) {
    namesUnrenderedEffects(owner, effects);
    for (std::size_t slot = 0; slot < effects.size(); ++slot) {
        const auto effect = stage_.score.effects.find(effects[slot]);
        if (effect == stage_.score.effects.end() || effect->second.type == EffectType::other) {
            continue;
        }
        EffectUse use{.effect = &effect->second};
        controls_.add(use.bypass, owner, Property::bypassAllEffects, voice);
        if (slot < slotsWithSettings) {
            controls_.add(use.bypass, owner, slotProperty(Property::bypassEffect0, slot), voice);
        }
        if (use.bypass.constant != 0 && use.bypass.terms.empty()) {
            continue;
        }
        for (const auto& [name, setting] : effect->second.parameters) {
            use.parameters[name] = controls_.effectParameter(effect->first, setting, voice);
        }
        if (isReverb(effect->second.type)) {
            stage_.reportApproximated("the effect " + effect->second.plugin, owner.identity);
        }
        strip.effects.push_back(std::move(use));
    }
}

bool Router::namesUnrenderedEffects(const Mixable& owner, const std::vector<ShortId>& effects) {
    const auto alwaysSet = [&](Property bypass) {
        const auto found = owner.settings.find(bypass);
        return found != owner.settings.end() && found->second.slider.value != 0 &&
               !found->second.setByActions && found->second.rtpcs.empty() &&
               found->second.states.empty();
    };
    bool any = false;
    for (std::size_t slot = 0; slot < effects.size(); ++slot) {
        const auto effect = stage_.score.effects.find(effects[slot]);
        const bool known = effect != stage_.score.effects.end();
        const bool bypassed =
            alwaysSet(Property::bypassAllEffects) ||
            (slot < slotsWithSettings && alwaysSet(slotProperty(Property::bypassEffect0, slot)));
        if (effects[slot] != 0 && !bypassed &&
            (!known || effect->second.type == EffectType::other)) {
            stage_.diagnostics.notRendered(known ? "the effect " + effect->second.plugin
                                                 : "effect " + std::to_string(effects[slot]) +
                                                       ", which is not loaded,",
                                           owner.identity.label(), owner.identity.file);
            any = true;
        }
    }
    return any;
}

void Router::setPanning(Strip& strip, const Mixable& owner, Positioning positioning,
                        Modulation& voice) {
    if (positioning.spatialized) {
        stage_.diagnostics.notRendered("3D positioning", owner.identity.label(),
                                       owner.identity.file);
    }
    if (positioning.balanceFade) {
        controls_.add(strip.panLeftRight, owner, Property::panLeftRight, voice);
        controls_.add(strip.panFrontRear, owner, Property::panFrontRear, voice);
    }
}

void Router::setSends(Strip& strip, const Mixable& owner, const std::vector<ShortId>& sends,
                      Modulation& voice) {
    for (std::size_t slot = 0; slot < std::min(sends.size(), slotsWithSettings); ++slot) {
        const Bus* bus = stage_.score.bus(sends[slot]);
        // Without its reverb, an aux bus would only add a second copy of the dry sound.
        if (bus == nullptr || namesUnrenderedEffects(*bus, bus->effects)) {
            continue;
        }
        if (feedsUnfinishedBus(sends[slot])) {
            stage_.diagnostics.notRendered("a send that feeds back into its own bus",
                                           owner.identity.label(), owner.identity.file);
            continue;
        }
        Send send{.bus = busStripOf(sends[slot])};
        controls_.add(send.decibels, owner, slotProperty(Property::auxSendVolume0, slot), voice);
        strip.sends.push_back(std::move(send));
    }
}

void Router::setOutput(Strip& strip, const Mixable& owner, ShortId bus, Modulation& voice) {
    controls_.add(strip.outputDecibels, owner, Property::outputBusVolume, voice);
    controls_.add(strip.outputLowpass, owner, Property::outputBusLowpass, voice);
    controls_.add(strip.outputHighpass, owner, Property::outputBusHighpass, voice);
    strip.bus = busStripOf(bus);
}

bool Router::feedsUnfinishedBus(ShortId id) const {
    for (const Bus* bus = stage_.score.bus(id); bus != nullptr;
         bus = stage_.score.bus(bus->parent)) {
        const auto strip = stripByBus_.find(bus->identity.id);
        if (strip != stripByBus_.end() && strip->second == noIndex) {
            return true;
        }
    }
    return false;
}

std::size_t Router::busStripOf(ShortId id) {
    const Bus* bus = stage_.score.bus(id);
    if (bus == nullptr) {
        return noIndex;
    }
    const auto [entry, isNew] = stripByBus_.try_emplace(id, noIndex);
    if (!isNew) {
        return entry->second;
    }
    BusStrip strip;
    strip.source = bus;
    controls_.add(strip.decibels, *bus, Property::busVolume, shared_);
    controls_.addMute(strip.decibels, *bus);
    if (const auto duck = ducker_.duckOf(id, Property::busVolume)) {
        strip.decibels.terms.push_back({*duck});
    }
    nameUnrendered(*bus);
    setEffects(strip, *bus, bus->effects, shared_);
    setPanning(strip, *bus, bus->positioning, shared_);
    setOutput(strip, *bus, bus->parent, shared_);
    setSends(strip, *bus, bus->auxSends, shared_);
    entry->second = stage_.timeline.busses.size();
    stage_.timeline.busses.push_back(std::move(strip));
    return entry->second;
}

void Router::nameUnrendered(const Mixable& object) {
    for (const auto& feature : object.unrendered) {
        stage_.diagnostics.notRendered(feature, object.identity.label(), object.identity.file);
    }
}

} // namespace segue
