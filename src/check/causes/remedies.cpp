#include "check/causes/remedies.hpp"

#include "check/audio/faults.hpp"
#include "check/window/edges.hpp"
#include "media/prediction.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace segue {
namespace {

template <typename Body>
const Body* bodyOf(const Score& score, ShortId id) {
    const Node* node = score.node(id);
    return node != nullptr ? node->as<Body>() : nullptr;
}

class RemedyList {
public:
    RemedyList(const CheckSource& source, const Seam& seam, const Fault& fault)
        : score_(source.score), media_(source.media), seam_(seam), fault_(fault),
          window_(windowOf(score_, media_, seam, playPastSeam(score_, media_, seam, judgedReach))) {
    }

    std::vector<Remedy> remedies() {
        const Milliseconds begin = toMilliseconds(fault_.offset, seam_.recipe.rate);
        switch (fault_.kind) {
        case DiagnosticKind::click:
            playPostExit();
            keepDcOffset();
            if (fault_.offset == Frames{}) {
                moveEnd(toMilliseconds(Frames{bestMatch()}, seam_.recipe.rate));
            }
            for (const double length : {10.0, 30.0}) {
                fadeInRule({length});
                fadeClips({length});
                crossfadeLoop({length});
            }
            break;
        case DiagnosticKind::gap: {
            // A pickup or a tail that lies between the hole and the seam is no part of the hole.
            const double end = (begin + fault_.length()).count;
            const double lead = end < -seamWidth.count ? end : 0;
            const double lag = begin > seamWidth ? begin.count : 0;
            // The edges of a gap are often smeared, so a little more may have to go.
            for (const double margin : {0.0, 5.0}) {
                closeGap({std::min(begin.count, 0.0) - lead - margin},
                         {std::max(end, 0.0) - lag + margin});
            }
            break;
        }
        case DiagnosticKind::tail:
            playPostExit();
            fadeOutAfter({500});
            fadeOutAfter({2000});
            break;
        case DiagnosticKind::level:
            if (fault_.blame == SeamSide::outgoing) {
                changeVolume(seam_.from, fault_.level().value);
            } else if (seam_.from != seam_.to) {
                changeVolume(seam_.to, -fault_.level().value);
            }
            break;
        case DiagnosticKind::clip:
            makeHeadroom();
            break;
        case DiagnosticKind::grid:
            moveEnd(fault_.length() * -1);
            break;
        default:
            break;
        }
        return std::move(list_);
    }

private:
    const Segment* leftAtExitCue() const {
        const bool byPlaylist =
            seam_.kind == Seam::Kind::loopWrap || seam_.kind == Seam::Kind::playlistStep;
        return byPlaylist ? bodyOf<Segment>(score_, seam_.from) : nullptr;
    }

    const Voice* loopingVoice() const {
        const auto found = std::ranges::find_if(window_.timeline.voices, [&](const Voice& voice) {
            return voice.loop && voice.media != nullptr && voice.span.contains(seam_.at);
        });
        const bool loops = seam_.kind == Seam::Kind::soundLoop;
        return loops && found != window_.timeline.voices.end() ? &*found : nullptr;
    }

    /// Leaves out the edits that change nothing.
    void add(std::string advice, std::initializer_list<std::vector<Edit>> parts) {
        Remedy remedy{std::move(advice)};
        for (const std::vector<Edit>& edits : parts) {
            std::ranges::copy_if(edits, std::back_inserter(remedy.edits),
                                 [](const Edit& edit) { return edit.before != edit.after; });
        }
        if (!remedy.edits.empty()) {
            list_.push_back(std::move(remedy));
        }
    }

    Edit edit(Edit::Object object, Edit::Field field, Edit::Value after) const {
        return makeEdit(score_, object, field, after);
    }

    /// These three are empty where no rule made the seam. A transition segment has its own
    /// settings.
    std::vector<Edit>
    editRule(Edit::Part part,
             std::initializer_list<std::pair<Edit::Field, Edit::Value>> values) const {
        const bool hasRule = seam_.kind == Seam::Kind::trackSwitch ||
                             (seam_.kind <= Seam::Kind::bridgeOut && seam_.rule != noIndex);
        std::vector<Edit> edits;
        for (const auto& [field, value] : values) {
            if (hasRule) {
                edits.push_back(edit({seam_.owner, part, seam_.rule}, field, value));
            }
        }
        return edits;
    }

    std::vector<Edit> setFade(SeamSide side, Milliseconds length, Milliseconds offset = {}) const {
        using enum Edit::Part;
        const Edit::Part out = seam_.kind == Seam::Kind::bridgeOut ? bridgeFadeOut : fadeOut;
        const Edit::Part in = seam_.kind == Seam::Kind::bridgeIn ? bridgeFadeIn : fadeIn;
        return editRule(side == SeamSide::outgoing ? out : in,
                        {{Edit::Field::fadeTime, length},
                         {Edit::Field::fadeOffset, offset},
                         {Edit::Field::fadeCurve, CurveShape::linear}});
    }

    std::vector<Edit> turnOnPostExit() const {
        return editRule(seam_.kind == Seam::Kind::bridgeOut ? Edit::Part::bridge : Edit::Part::rule,
                        {{Edit::Field::playPostExit, true}});
    }

    std::string sourceName() const {
        return seam_.kind == Seam::Kind::bridgeOut ? "transition segment" : "source";
    }

    void playPostExit() {
        if (seam_.kind != Seam::Kind::trackSwitch) {
            add(fmt::format("turn on Play post-exit for the rule's {}", sourceName()),
                {turnOnPostExit()});
        }
    }

    void fadeInRule(Milliseconds length) {
        // Wwise starts a fade-out up to a buffer early, which leaves a hole unless it has an
        // offset.
        if (score_.engineBuffer.count > 0 && fault_.blame != SeamSide::incoming) {
            add(fadeOutWithOffset(length), {setFade(SeamSide::outgoing, length, length)});
        }
        const std::string out =
            fmt::format("give the rule's {} a {:g} ms fade-out", sourceName(), length.count);
        const std::string in =
            fmt::format("{} a {:g} ms fade-in",
                        seam_.kind == Seam::Kind::bridgeIn ? "transition segment" : "destination",
                        length.count);
        const auto fadeOut = setFade(SeamSide::outgoing, length);
        const auto fadeIn = setFade(SeamSide::incoming, length);
        if (fault_.blame != SeamSide::incoming) {
            add(out, {fadeOut});
        } else {
            add("give the rule's " + in, {fadeIn});
        }
        add(out + ", and its " + in, {fadeOut, fadeIn});
    }

    std::string fadeOutWithOffset(Milliseconds length) const {
        return fmt::format("give the rule's {0} a {1:g} ms fade-out with an offset of {1:g} ms",
                           sourceName(), length.count);
    }

    void fadeOutAfter(Milliseconds length) {
        add(fadeOutWithOffset(length),
            {setFade(SeamSide::outgoing, length, length), turnOnPostExit()});
    }

    /// Fades the clips whose own edge is where the fault is.
    void fadeClips(Milliseconds length) {
        using enum Edit::Field;
        std::vector<Edit> edits;
        std::set<std::string> phrases;
        const auto isThere = [&](FramePos edge) {
            return std::abs((edge - seam_.at - fault_.offset).count) <= window_.frames(1).count;
        };
        for (std::size_t index = 0; index < window_.parts.size(); ++index) {
            const Voice& voice = window_.timeline.voices[index];
            const auto* track = bodyOf<Track>(score_, voice.node);
            const bool starts = window_.parts[index].ownStart && isThere(voice.span.begin);
            const bool stops = window_.parts[index].ownStop && isThere(voice.span.end);
            if (track == nullptr || voice.clip == nullptr || (!starts && !stops)) {
                continue;
            }
            const auto clip = voice.clip - track->subTracks.at(voice.subTrack).clips.data();
            const Edit::Object object{voice.node, Edit::Part::clip, static_cast<std::size_t>(clip),
                                      voice.subTrack};
            edits.push_back(edit(object, starts ? fadeInTime : fadeOutTime, length));
            edits.push_back(edit(object, starts ? fadeInCurve : fadeOutCurve, CurveShape::linear));
            phrases.insert(starts ? "a fade-in on each clip that starts there"
                                  : "a fade-out on each clip that ends there");
        }
        add(fmt::format("put {}, of {:g} ms", fmt::join(phrases, " and "), length.count), {edits});
    }

    /// By how many frames the outgoing side should run on, for its waveform to meet the incoming.
    FrameOffset bestMatch() {
        Excerpt would = listenTo(voicesPlayingOn(window_, media_, seam_.at), window_, media_,
                                 BusEffects::onlyGains);
        Excerpt joined = listenTo(voicesJoinedAt(window_, media_, seam_.at), window_, media_,
                                  BusEffects::onlyGains);
        // Music must stay on its grid.
        const FrameOffset reach = would.frames(loopingVoice() != nullptr ? 25 : 4);
        constexpr FrameOffset compared = 16;
        std::vector<double> errors(static_cast<std::size_t>(2 * reach));
        for (int channel = 0; channel < 2; ++channel) {
            // The incoming side, predicted backwards, is what the outgoing side should end on.
            std::vector<double> wanted = joined.channel(channel, 0, 768);
            std::ranges::reverse(wanted);
            extrapolate(wanted, fitWhitener({wanted}, 32), compared);
            const std::vector<double> around = would.channel(channel, -reach - compared, reach);
            for (std::size_t end = 0; end < errors.size(); ++end) {
                for (FrameOffset back = 0; back < compared; ++back) {
                    const double has = around[end + static_cast<std::size_t>(compared - 1 - back)];
                    errors[end] += std::pow(has - *(wanted.end() - compared + back), 2) /
                                   static_cast<double>(back + 1);
                }
            }
        }
        // Of those about as good as the best, the smallest move.
        const double goodEnough = std::ranges::min(errors) * 1.5 + 1e-9;
        FrameOffset best = -reach;
        for (FrameOffset shift = -reach; shift < reach; ++shift) {
            const bool matches = errors[static_cast<std::size_t>(shift + reach)] <= goodEnough;
            best = matches && std::abs(shift) < std::abs(best) ? shift : best;
        }
        return best;
    }

    static std::string movement(Milliseconds by) {
        return fmt::format("{:.2f} ms {}", std::abs(by.count), by.count < 0 ? "earlier" : "later");
    }

    void moveEnd(Milliseconds by) {
        if (by.count != 0) {
            moveCues(by, {});
            moveLoop(by, {}, {});
        }
    }

    void closeGap(Milliseconds endBy, Milliseconds startBy) {
        // The hole is measured in steps, so less than one is nothing.
        startBy = startBy.count < 1 ? Milliseconds{} : startBy;
        endBy = endBy.count > -1 ? Milliseconds{} : endBy;
        if (const Segment* segment = leftAtExitCue(); segment != nullptr && endBy.count < 0) {
            // A long gap is most likely whole bars too many.
            const double bar = score_.node(seam_.from)->clock.value.bar().count;
            if (const double bars = std::ceil(-endBy.count / bar - 0.1); -endBy.count > bar / 2) {
                moveCues({-bars * bar}, {});
            }
            // Most often the cue lies past the audio, whose end is known exactly.
            FramePos audioEnd{};
            for (const Voice& voice : window_.timeline.voices) {
                audioEnd =
                    voice.span.end < seam_.at ? std::max(audioEnd, voice.span.end) : audioEnd;
            }
            const Milliseconds exact = toMilliseconds(audioEnd - seam_.at, seam_.recipe.rate);
            endBy = std::abs(exact.count - endBy.count) < 2 ? exact : endBy;
        }
        moveCues(endBy, startBy);
        for (const double crossfade : {0.0, 10.0}) {
            moveLoop(endBy, startBy + Milliseconds{crossfade}, {crossfade});
        }
    }

    void moveCues(Milliseconds exitBy, Milliseconds entryBy) {
        const Segment* from = leftAtExitCue();
        const auto* to = bodyOf<Segment>(score_, seam_.to);
        std::vector<std::string> steps;
        std::vector<Edit> edits;
        if (from != nullptr && exitBy.count != 0) {
            edits = moveExit(*from, exitBy);
            steps.push_back(fmt::format(
                "the exit cue of {} {}, to {:.5f} s, with any clip that ends on it",
                score_.nodeName(seam_.from), movement(exitBy), (from->exit + exitBy).seconds()));
        }
        if (from != nullptr && to != nullptr && entryBy.count != 0) {
            edits.push_back(
                edit({seam_.to, Edit::Part::entryCue}, Edit::Field::time, to->entry + entryBy));
            steps.push_back(fmt::format("the entry cue of {} {}, to {:.5f} s",
                                        score_.nodeName(seam_.to), movement(entryBy),
                                        (to->entry + entryBy).seconds()));
        }
        add(fmt::format("move {}", fmt::join(steps, ", and ")), {edits});
    }

    /// With the clips that end on the cue.
    std::vector<Edit> moveExit(const Segment& segment, Milliseconds by) const {
        std::vector edits{
            edit({seam_.from, Edit::Part::exitCue}, Edit::Field::time, segment.exit + by)};
        for (const ShortId id : score_.node(seam_.from)->children) {
            const auto* track = bodyOf<Track>(score_, id);
            for (std::size_t subTrack = 0; track != nullptr && subTrack < track->subTracks.size();
                 ++subTrack) {
                const std::vector<Clip>& clips = track->subTracks[subTrack].clips;
                for (std::size_t at = 0; at < clips.size(); ++at) {
                    if (std::abs((clips[at].playAt + clips[at].end - segment.exit).count) < 0.05) {
                        edits.push_back(edit({id, Edit::Part::clip, at, subTrack},
                                             Edit::Field::trimEnd, clips[at].end + by));
                    }
                }
            }
        }
        return edits;
    }

    std::optional<Edit::Object> mediaOf(const Voice& voice) const {
        const auto index = static_cast<MediaIndex>(voice.media - score_.media.data());
        return index < score_.media.size()
                   ? std::optional(Edit::Object{voice.node, Edit::Part::media, index})
                   : std::nullopt;
    }

    /// The filter starts from rest, so the two ends of a whole file no longer meet.
    void keepDcOffset() {
        const Voice* voice = loopingVoice();
        if (const auto media = voice != nullptr ? mediaOf(*voice) : std::nullopt) {
            add("give it conversion settings that have Remove DC Offset off",
                {{edit(*media, Edit::Field::removeDcOffset, false)}});
        }
    }

    void crossfadeLoop(Milliseconds length) {
        moveLoop({}, {}, length);
        // A crossfade needs audio ahead of the loop's start.
        moveLoop({}, length, length);
    }

    void moveLoop(Milliseconds endBy, Milliseconds startBy, Milliseconds crossfade) {
        const Voice* voice = loopingVoice();
        if (voice == nullptr) {
            return;
        }
        const SampleRate rate = media_.info(*voice->media).rate;
        const Frames trimmed =
            toFrames(voice->media->edits.trimBegin.value_or(Milliseconds{}), rate);
        const FrameRange loop{voice->loop->region.begin + trimmed + toFrames(startBy, rate),
                              voice->loop->region.end + trimmed + toFrames(endBy, rate)};
        if (loop.empty() || loop.end - trimmed > FramePos{} + media_.info(*voice->media).length) {
            return;
        }
        std::string advice;
        if (endBy.count != 0 || startBy.count != 0) {
            advice = fmt::format(
                "loop from frame {} up to frame {} ({:.5f} s to {:.5f} s at {} Hz)",
                loop.begin.index, loop.end.index, toMilliseconds(loop.begin, rate).seconds(),
                toMilliseconds(loop.end, rate).seconds(), rate.hertz);
        }
        if (crossfade.count > 0) {
            advice += fmt::format("{} a {:g} ms crossfade",
                                  advice.empty() ? "give the loop" : ", with", crossfade.count);
        }
        const std::optional<Edit::Object> media = mediaOf(*voice);
        if (advice.empty() || !media) {
            return;
        }
        add(advice, {{edit(*media, Edit::Field::loopStart, loop.begin),
                      edit(*media, Edit::Field::loopEnd, loop.end),
                      edit(*media, Edit::Field::loopCrossfade,
                           std::max(voice->media->edits.loopCrossfade.length, crossfade))}});
    }

    void changeVolume(ShortId id, double decibels) {
        const double step = std::copysign(std::ceil(std::abs(decibels) * 2 - 0.1) / 2, decibels);
        if (score_.node(id) == nullptr || step == 0) {
            return;
        }
        Edit change = edit({id}, Edit::Field::volume, {});
        change.after = Decibels{std::get<Decibels>(change.before).value + step};
        add(fmt::format("{} the volume of {} by {:g} dB", step < 0 ? "lower" : "raise",
                        score_.nodeName(id), std::abs(step)),
            {{change}});
    }

    void makeHeadroom() {
        const double over = fault_.level().value + 0.2;
        if (fault_.blame != SeamSide::both) {
            changeVolume(fault_.blame == SeamSide::outgoing ? seam_.from : seam_.to, -over);
        } else if (seam_.kind == Seam::Kind::stinger) {
            changeVolume(seam_.to, -2 * over);
            changeVolume(seam_.to, -4 * over);
        }
        changeVolume(seam_.owner, -over);
    }

    const Score& score_;
    MediaStore& media_;
    const Seam& seam_;
    const Fault& fault_;
    SeamWindow window_;
    std::vector<Remedy> list_;
};

} // namespace

std::vector<Remedy> remediesFor(const CheckSource& source, const Seam& seam, const Fault& fault) {
    return RemedyList(source, seam, fault).remedies();
}

std::string generalAdvice(const Seam& seam, const Fault& fault) {
    const bool inOneFile =
        seam.kind == Seam::Kind::soundLoop || seam.kind == Seam::Kind::clipRepeat;
    switch (fault.kind) {
    case DiagnosticKind::click:
        return "crossfade over a few milliseconds, or cut where the two waveforms meet";
    case DiagnosticKind::gap:
        return "trim the silence from the audio, or move the cue or loop point to where it ends";
    case DiagnosticKind::level:
        return inOneFile || seam.from == seam.to
                   ? "if it is not meant, match the levels of the two sides in the audio"
                   : "if it is not meant, match the two volumes, or crossfade for longer";
    case DiagnosticKind::tail:
        return inOneFile ? "mix the tail into the start of the loop"
                         : "let the tail ring as post-exit, or fade it out";
    case DiagnosticKind::clip:
        return "lower the volume, or shorten the overlap";
    default:
        break;
    }
    return "set the segment's tempo and time signature, or move its exit cue onto a beat";
}

} // namespace segue
