#include "mixer/mix_plan.hpp"

#include "mixer/effects/stock_effects.hpp"
#include "mixer/source/voice_source.hpp"
#include "mixer/strip_processor.hpp"

namespace segue::mixing {
namespace {

bool mayHoldState(const Strip& strip, std::span<const EffectUse> effects) {
    return std::ranges::any_of(effects, isInUse) || ToneFilter::mayFilter(strip.lowpass) ||
           ToneFilter::mayFilter(strip.highpass) || ToneFilter::mayFilter(strip.outputLowpass) ||
           ToneFilter::mayFilter(strip.outputHighpass);
}

bool mayRingLonger(const EffectUse& use) {
    return std::ranges::any_of(use.parameters,
                               [](const auto& named) { return boundsMayWiden(named.second); });
}

/// Whether nothing hears what its filters and effects give out after its end.
bool losesItsRing(const Voice& voice) {
    const auto shuts = [&](const Fade& fade) {
        return fade.to == 0 && fade.range.end <= voice.span.end;
    };
    const auto isMeter = [](const EffectUse& use) { return use.effect->type == EffectType::meter; };
    return std::ranges::any_of(voice.fades, shuts) && std::ranges::none_of(voice.effects, isMeter);
}

void addUnlessNeutral(std::vector<const Control*>& controls, const Control& control) {
    if (mayBeOn(control)) {
        controls.push_back(&control);
    }
}

void passThrough(GainPath& path, const Strip& strip, const Control& exitLevel, std::size_t next) {
    addUnlessNeutral(path.decibels, strip.decibels);
    addUnlessNeutral(path.decibels, exitLevel);
    addUnlessNeutral(path.pans, strip.panLeftRight);
    path.destination = next;
}

} // namespace

MixPlan::MixPlan(const Timeline& timeline, MixOptions options, MeterBoard& meters)
    : timeline_(timeline), options_(std::move(options)), meters_(meters),
      index_([this](std::size_t voice) { return reachOf(voice); }) {}

void MixPlan::update() {
    while (busses_.size() < timeline_.busses.size()) {
        addBus(timeline_.busses[busses_.size()]);
    }
    for (const std::size_t position : mayRingLonger_) {
        planVoice(position);
    }
    while (voices_.size() < timeline_.voices.size()) {
        addVoice(voices_.size());
    }
    for (; signalsSeen_ < timeline_.signals.size(); ++signalsSeen_) {
        parametersHeard_.insert(timeline_.signals[signalsSeen_].gameParameter);
    }
    hearsMeters_ = std::ranges::any_of(parametersMetered_, [&](ShortId parameter) {
        return parametersHeard_.contains(parameter);
    });
}

void MixPlan::settleBefore(FramePos end) {
    const FramePos settled = end + longest_.latency;
    index_.settleBefore(settled);
    std::erase_if(mayRingLonger_, [&](std::size_t voice) { return reachOf(voice).end < settled; });
}

Timing MixPlan::pathAfter(const Strip& strip) const {
    Timing path = pathFrom(strip.bus);
    for (const Send& send : strip.sends) {
        path = inParallel(path, pathFrom(send.bus));
    }
    return path;
}

void MixPlan::addBus(const BusStrip& bus) {
    const Timing own = StripProcessor(effectsOf(bus), {&timeline_}).timing(bus, timeline_.rate);
    // Folding a bus with sends into the paths would multiply them at every level.
    const bool sums = mayHoldState(bus, effectsOf(bus)) || !bus.sends.empty();
    if (sums) {
        summing_.push_back(busses_.size());
        holdsState_ = true;
    }
    busses_.push_back({sums, inSeries(own, pathAfter(bus))});
    longest_.latency = std::max(longest_.latency, busses_.back().path.latency);
}

void MixPlan::addVoice(std::size_t position) {
    voices_.emplace_back();
    if (options_.voices && !options_.voices(position)) {
        return;
    }
    const Voice& voice = timeline_.voices[position];
    holdsState_ |= mayHoldState(voice, voice.effects);
    planVoice(position);
    if (std::ranges::any_of(voice.effects, mayRingLonger)) {
        mayRingLonger_.push_back(position);
    }
    noteUse(voice, voice.effects, voice.span.begin);
    index_.add(position);
}

Timing MixPlan::timingOf(const Voice& voice, FramePos horizon) const {
    return mayHoldState(voice, voice.effects)
               ? StripProcessor(voice.effects, {&timeline_, horizon}).timing(voice, timeline_.rate)
               : Timing{};
}

/// A move counts only if the voice still rings when it starts. Live play knows of no later one,
/// and must end the ring on the same frame as a render does.
void MixPlan::planVoice(std::size_t position) {
    const Voice& voice = timeline_.voices[position];
    Timing own = timingOf(voice, voice.span.end);
    for (Frames seen; !voice.effects.empty() && seen < own.memory;) {
        seen = own.memory;
        own = inParallel(own, timingOf(voice, voice.span.end + seen));
    }
    const Timing path = inSeries(own, pathAfter(voice));
    voices_[position] = {path.latency, own.memory, mayHoldState(voice, voice.effects)};
    longest_ = inParallel(longest_, path);
    if (path.memory > Frames{}) {
        firstRemembered_ = std::min(firstRemembered_, reachOf(position).begin);
    }
}

/// A guess: a Meter takes its parameter over when the first voice reaches it, and keeps it.
void MixPlan::noteUse(const Strip& strip, std::span<const EffectUse> effects, FramePos since) {
    for (const EffectUse& use : effects) {
        if (use.effect->type == EffectType::meter && use.effect->meterOutput != 0 && isInUse(use)) {
            meters_.connect(use.effect->meterOutput, since, meterFloor(use));
            parametersMetered_.insert(use.effect->meterOutput);
        }
    }
    const auto reach = [&](std::size_t bus) {
        if (bus != noIndex && since < busses_[bus].firstUse) {
            busses_[bus].firstUse = since;
            noteUse(timeline_.busses[bus], effectsOf(timeline_.busses[bus]), since);
        }
    };
    reach(strip.bus);
    for (const Send& send : strip.sends) {
        reach(send.bus);
    }
}

FramePos MixPlan::warmUpFor(FramePos at) const {
    // What a Meter drives settles only after the Meter has.
    const Frames whole = longest_.memory * (hearsMeters_ ? 2 : 1);
    const Frames memory = std::min(whole, options_.longestWarmUp.value_or(whole));
    return gridPointBefore(std::min(at, std::max(at - memory, firstRemembered_)) -
                           longest_.latency);
}

std::span<const EffectUse> MixPlan::effectsOf(const BusStrip& bus) const {
    return options_.busEffects ? bus.effects : std::span<const EffectUse>{};
}

std::vector<GainPath> MixPlan::pathsFrom(const Strip& strip) const {
    std::vector<GainPath> paths;
    for (const Send& send : strip.sends) {
        // Without its echoes, that bus would add only a second copy of the dry sound.
        if (!options_.busEffects && timeline_.busses[send.bus].hasEffect(makesEchoes)) {
            continue;
        }
        passThrough(paths.emplace_back(GainPath{.isSend = true}), strip, send.decibels, send.bus);
    }
    passThrough(paths.emplace_back(), strip, strip.outputDecibels, strip.bus);
    for (GainPath& path : paths) {
        while (path.destination != noIndex && !busses_[path.destination].sums) {
            const BusStrip& bus = timeline_.busses[path.destination];
            passThrough(path, bus, bus.outputDecibels, bus.bus);
        }
    }
    return paths;
}

std::vector<std::size_t> MixPlan::voicesOf(FrameRange range) const {
    return index_.find({range.begin, range.end + longest_.latency});
}

FrameRange MixPlan::reachOf(std::size_t voice) const {
    const FrameRange span = timeline_.voices[voice].span;
    const Frames ring = resamplerRing(timeline_.rate);
    const VoicePlan& plan = voices_[voice];
    const Frames ringOut = plan.ringOut > plan.lead && losesItsRing(timeline_.voices[voice])
                               ? plan.lead
                               : plan.ringOut;
    return {gridPointBefore(span.begin - ring), gridPointAfter(span.end + ring + ringOut)};
}

} // namespace segue::mixing
