#include "sequencer/mix/voice_pool.hpp"

#include "base/limits.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue {

std::vector<const Mixable*> limitersOf(const Score& score, const Node& node) {
    std::vector<const Mixable*> limiters;
    for (const Node* at = &node; at != nullptr;
         at = at->limit.ignoreParent ? nullptr : score.node(at->parent)) {
        if (at->limit.voices > 0) {
            limiters.push_back(at);
        }
    }
    for (const Bus* at = score.bus(node.outputBus.value); at != nullptr;
         at = at->limit.ignoreParent ? nullptr : score.bus(at->parent)) {
        if (at->limit.voices > 0) {
            limiters.push_back(at);
        }
    }
    return limiters;
}

void reportMediaProblem(Diagnostics& diagnostics, Diagnostic problem, const Identity& user) {
    if (problem.object.empty()) {
        problem.object = user.label();
    }
    diagnostics.add(std::move(problem));
}

std::size_t VoicePool::start(Voice voice, Modulation modulation, std::function<void()> onEnd) {
    const Node& node = *stage_.score.node(voice.node);
    const std::size_t index = stage_.timeline.voices.size();
    if (live_.size() >= limits::simultaneousVoices) {
        refuseAtLimit(
            fmt::format("more than {} voices would sound at once", limits::simultaneousVoices),
            node.identity, "trigger it less often, or give it a playback limit");
    }
    if (index >= limits::voicesPerRender) {
        refuseAtLimit(
            fmt::format("the render would have more than {} voices", limits::voicesPerRender),
            node.identity, "render a shorter time");
    }
    if (!stage_.isOutline) {
        reportMedia(voice);
    }

    Live& live = live_.try_emplace(index, stage_.agenda).first->second;
    live.node = &node;
    live.limiters = limitersOf(stage_.score, node);
    live.envelopes = std::move(modulation.envelopes);
    live.onEnd = std::move(onEnd);
    live.end = voice.span.end;
    // A voice gets every term that it may ever need now: the mixer may have seen it before then.
    const auto addLevel = [&] {
        return voice.decibels.terms.emplace_back(Control::Term{signals_.add({})}).signal;
    };
    if (stage_.score.pausesFade) {
        live.pauseLevel = addLevel();
    }
    if (std::ranges::any_of(
            live.limiters, [](const Mixable* limiter) { return limiter->limit.useVirtualVoice; })) {
        live.virtualLevel = addLevel();
    }
    voice.span = {stage_.now, never};
    stage_.timeline.voices.push_back(std::move(voice));
    updateEnd(index, live);
    ducker_.voiceStarted(node.outputBus.value);
    enforceLimits(index);
    return index;
}

void VoicePool::reportMedia(const Voice& voice) {
    const MediaInfo& info = stage_.infoOf(*voice.media);
    const Identity& user = stage_.score.node(voice.node)->identity;
    if (info.problem) {
        reportMediaProblem(stage_.diagnostics, *info.problem, user);
    }
    for (const auto& remark : info.remarks) {
        stage_.diagnostics.add(remark);
    }
}

bool VoicePool::isSounding(std::size_t voice) const {
    return stage_.timeline.voices[voice].span.end > stage_.now;
}

void VoicePool::setEnd(std::size_t voice, FramePos end) {
    if (const auto live = live_.find(voice); live != live_.end() && live->second.end != end) {
        live->second.end = end;
        updateEnd(voice, live->second);
    }
}

void VoicePool::cut(std::size_t voice, FramePos at) {
    if (const auto live = live_.find(voice); live != live_.end() && at < live->second.cut) {
        live->second.cut = at;
        updateEnd(voice, live->second);
    }
}

void VoicePool::updateEnd(std::size_t voice, Live& live) {
    std::optional<FramePos> lastRelease;
    for (const auto& envelope : live.envelopes) {
        if (envelope.stopsPlayback) {
            lastRelease =
                std::max(lastRelease.value_or(FramePos{}), envelope.releaseAt + envelope.release);
        }
    }
    const FramePos end =
        std::max(std::min({live.end, live.cut, lastRelease.value_or(never), never}), stage_.now);
    stage_.timeline.voices[voice].span.end = end;
    live.alarm.set(end, [this, voice] { finish(voice); });
}

bool VoicePool::releaseEnvelopes(std::size_t voice) {
    const auto live = live_.find(voice);
    if (live == live_.end()) {
        return false;
    }
    for (auto& envelope : live->second.envelopes) {
        if (envelope.releaseAt > stage_.now) {
            envelope.releaseAt = stage_.now;
            signals_.move(envelope.signal, 0, envelope.release);
        }
    }
    updateEnd(voice, live->second);
    return std::ranges::any_of(live->second.envelopes, &RunningEnvelope::stopsPlayback);
}

void VoicePool::fadeTo(std::size_t voice, Decibels level, Frames length, CurveShape shape) {
    if (const auto live = live_.find(voice); live != live_.end() && live->second.pauseLevel) {
        signals_.move(*live->second.pauseLevel, level.value, length, shape, Move::Glide::inGain);
    }
}

void VoicePool::finish(std::size_t voice) {
    const auto entry = live_.find(voice);
    const auto onEnd = std::move(entry->second.onEnd);
    ducker_.voiceEnded(entry->second.node->outputBus.value);
    virtualVoices_ -= entry->second.isVirtual ? 1 : 0;
    live_.erase(entry);
    stage_.lastEnd = stage_.now;
    reviveVirtualVoices();
    if (onEnd) {
        onEnd();
    }
}

std::vector<std::size_t> VoicePool::heardUnder(const Mixable& limiter) const {
    std::vector<std::size_t> heard;
    for (const auto& [voice, live] : live_) {
        if (!live.isVirtual && isSounding(voice) &&
            std::ranges::count(live.limiters, &limiter) > 0) {
            heard.push_back(voice);
        }
    }
    return heard;
}

double VoicePool::limitOf(const Mixable& limiter) const {
    const double voices =
        std::round(controls_.read(limiter, Property::voiceLimit).value_or(limiter.limit.voices));
    return voices >= 1 ? voices : HUGE_VAL;
}

void VoicePool::enforceLimits(std::size_t newcomer) {
    for (const Mixable* limiter : live_.at(newcomer).limiters) {
        auto heard = heardUnder(*limiter);
        if (static_cast<double>(heard.size()) <= limitOf(*limiter)) {
            continue;
        }
        if (limiter->limit.discardNewest) {
            std::ranges::reverse(heard);
        }
        const auto loser = *std::ranges::min_element(
            heard, {}, [this](std::size_t voice) { return live_.at(voice).node->priority.value; });
        if (limiter->limit.useVirtualVoice) {
            live_.at(loser).isVirtual = true;
            ++virtualVoices_;
            signals_.move(*live_.at(loser).virtualLevel, silence.value, {});
        } else {
            cut(loser, stage_.now);
        }
    }
}

/// A guess: a virtual voice keeps its time, and is heard again as soon as there is room.
void VoicePool::reviveVirtualVoices() {
    for (auto entry = live_.begin(); virtualVoices_ > 0 && entry != live_.end(); ++entry) {
        Live& live = entry->second;
        const auto hasRoom = [this](const Mixable* limiter) {
            return static_cast<double>(heardUnder(*limiter).size()) < limitOf(*limiter);
        };
        if (live.isVirtual && std::ranges::all_of(live.limiters, hasRoom)) {
            live.isVirtual = false;
            --virtualVoices_;
            signals_.move(*live.virtualLevel, 0, {});
        }
    }
}

} // namespace segue
