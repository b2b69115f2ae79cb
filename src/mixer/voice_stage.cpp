#include "mixer/voice_stage.hpp"

#include "mixer/effects/effect_chain.hpp"

namespace segue::mixing {

void VoiceStage::run(FrameRange range) {
    range_ = range;
    players_.clear();
    inlets_.clear();
    openInlet(noIndex);
    const auto voices = plan_.voicesOf(range);
    for (const bool mayHoldState : {false, true}) {
        for (const std::size_t position : voices) {
            if (plan_.voiceMayHoldState(position) == mayHoldState) {
                addPlayer(position);
            }
        }
    }
    auto blend = steadyBlend();
    if (blend && blend == summed_) {
        return;
    }
    summed_.reset();
    fetch();
    for (auto& [bus, inlet] : inlets_) {
        sum(inlet);
    }
    summed_ = std::move(blend);
}

std::optional<VoiceStage::Blend> VoiceStage::steadyBlend() const {
    if (plan_.holdsState()) {
        return std::nullopt;
    }
    Blend blend{.length = range_.length(), .resampledOrder = inlets_.at(noIndex).resampled.order()};
    for (const auto [player, path] : inlets_.at(noIndex).deferred) {
        auto excerpt = player->source.excerptOf(range_);
        const auto gain = excerpt ? steadyGain(*path, player->controls, range_) : std::nullopt;
        if (!excerpt || !gain) {
            return std::nullopt;
        }
        blend.parts.emplace_back(std::move(*excerpt), *gain);
    }
    return blend;
}

void VoiceStage::addPlayer(std::size_t position) {
    const Timeline& timeline = plan_.timeline();
    const Voice& voice = timeline.voices[position];
    // A voice with state is played in time order, so only the store can spare its later passes.
    const bool isKept = plan_.keepsResampled() || plan_.voiceMayHoldState(position);
    const VoiceSource source(voice, timeline, media_, isKept ? &media_.cache() : nullptr);
    if (source.audible().empty()) {
        return;
    }
    Player& player = players_.emplace_back(
        Player{position, source, {&timeline, plan_.heardMeters(), &voice}, plan_.pathsFrom(voice)});
    player.needsState = needsState(player);
    for (GainPath& path : player.paths) {
        path.scale = source.isMono() ? minusThreeDecibels : 1;
        path.fades = voice.fades;
        openInlet(path.destination).deferred.push_back({&player, &path});
    }
    // With a send, it would be resampled once for each path.
    if (!timeline.isLinear && !isKept && player.paths.size() == 1) {
        Inlet& inlet = openInlet(player.paths[0].destination);
        player.pooled =
            inlet.resampled.take(player.source, player.paths[0], player.controls, inlet.sum.range);
    }
}

bool VoiceStage::needsState(const Player& player) const {
    const Voice& voice = *player.controls.voice;
    const FrameRange points{gridPointBefore(range_.begin),
                            gridPointAfter(range_.end) + plan_.leadOfVoice(player.position)};
    const auto filters = [&](const Control& amount) {
        return !player.controls.isSteady(amount, points) ||
               player.controls.at(amount, points.begin) > 0;
    };
    return std::ranges::any_of(voice.effects, isInUse) || filters(voice.lowpass) ||
           filters(voice.highpass) || filters(voice.outputLowpass) || filters(voice.outputHighpass);
}

VoiceStage::Inlet& VoiceStage::openInlet(std::size_t bus) {
    const auto [entry, isNew] = inlets_.try_emplace(bus);
    if (isNew) {
        sums_.resize(std::max(sums_.size(), inlets_.size()));
        entry->second.sum = sums_[inlets_.size() - 1].viewOf(shifted(range_, plan_.leadOf(bus)));
    }
    return entry->second;
}

void VoiceStage::fetch() {
    std::vector<std::pair<Player*, FrameRange>> wanted;
    for (Player& player : players_) {
        const FrameRange range = intersection(shifted(range_, plan_.leadOfVoice(player.position)),
                                              player.needsState ? plan_.reachOf(player.position)
                                                                : player.source.audible());
        const auto isSilent = [&](const GainPath& path) {
            return isShut(path, player.controls, range);
        };
        if (wanted.size() < RecentReads::capacity && !range.empty() && player.pooled.empty() &&
            (player.needsState || !std::ranges::all_of(player.paths, isSilent))) {
            wanted.emplace_back(&player, range);
        }
    }
    // Threads with neighbouring batches start on different voices, and so decode side by side.
    const std::size_t first = worker_ * wanted.size() / workers_;
    reads_.startBatch();
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const auto [player, range] = wanted[(first + i) % wanted.size()];
        player->fetched = reads_.read(player->source, range);
    }
}

void VoiceStage::sum(Inlet& inlet) {
    const bool hasPools = !inlet.resampled.empty();
    if (hasPools) {
        inlet.sum.clear();
        inlet.resampled.addTo(inlet.sum);
    }
    SteadySum steady(inlet.sum,
                     hasPools ? SteadySum::Start::fromContents : SteadySum::Start::fromSilence);
    auto feed = inlet.deferred.begin();
    for (; feed != inlet.deferred.end() && !feed->player->needsState; ++feed) {
        const Player& player = *feed->player;
        const auto gain = steadyGain(*feed->path, player.controls, inlet.sum.range);
        if (!gain && plan_.heardMeters() != nullptr) {
            break;
        }
        if (gain && player.fetched.covers(inlet.sum.range)) {
            steady.add(player.fetched.slice(inlet.sum.range).data, *gain);
        } else if (gain != StereoGain{0, 0}) {
            steady.flush();
            mix(*feed, inlet.sum);
        }
    }
    steady.flush();
    inlet.deferred.erase(inlet.deferred.begin(), feed);
}

const VoiceStage::Inlet* VoiceStage::inlet(std::size_t bus) const {
    const auto found = inlets_.find(bus);
    return found == inlets_.end() ? nullptr : &found->second;
}

void VoiceStage::read(const Player& player, StereoView into) {
    if (player.fetched.covers(into.range)) {
        std::ranges::copy(player.fetched.slice(into.range).samples(), into.data);
    } else {
        player.source.read(into);
    }
}

void VoiceStage::mix(const Feed& feed, StereoView to) {
    FrameRange rest = to.range;
    for (const FrameRange pooled : feed.player->pooled) {
        if (const FrameRange gap = intersection(rest, {rest.begin, pooled.begin}); !gap.empty()) {
            mixUnpooled(feed, to.slice(gap));
        }
        rest.begin = std::max(rest.begin, pooled.end);
    }
    if (!rest.empty()) {
        mixUnpooled(feed, to.slice(rest));
    }
}

void VoiceStage::mixUnpooled(const Feed& feed, StereoView to) {
    const Player& player = *feed.player;
    const FrameRange range = intersection(player.source.audible(), to.range);
    if (range.empty()) {
        return;
    }
    if (player.fetched.covers(range)) {
        mixAlong(*feed.path, player.controls, player.fetched.slice(range), to);
    } else if (!isShut(*feed.path, player.controls, range)) {
        const StereoView samples = scratch_.viewOf(range);
        player.source.read(samples);
        mixAlong(*feed.path, player.controls, samples, to);
    }
}

} // namespace segue::mixing
