#include "check/causes/suspects.hpp"

#include "score/edit_words.hpp"
#include "sequencer/music/rules.hpp"

#include <fmt/ranges.h>

namespace segue {
namespace {

bool isOfVolume(const Fault& fault) {
    return fault.kind == DiagnosticKind::level || fault.kind == DiagnosticKind::clip;
}

const MediaSource* fileOf(const Score& score, const Node* node) {
    const auto* sound = node != nullptr ? node->as<Sound>() : nullptr;
    const MediaSource* media =
        sound != nullptr && sound->media ? &score.media.at(*sound->media) : nullptr;
    return media != nullptr && std::holds_alternative<MediaFile>(media->content) ? media : nullptr;
}

ShortId suspectIdOf(const Score& score, const Seam& seam, const Fault& fault) {
    if (isOfVolume(fault)) {
        const ShortId either = seam.kind == Seam::Kind::stinger ? seam.to : seam.owner;
        return fault.blame == SeamSide::both       ? either
               : fault.blame == SeamSide::outgoing ? seam.from
                                                   : seam.to;
    }
    if (fault.culprit.kind == Culprit::Kind::rule || fault.culprit.kind == Culprit::Kind::pair) {
        return seam.owner;
    }
    const bool isIntoSilence =
        seam.to == nothing ||
        (seam.kind == Seam::Kind::soundStep && fileOf(score, score.node(seam.to)) == nullptr);
    return fault.culprit.side == SeamSide::outgoing || isIntoSilence ? seam.from : seam.to;
}

void accuseRule(const Score& score, const JudgedSeam& worst, const Fault& fault, Finding& finding) {
    const Seam& seam = worst.seam;
    const Node& owner = score.nodes.at(seam.owner);
    const TransitionRule& rule =
        owner.as<Track>() ? owner.as<Track>()->rule : ruleAt(owner, seam.rule);
    const bool isOut = fault.culprit.side != SeamSide::incoming;
    const bool ofBridge =
        rule.bridge && seam.kind == (isOut ? Seam::Kind::bridgeOut : Seam::Kind::bridgeIn);
    const MusicFade& fade = !ofBridge ? (isOut ? rule.fadeOut : rule.fadeIn)
                            : isOut   ? rule.bridge->fadeOut
                                      : rule.bridge->fadeIn;
    const bool playsPostExit = ofBridge ? rule.bridge->playPostExit : rule.playPostExit;
    const bool isScene = !score.layers.empty();
    const std::string subject = isScene ? "the change of music in " + owner.identity.name
                                : worst.rule.empty() ? "the rule of " + owner.identity.name
                                                     : worst.rule;
    finding.property = isOut ? "Fade-out" : "Fade-in";
    finding.value = fade.enabled()
                        ? fmt::format("{}, offset by {}", describe(Edit::Value(fade.length)),
                                      describe(Edit::Value(fade.offset)))
                        : "off";
    finding.cure = "give it a short crossfade";
    if (fault.kind == DiagnosticKind::crossfade ||
        (fault.kind == DiagnosticKind::gap && fade.enabled())) {
        finding.message = subject + " has fades that do not keep the level even";
        finding.cure = "make the fade-out and the fade-in cover the same time";
    } else if (isOut && !playsPostExit &&
               (seam.isInPlaylist() || seam.kind == Seam::Kind::bridgeOut ||
                seam.position.region == Position::Region::exitCue)) {
        finding.message = subject + " has Play post-exit off, which cuts off the tail";
        finding.property = "Play post-exit";
        finding.value = "off";
        finding.cure = "let the tail ring as post-exit, or fade it out";
    } else {
        finding.message =
            fmt::format("{} {} with {} {}", subject,
                        isOut ? "cuts the music off" : "starts the music in mid-note",
                        fade.enabled() ? "too short a" : "no", isOut ? "fade-out" : "fade-in");
    }
}

void accuseCue(const Node& segment, const Fault& fault, Finding& finding) {
    const bool isExit = fault.culprit.side == SeamSide::outgoing;
    finding.message =
        fmt::format("the {} cue of {} lies {} its clips", isExit ? "exit" : "entry",
                    segment.identity.name, isExit ? "after the end of" : "before the start of");
    finding.property = isExit ? "Exit Cue" : "Entry Cue";
    finding.value =
        describe(Edit::Value(isExit ? segment.as<Segment>()->exit : segment.as<Segment>()->entry));
    finding.cure =
        "move the cue to the music, or fill the bars; if the pause is meant, accept this finding";
}

std::string adviceFor(const Seam& seam, const Fault& fault) {
    switch (fault.kind) {
    case DiagnosticKind::click:
        return "crossfade over a few milliseconds, or cut where the two waveforms meet";
    case DiagnosticKind::gap:
        return "export the audio again without the silence";
    case DiagnosticKind::level:
        return seam.from == seam.to
                   ? "if it is not meant, match the levels of the two sides in the audio"
                   : "if it is not meant, match the two volumes, or crossfade for longer";
    case DiagnosticKind::tail:
        return seam.kind == Seam::Kind::soundLoop || seam.kind == Seam::Kind::clipRepeat
                   ? "mix the tail into the start of the loop"
                   : "export it with its tail, or fade it out";
    case DiagnosticKind::clip:
        return "lower the volume, or shorten the overlap";
    case DiagnosticKind::polarity:
        return "invert one side's audio and export it again";
    case DiagnosticKind::phasing:
    case DiagnosticKind::flam:
        return "line the two up, leave on a bar line, or crossfade for a shorter time";
    case DiagnosticKind::keyClash:
        return "crossfade for a shorter time, or put a transition segment between them";
    default:
        return "give the sounds the same channels, in the files or in their conversion settings";
    }
}

std::string audioMessage(const Score& score, const Node& suspect, const Seam& seam,
                         const Fault& fault) {
    const MediaSource* file = fileOf(score, &suspect);
    const std::string name = file != nullptr ? file->name : "the audio of " + suspect.identity.name;
    const bool isStart = fault.culprit.side == SeamSide::incoming;
    if (seam.kind == Seam::Kind::clipEdge || seam.kind == Seam::Kind::clipRepeat ||
        fault.culprit.side == SeamSide::both) {
        return fmt::format("the ends of {} do not join up",
                           file != nullptr ? name : "the clips in " + suspect.identity.name);
    }
    if (fault.kind == DiagnosticKind::gap) {
        return fmt::format("{} {} with silence", name, isStart ? "starts" : "ends");
    }
    return fmt::format("{} {} abruptly", name, isStart ? "starts" : "stops");
}

} // namespace

const Node* suspectOf(const Score& score, const Seam& seam, const Fault& fault) {
    const Node* node = score.node(suspectIdOf(score, seam, fault));
    return node != nullptr ? node : score.node(seam.owner);
}

std::string suspectKeyOf(const Score& score, const Seam& seam, const Fault& fault) {
    const Node* suspect = suspectOf(score, seam, fault);
    if (suspect == nullptr ||
        (seam.kind == Seam::Kind::soundLoop && fault.kind != DiagnosticKind::clip)) {
        return seam.family;
    }
    const ShortId id = suspect->identity.id;
    if (isOfVolume(fault)) {
        return fmt::format("{}/{}", nameOf(fault.kind), id);
    }
    if (fault.culprit.kind == Culprit::Kind::pair) {
        const auto [low, high] = seam.fromTarget != 0 ? std::minmax(seam.fromTarget, seam.toTarget)
                                                      : std::minmax(seam.from, seam.to);
        return fault.kind == DiagnosticKind::channelJoin
                   ? fmt::format("channels/{}", id)
                   : fmt::format("pair/{}/{}/{}", id, low, high);
    }
    if (fault.culprit.kind == Culprit::Kind::rule) {
        const TransitionRule& rule = ruleAt(*suspect, suspect->as<Track>() ? noIndex : seam.rule);
        return fmt::format("rule/{}/{}>{}", id, fmt::join(rule.sources, ","),
                           fmt::join(rule.destinations, ","));
    }
    // Several sounds may play one file.
    const MediaSource* file = fileOf(score, suspect);
    return file != nullptr
               ? "file/" + file->name
               : fmt::format("{}/{}", fault.culprit.kind == Culprit::Kind::cue ? "cue" : "clips",
                             id);
}

Finding accuse(const CheckSource& source, const JudgedSeam& worst, const Fault& fault) {
    const Seam& seam = worst.seam;
    const Node* suspect = suspectOf(source.score, seam, fault);
    Finding finding{{.severity = fault.severity,
                     .kind = fault.kind,
                     .file = source.name,
                     .cure = adviceFor(seam, fault)}};
    finding.cause = suspectKeyOf(source.score, seam, fault);
    finding.idHasKind = false;
    if (suspect == nullptr || source.isAudioFile) {
        return finding;
    }
    finding.object = suspect->identity.label();
    finding.file = suspect->identity.file;
    finding.guid = suspect->identity.guid;
    finding.key = suspect->identity.key;
    if (isOfVolume(fault) || fault.culprit.kind == Culprit::Kind::pair ||
        seam.kind == Seam::Kind::soundLoop) {
        return finding;
    }
    if (fault.culprit.kind == Culprit::Kind::rule) {
        accuseRule(source.score, worst, fault, finding);
    } else if (fault.culprit.kind == Culprit::Kind::cue && suspect->as<Segment>()) {
        accuseCue(*suspect, fault, finding);
    } else {
        finding.message = audioMessage(source.score, *suspect, seam, fault);
    }
    return finding;
}

} // namespace segue
