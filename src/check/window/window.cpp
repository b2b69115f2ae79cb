#include "check/window/window.hpp"

#include "check/audio/faults.hpp"
#include "check/window/sides.hpp"
#include "mixer/mixer.hpp"

#include <algorithm>
#include <utility>

namespace segue {
namespace {

/// The longest of Wwise's delays. A reverb's older echoes are too faint to cover a fault.
constexpr Milliseconds coveringEchoes{2000};

bool meetsAt(const Seam& seam, const Timeline& timeline, std::size_t index, FrameRange near) {
    const Voice& voice = timeline.voices[index];
    if (seam.join >= timeline.joins.size()) {
        return index == seam.voice || near.contains(voice.span.begin) ||
               near.contains(voice.span.end);
    }
    const Join& join = timeline.joins[seam.join];
    switch (join.kind) {
    case Join::Kind::soundStep:
        return index == join.from || index == join.to;
    case Join::Kind::trackSwitch:
        return voice.node == join.container && voice.play == join.from;
    case Join::Kind::stinger:
        return voice.play == join.to;
    default:
        // A transition also cuts the pickup of a segment that will not play now.
        return voice.play != noIndex &&
               (voice.play == join.from || voice.play == join.to ||
                near.contains(voice.span.begin) || near.contains(voice.span.end));
    }
}

void findOwnEdges(const Score& score, const Timeline& timeline, const Voice& voice,
                  SeamWindow::Part& part) {
    if (voice.clip == nullptr || voice.clip->isMidi || voice.play >= timeline.plays.size()) {
        return;
    }
    const SegmentPlay& play = timeline.plays[voice.play];
    const Node* node = score.node(play.segment);
    const Segment* segment = node != nullptr ? node->as<Segment>() : nullptr;
    if (segment == nullptr) {
        return;
    }
    const double entry = voice.pace.elapsedAt(play.cues.begin);
    const auto isAt = [&](FramePos edge, Milliseconds inSource) {
        const Frames own = toFrames(voice.clip->playAt + inSource - segment->entry, timeline.rate);
        return std::abs(voice.pace.elapsedAt(edge) - entry - static_cast<double>(own.count)) < 3;
    };
    part.ownStart = isAt(voice.span.begin, voice.clip->begin);
    part.ownStop = isAt(voice.span.end, voice.clip->end);
}

FrameRange contextOf(const Seam& seam, const Timeline& timeline) {
    FrameRange sides{seam.at - Frames{never.index}, never};
    if (seam.kind == Seam::Kind::loopWrap || seam.kind == Seam::Kind::playlistStep) {
        const Join& join = timeline.joins.at(seam.join);
        sides = {timeline.plays.at(join.from).cues.begin, timeline.plays.at(join.to).cues.end};
    } else if (seam.kind == Seam::Kind::soundStep) {
        const Join& join = timeline.joins.at(seam.join);
        sides = {timeline.voices.at(join.from).span.begin, timeline.voices.at(join.to).span.end};
    }
    return {seam.at - Frames{(seam.at - sides.begin).count / 2},
            seam.at + Frames{(sides.end - seam.at).count / 2}};
}

FrameRange contextOfLoop(const Seam& seam, const Timeline& timeline, MediaCatalog& media) {
    const Voice& voice = timeline.voices.at(seam.voice);
    const double sourceHertz =
        media.info(*voice.media).rate.hertz * voice.pace.stepAt(seam.at).speed;
    const auto pass = static_cast<double>(voice.loop->region.length().count);
    const Frames half = nearestFrames(pass / 2 * timeline.rate.hertz / sourceHertz);
    return {seam.at - half, seam.at + half};
}

bool isContinuous(const Score& score, const Seam& seam) {
    switch (seam.kind) {
    case Seam::Kind::end:
    case Seam::Kind::stinger:
    case Seam::Kind::trackSwitch:
    case Seam::Kind::clipEdge:
        return false;
    case Seam::Kind::clipRepeat:
    case Seam::Kind::soundLoop:
        return true;
    case Seam::Kind::soundStep: {
        using Transition = RandomSequence::Transition;
        const Node* owner = score.node(seam.owner);
        const RandomSequence* list = owner != nullptr ? owner->as<RandomSequence>() : nullptr;
        return list != nullptr && (list->transition == Transition::sampleAccurate ||
                                   list->transition == Transition::crossfadeAmplitude ||
                                   list->transition == Transition::crossfadePower);
    }
    default:
        return seam.from != 0 && seam.to != 0;
    }
}

/// A send to a bus whose echoes are left out would add only a second copy of the dry sound.
void dropUnheardSends(Strip& strip, const SeamWindow& window, BusEffects heard) {
    if (heard == BusEffects::all) {
        return;
    }
    const auto isLeftOut = heard == BusEffects::onlyGains ? makesEchoes : isReverb;
    std::erase_if(strip.sends, [&](const Send& send) {
        return window.timeline.busses[send.bus].hasEffect(isLeftOut);
    });
}

/// A Gain holds no state, so it can join the fader when the other effects are left out.
void keepOnlyGains(BusStrip& bus, const SeamWindow& window) {
    const auto valueAtSeam = [&](SignalIndex signal) {
        return window.timeline.signals.at(signal).at(window.at);
    };
    for (const EffectUse& use : std::exchange(bus.effects, {})) {
        const auto gain = use.parameters.find("FullBandGain");
        if (gain != use.parameters.end() && use.bypass.evaluate(valueAtSeam) == 0) {
            bus.decibels.constant += gain->second.constant;
            std::ranges::copy(gain->second.terms, std::back_inserter(bus.decibels.terms));
        }
    }
}

std::vector<BusStrip> bussesOf(const SeamWindow& window, BusEffects heard) {
    std::vector<BusStrip> busses = window.timeline.busses;
    for (BusStrip& bus : busses) {
        dropUnheardSends(bus, window, heard);
        if (heard == BusEffects::onlyGains) {
            keepOnlyGains(bus, window);
        } else if (heard == BusEffects::noReverbs) {
            std::erase_if(bus.effects,
                          [](const EffectUse& use) { return isReverb(use.effect->type); });
        }
    }
    return busses;
}

void addNameOnce(const Voice& voice, std::vector<std::string>& names) {
    if (std::ranges::count(names, voice.media->name) == 0) {
        names.push_back(voice.media->name);
    }
}

} // namespace

Timeline playPastSeam(const Score& score, MediaCatalog& media, const Seam& seam,
                      Milliseconds after) {
    Diagnostics ignored;
    return playRecipe(score, media, ignored, seam.recipe, endPastSeam(score, seam, after));
}

FramePos endPastSeam(const Score& score, const Seam& seam, Milliseconds after) {
    const SampleRate rate = seam.recipe.rate;
    return seam.at + toFrames(after, rate) + Mixer::lookAhead(score, rate);
}

SeamWindow windowOf(const Score& score, MediaCatalog& media, const Seam& seam,
                    const Timeline& timeline) {
    SeamWindow window{.kind = seam.kind, .at = seam.at, .timeline = {.rate = timeline.rate}};
    const Frames reach = toFrames(judgedReach, timeline.rate);
    const FrameRange reached{std::max(FramePos{}, seam.at - reach), seam.at + reach};
    const Frames near = window.frames(seamWidth.count);
    // Enough to hear that sound has stopped, and too little to call the silence a level.
    FrameRange heard{seam.at, seam.at + window.frames(300)};
    std::vector<std::size_t> kept;
    for (std::size_t index = 0; index < timeline.voices.size(); ++index) {
        const Voice& voice = timeline.voices[index];
        if (intersection(voice.span, reached).empty()) {
            continue;
        }
        SeamWindow::Part part{sideOf(seam, timeline, index),
                              meetsAt(seam, timeline, index, {seam.at - near, seam.at + near})};
        findOwnEdges(score, timeline, voice, part);
        window.parts.push_back(part);
        heard = {std::min(heard.begin, voice.span.begin),
                 std::max(heard.end, voice.span.end + near)};
        kept.push_back(index);
    }
    window.range = intersection({heard.begin - near, heard.end}, reached);
    if (seam.kind == Seam::Kind::clipEdge) {
        const Voice& voice = timeline.voices.at(seam.voice);
        window.ownsOverlap = timeline.plays.at(voice.play).cues.contains(seam.at) &&
                             seam.at - voice.span.begin < voice.span.end - seam.at;
    }
    const bool wraps =
        (seam.kind == Seam::Kind::soundLoop || seam.kind == Seam::Kind::clipRepeat) &&
        timeline.voices.at(seam.voice).loop;
    window.context = intersection(window.range, wraps ? contextOfLoop(seam, timeline, media)
                                                      : contextOf(seam, timeline));
    window.continuous = isContinuous(score, seam);
    for (const std::size_t index : kept) {
        window.timeline.voices.push_back(timeline.voices[index]);
        window.timeline.voices.back().play = noIndex;
    }
    window.timeline.busses = timeline.busses;
    window.timeline.signals = timeline.signals;
    window.timeline.owned = timeline.owned;
    return window;
}

std::vector<std::string> unplayableIn(const SeamWindow& window, MediaCatalog& media) {
    const Frames near = window.frames(seamWidth.count);
    std::vector<std::string> names;
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        const Voice& voice = window.timeline.voices[index];
        const bool matters = window.parts[index].meets || (voice.span.begin <= window.at + near &&
                                                           voice.span.end >= window.at - near);
        if (matters && media.info(*voice.media).problem) {
            addNameOnce(voice, names);
        }
    }
    return names;
}

std::vector<std::string> missingIn(const SeamWindow& window, MediaStore& media) {
    std::vector<std::string> names = unplayableIn(window, media);
    const std::vector<Voice>& voices = window.timeline.voices;
    const auto isSilent = [&](const Voice& voice) { return isSilentFile(*voice.media, media); };
    if (names.empty() && std::ranges::all_of(voices, isSilent)) {
        std::ranges::for_each(voices, [&](const Voice& voice) { addNameOnce(voice, names); });
    }
    return names;
}

bool isSilentFile(const MediaSource& source, MediaStore& media) {
    return std::holds_alternative<MediaFile>(source.content) && !media.info(source).problem &&
           media.soundingRange(source).empty();
}

double streamFrameAt(const Voice& voice, FramePos at, SampleRate sourceRate, SampleRate rate) {
    return static_cast<double>(voice.sourceOffset.count) +
           voice.pace.elapsedAt(at) * sourceRate.hertz / rate.hertz;
}

Excerpt listenTo(std::vector<Voice> voices, const SeamWindow& window, MediaStore& media,
                 BusEffects effects) {
    struct Take {
        Timeline timeline;
        std::optional<Mixer> mixer;
    };
    const auto take = std::make_shared<Take>();
    take->timeline.rate = window.timeline.rate;
    for (Voice& voice : voices) {
        dropUnheardSends(voice, window, effects);
    }
    take->timeline.voices = std::move(voices);
    const auto render = [take, &window, &media, effects](FramePos from, std::span<float> stereo) {
        if (!take->mixer) {
            take->timeline.busses = bussesOf(window, effects);
            take->timeline.signals = window.timeline.signals;
            MixOptions options{.keepsResampled = true};
            if (effects == BusEffects::all) {
                options.longestWarmUp = toFrames(coveringEchoes, window.timeline.rate);
            }
            take->mixer.emplace(take->timeline, media, options);
        }
        take->mixer->render(from, stereo);
    };
    // A voice that is played on may outlast all that the window has.
    const FrameRange known{window.range.begin,
                           window.at + toFrames(judgedReach, window.timeline.rate)};
    Excerpt excerpt(window.timeline.rate, window.at, known, render);
    excerpt.narrowContext(window.context);
    return excerpt;
}

} // namespace segue
