#include "check/causes/remedies.hpp"

#include "check/judges/judges.hpp"
#include "check/judges/prediction.hpp"
#include "check/voices/edges.hpp"
#include "sequencer/music/rules.hpp"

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

/// The rule that won. Where none did, it is one with Wwise's defaults, put under all the others.
TransitionRule& ruleToEdit(Node& owner, std::size_t index) {
    if (auto* track = std::get_if<Track>(&owner.body)) {
        return track->rule;
    }
    auto* playlist = std::get_if<Playlist>(&owner.body);
    std::vector<TransitionRule>& rules =
        playlist != nullptr ? playlist->rules : std::get<MusicSwitch>(owner.body).rules;
    return index < rules.size() ? rules[index] : *rules.emplace(rules.begin());
}

/// Calls `edit` for each of a segment's clips for which `wanted` holds.
void editClips(TrialScore& trial, ShortId segment, const std::function<bool(const Clip&)>& wanted,
               const std::function<void(Clip&)>& edit) {
    for (const ShortId id : trial.score().node(segment)->children) {
        auto* track = std::get_if<Track>(&trial.node(id).body);
        for (SubTrack& subTrack :
             track != nullptr ? std::span(track->subTracks) : std::span<SubTrack>()) {
            for (Clip& clip : subTrack.clips) {
                if (wanted(clip)) {
                    edit(clip);
                }
            }
        }
    }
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
            if (fault_.offset == Frames{}) {
                moveEnd(toMilliseconds(Frames{bestMatch()}, seam_.recipe.rate));
            }
            for (const double length : {10.0, 30.0}) {
                fadeInRule({length});
                fadeClips({length});
                crossfadeLoop({length});
            }
            break;
        case DiagnosticKind::gap:
            // The edges of a gap are often smeared, so a little more may have to go.
            for (const double margin : {0.0, 5.0}) {
                closeGap({std::min(begin.count, 0.0) - margin},
                         {std::max(begin.count + fault_.amount, 0.0) + margin});
            }
            break;
        case DiagnosticKind::tail:
            playPostExit();
            fadeOutAfter({500});
            fadeOutAfter({2000});
            break;
        case DiagnosticKind::level:
            if (fault_.blame == SeamSide::outgoing) {
                changeVolume(seam_.from, fault_.amount);
            } else if (seam_.from != seam_.to) {
                changeVolume(seam_.to, -fault_.amount);
            }
            break;
        case DiagnosticKind::clip:
            makeHeadroom();
            break;
        case DiagnosticKind::grid:
            moveEnd({-fault_.amount});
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

    bool hasRule() const {
        return (seam_.kind <= Seam::Kind::bridgeOut &&
                (bodyOf<Playlist>(score_, seam_.owner) != nullptr ||
                 bodyOf<MusicSwitch>(score_, seam_.owner) != nullptr)) ||
               (seam_.kind == Seam::Kind::trackSwitch &&
                bodyOf<Track>(score_, seam_.owner) != nullptr);
    }

    /// The settings of the rule that act on this seam: a transition segment has its own.
    struct RuleSides {
        bool& playPostExit;
        MusicFade& fadeOut;
        MusicFade& fadeIn;
    };

    void editRule(const std::string& advice, const std::function<void(RuleSides)>& edit) {
        if (!hasRule()) {
            return;
        }
        const auto apply = [edit, owner = seam_.owner, index = seam_.rule,
                            kind = seam_.kind](TrialScore& trial) {
            TransitionRule& rule = ruleToEdit(trial.node(owner), index);
            if (rule.bridge && kind == Seam::Kind::bridgeOut) {
                edit({rule.bridge->playPostExit, rule.bridge->fadeOut, rule.fadeIn});
            } else if (rule.bridge && kind == Seam::Kind::bridgeIn) {
                edit({rule.playPostExit, rule.fadeOut, rule.bridge->fadeIn});
            } else {
                edit({rule.playPostExit, rule.fadeOut, rule.fadeIn});
            }
        };
        list_.push_back({advice, apply});
    }

    std::string sourceName() const {
        return seam_.kind == Seam::Kind::bridgeOut ? "transition segment" : "source";
    }

    void playPostExit() {
        if (!hasRule() || seam_.kind == Seam::Kind::trackSwitch) {
            return;
        }
        const TransitionRule& rule = ruleAt(*score_.node(seam_.owner), seam_.rule);
        const bool ofBridge = rule.bridge && seam_.kind == Seam::Kind::bridgeOut;
        if (!(ofBridge ? rule.bridge->playPostExit : rule.playPostExit)) {
            editRule(fmt::format("turn on Play post-exit for the rule's {}", sourceName()),
                     [](RuleSides sides) { sides.playPostExit = true; });
        }
    }

    void fadeInRule(Milliseconds length) {
        const std::string out =
            fmt::format("give the rule's {} a {:g} ms fade-out", sourceName(), length.count);
        const std::string in =
            fmt::format("{} a {:g} ms fade-in",
                        seam_.kind == Seam::Kind::bridgeIn ? "transition segment" : "destination",
                        length.count);
        if (fault_.blame != SeamSide::incoming) {
            editRule(out, [=](RuleSides sides) { sides.fadeOut = {length}; });
        } else {
            editRule("give the rule's " + in, [=](RuleSides sides) { sides.fadeIn = {length}; });
        }
        editRule(out + ", and its " + in,
                 [=](RuleSides sides) { sides.fadeOut = sides.fadeIn = {length}; });
    }

    void fadeOutAfter(Milliseconds length) {
        editRule(fmt::format("give the rule's {0} a {1:g} ms fade-out with an offset of {1:g} ms",
                             sourceName(), length.count),
                 [=](RuleSides sides) {
                     sides.fadeOut = {length, length};
                     sides.playPostExit = true;
                 });
    }

    /// Fades the clips whose own edge is where the fault is.
    void fadeClips(Milliseconds length) {
        struct Use {
            ShortId track;
            std::size_t subTrack;
            std::size_t clip;
            FadeShape Clip::* fade;
        };
        std::vector<Use> uses;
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
            uses.push_back({voice.node, voice.subTrack, static_cast<std::size_t>(clip),
                            starts ? &Clip::fadeIn : &Clip::fadeOut});
            phrases.insert(starts ? "a fade-in on each clip that starts there"
                                  : "a fade-out on each clip that ends there");
        }
        if (uses.empty()) {
            return;
        }
        list_.push_back(
            {fmt::format("put {}, of {:g} ms", fmt::join(phrases, " and "), length.count),
             [=](TrialScore& trial) {
                 for (const Use& use : uses) {
                     auto& track = std::get<Track>(trial.node(use.track).body);
                     track.subTracks.at(use.subTrack).clips.at(use.clip).*use.fade = {length};
                 }
             }});
    }

    /// By how many frames the outgoing side should run on, for its waveform to meet the incoming.
    Offset bestMatch() {
        Excerpt would = listenTo(voicesPlayingOn(window_, media_, seam_.at), window_, media_,
                                 BusEffects::onlyGains);
        Excerpt joined = listenTo(voicesJoinedAt(window_, media_, seam_.at), window_, media_,
                                  BusEffects::onlyGains);
        // Music must stay on its grid.
        const Offset reach = would.frames(loopingVoice() != nullptr ? 25 : 4);
        constexpr Offset compared = 16;
        std::vector<double> errors(static_cast<std::size_t>(2 * reach));
        for (int channel = 0; channel < 2; ++channel) {
            // The incoming side, predicted backwards, is what the outgoing side should end on.
            std::vector<double> wanted = joined.channel(channel, 0, 768);
            std::ranges::reverse(wanted);
            extrapolate(wanted, fitWhitener({wanted}, 32), compared);
            const std::vector<double> around = would.channel(channel, -reach - compared, reach);
            for (std::size_t end = 0; end < errors.size(); ++end) {
                for (Offset back = 0; back < compared; ++back) {
                    const double has = around[end + static_cast<std::size_t>(compared - 1 - back)];
                    errors[end] += std::pow(has - *(wanted.end() - compared + back), 2) /
                                   static_cast<double>(back + 1);
                }
            }
        }
        // Of those about as good as the best, the smallest move.
        const double goodEnough = std::ranges::min(errors) * 1.5 + 1e-9;
        Offset best = -reach;
        for (Offset shift = -reach; shift < reach; ++shift) {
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
        if (from != nullptr && exitBy.count != 0) {
            steps.push_back(fmt::format(
                "the exit cue of {} {}, to {:.5f} s, with any clip that ends on it",
                score_.nodeName(seam_.from), movement(exitBy), (from->exit + exitBy).seconds()));
        }
        if (from != nullptr && to != nullptr && entryBy.count != 0) {
            steps.push_back(fmt::format("the entry cue of {} {}, to {:.5f} s",
                                        score_.nodeName(seam_.to), movement(entryBy),
                                        (to->entry + entryBy).seconds()));
        }
        if (steps.empty()) {
            return;
        }
        const auto apply = [=, fromId = seam_.from, toId = seam_.to](TrialScore& trial) {
            const auto endsOnCue = [&](const Clip& clip) {
                return std::abs((clip.playAt + clip.end - from->exit).count) < 0.05;
            };
            editClips(trial, fromId, endsOnCue, [&](Clip& clip) { clip.end = clip.end + exitBy; });
            std::get<Segment>(trial.node(fromId).body).exit = from->exit + exitBy;
            if (to != nullptr) {
                std::get<Segment>(trial.node(toId).body).entry = to->entry + entryBy;
            }
        };
        list_.push_back({fmt::format("move {}", fmt::join(steps, ", and ")), apply});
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
        const auto index = static_cast<MediaIndex>(voice->media - score_.media.data());
        if (advice.empty() || index >= score_.media.size()) {
            return;
        }
        list_.push_back({advice, [=](TrialScore& trial) {
                             SourceEdits& edits = trial.media(index).edits;
                             edits.loopBegin = loop.begin;
                             edits.loopEnd = loop.end;
                             edits.loopCrossfade.length =
                                 std::max(edits.loopCrossfade.length, crossfade);
                         }});
    }

    void changeVolume(ShortId id, double decibels) {
        const double step = std::copysign(std::ceil(std::abs(decibels) * 2 - 0.1) / 2, decibels);
        if (score_.node(id) == nullptr || step == 0) {
            return;
        }
        list_.push_back({fmt::format("{} the volume of {} by {:g} dB", step < 0 ? "lower" : "raise",
                                     score_.nodeName(id), std::abs(step)),
                         [=](TrialScore& trial) {
                             trial.node(id).settings[Property::volume].slider.value += step;
                         }});
    }

    void makeHeadroom() {
        const double over = fault_.amount + 0.2;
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

Node& TrialScore::node(ShortId id) {
    changedNodes_.insert(id);
    return copy_.nodes.at(id);
}

MediaSource& TrialScore::media(MediaIndex index) {
    changedMedia_.insert(index);
    return copy_.media.at(index);
}

void TrialScore::undo() {
    for (const ShortId id : changedNodes_) {
        copy_.nodes.at(id) = original_.nodes.at(id);
    }
    for (const MediaIndex index : changedMedia_) {
        copy_.media.at(index) = original_.media.at(index);
    }
    changedNodes_.clear();
    changedMedia_.clear();
}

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
