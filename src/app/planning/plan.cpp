#include "app/planning/plan.hpp"

#include "app/planning/assumed_values.hpp"
#include "app/planning/endings/endings.hpp"
#include "app/planning/follow_log.hpp"
#include "app/planning/heard_changes.hpp"
#include "app/planning/silence.hpp"
#include "app/script/command_line.hpp"
#include "mixer/mixer.hpp"
#include "sequencer/muting.hpp"
#include "sequencer/reach.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

void refuseConflicts(const Script& script, const PlanOptions& options) {
    const auto refuse = [](std::string message, std::string cure) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = std::move(message),
                     .cure = std::move(cure)});
    };
    refusePastDurationLimit(script.from + script.length.value_or(Milliseconds{}), "the end");
    refusePastDurationLimit(script.fadeOut, "the fade");
    if (script.length && script.loops) {
        refuse("a length and a number of loops are both given", "keep one of the two");
    }
    if (script.loops && (*script.loops < 1 || *script.loops > mostLoops)) {
        refuse(fmt::format("there cannot be {} loops", *script.loops),
               fmt::format("ask for 1 to {}", mostLoops));
    }
    if (options.noIntro && !options.loop) {
        refuse("only a file that loops has an intro to leave out", "ask for a file that loops too");
    }
    if (options.loop && (script.loops || script.fadeOut.count > 0)) {
        refuse("a file that loops has no ending",
               "ask for a file that loops, or else for a number of loops and a fade");
    }
}

Extent findExtent(Programme& programme, const PlanOptions& options, Diagnostics& diagnostics,
                  const Progress& progress) {
    const Script& script = programme.script;
    if (options.loop) {
        if (script.length) {
            if (const auto bed = extentOfBed(programme, diagnostics, progress)) {
                return *bed;
            }
            diagnostics.add({.severity = Severity::note,
                             .kind = DiagnosticKind::lengthIgnored,
                             .message = "a loop of music is as long as its intro and one pass, "
                                        "so the length is not used"});
        }
        return extentOfLoopFile(programme, options.noIntro, diagnostics, progress);
    }
    if (script.loops) {
        return extentOfLoops(programme, progress);
    }
    if (script.length) {
        return {FramePos{} + toFrames(script.from, options.rate) +
                toFrames(*script.length, options.rate)};
    }
    return defaultExtent(programme, progress);
}

/// The sequencer names missing media as it meets them, also outside the part that is heard.
void dropUnheardProblems(Plan& plan, MediaCatalog& media) {
    std::map<std::pair<std::string, std::string>, bool> heard;
    for (const Voice& voice : plan.timeline.voices) {
        if (const auto& problem = media.info(*voice.media).problem) {
            // Media of unknown length have a voice of no length.
            const bool startsInside =
                voice.span.empty() && !plan.script.loops && voice.span.begin < plan.range.end;
            heard[{problem->file, problem->message}] |= plan.hears(voice.span) || startsInside;
        }
    }
    std::erase_if(plan.diagnostics, [&](const Diagnostic& diagnostic) {
        const auto found = heard.find({diagnostic.file, diagnostic.message});
        return found != heard.end() && !found->second;
    });
}

/// An event is played as the game would, so it can only be told why it makes no sound.
void warnOfMuting(const Score& score, Plan& plan) {
    // A scene's layer is meant to be silent until its parameter rises.
    const auto nodes = plan.target.type == ObjectType::event && score.layers.empty()
                           ? nodesPlayedBy(score, plan.target.identity.id)
                           : std::vector<ShortId>{};
    for (const ShortId node : nodes) {
        for (const auto& [id, audible] : mutingParameters(score, node)) {
            const GameParameter& parameter = score.gameParameters.at(id);
            const auto staysAtDefault = [&](const Signal& signal) {
                return signal.gameParameter == parameter.identity.id &&
                       signal.isSteady(plan.range) &&
                       signal.at(plan.range.begin) == parameter.initial;
            };
            if (std::ranges::any_of(plan.timeline.signals, staysAtDefault)) {
                const std::string& name = parameter.identity.name;
                plan.diagnostics.push_back(
                    {.severity = Severity::warning,
                     .kind = DiagnosticKind::muted,
                     .message = fmt::format("is silent while {} is at its default of {}", name,
                                            parameter.initial),
                     .object = score.node(node)->identity.label(),
                     .cure = fmt::format("set it to {} at the start, as the game would", audible),
                     .options = {fmt::format("set {}={}", name, audible)}});
            }
        }
    }
}

void warnIfTurnedDown(const Score& score, Plan& plan) {
    const Timeline& timeline = plan.timeline;
    const auto isHeard = [&](const Voice& voice) { return plan.hears(voice.span); };
    const auto sounds = [&](const Voice& voice) {
        return isHeard(voice) &&
               !isTurnedDown(score, timeline, voice, intersection(voice.span, plan.range));
    };
    if (std::ranges::any_of(timeline.voices, isHeard) &&
        std::ranges::none_of(timeline.voices, sounds) &&
        std::ranges::count(plan.diagnostics, DiagnosticKind::muted, &Diagnostic::kind) == 0) {
        plan.diagnostics.push_back(
            {.severity = Severity::warning,
             .kind = DiagnosticKind::muted,
             .message =
                 "is silent: a volume, a state or a game parameter turns it all the way down",
             .object = plan.target.identity.label(),
             .cure = "set what drives it at the start",
             .options = {"set"}});
    }
}

struct Advice {
    std::string cure;
    std::vector<std::string> options;
};

Advice adviceToSet(std::string_view words, const std::vector<std::string>& values) {
    Advice advice{fmt::format("{} {}", words, fmt::join(values, " and "))};
    for (const std::string& value : values) {
        advice.options.push_back(joinArguments(std::vector<std::string>{"set", value}));
    }
    return advice;
}

void warnOfUnheardChanges(const Score& score, Plan& plan) {
    // The music's own event cues can set groups too, which only the timeline shows.
    if (std::ranges::count(plan.timeline.markers, Marker::Kind::transition, &Marker::kind) > 0) {
        return;
    }
    for (const auto& [group, cure] : unheardGroups(score, plan.inputs)) {
        std::vector<std::string> values;
        for (const auto& [other, value] : cure) {
            values.push_back(formatChange(spellGameSync(score, setGroupAction(other, value))));
        }
        Advice advice =
            values.empty() ? Advice{"choose other values"} : adviceToSet("start with", values);
        plan.diagnostics.push_back({.severity = Severity::warning,
                                    .kind = DiagnosticKind::notHeard,
                                    .message = fmt::format("plays the same for these values of {}",
                                                           score.groupName(group)),
                                    .object = plan.target.identity.label(),
                                    .cure = std::move(advice.cure),
                                    .options = std::move(advice.options)});
    }
}

Advice adviceForSilence(const Score& score, const Plan& plan) {
    const Identity& target = plan.target.identity;
    const auto sounded = [&](const Voice& voice) {
        return !voice.span.empty() && voice.span.begin < plan.range.begin;
    };
    if (std::ranges::any_of(plan.timeline.voices, sounded)) {
        return {"it is silent by then, so start earlier", {"from"}};
    }
    if (plan.target.type == ObjectType::event) {
        const auto nodes = nodesPlayedBy(score, target.id);
        if (nodes.empty()) {
            return {"it starts nothing itself, so post it while another target plays",
                    {"at TIME " + target.name}};
        }
        std::vector<std::string> values;
        for (const Action& action :
             assumedActions(score, nodeTarget(score, nodes[0]), plan.inputs)) {
            values.push_back(formatChange(spellGameSync(score, action)));
        }
        if (!values.empty()) {
            return adviceToSet("set what the game would, such as", values);
        }
    }
    return {"if it waits for a switch or a state, set one at the start", {"set"}};
}

void addRemarks(const Score& score, Plan& plan) {
    const auto remark = [&](Severity severity, DiagnosticKind kind, std::string message,
                            Advice advice) {
        plan.diagnostics.push_back({.severity = severity,
                                    .kind = kind,
                                    .message = std::move(message),
                                    .object = plan.target.identity.label(),
                                    .cure = std::move(advice.cure),
                                    .options = std::move(advice.options)});
    };
    if (!plan.assumed.empty()) {
        std::vector<std::string> values;
        std::ranges::transform(plan.assumed, std::back_inserter(values), formatChange);
        remark(Severity::note, DiagnosticKind::assumedValues,
               fmt::format("starts with {}, so that it sounds", fmt::join(values, ", ")),
               {"set other values to hear the rest", {"set"}});
    }
    const auto heard = [&](const Voice& voice) { return plan.hears(voice.span); };
    const auto isError = [](const Diagnostic& one) { return one.severity == Severity::error; };
    if (std::ranges::none_of(plan.timeline.voices, heard) &&
        std::ranges::none_of(plan.diagnostics, isError)) {
        remark(Severity::warning, DiagnosticKind::playsNothing, "plays nothing",
               adviceForSilence(score, plan));
    }
    const bool late = std::ranges::any_of(plan.script.at, [&](const TimedChange& timed) {
        return FramePos{} + toFrames(timed.at, plan.timeline.rate) >= plan.range.end;
    });
    if (late) {
        remark(Severity::warning, DiagnosticKind::changeAfterEnd,
               "a timed change comes after the end", {"give a longer length", {"length"}});
    }
    if (plan.ending == Plan::Ending::capped) {
        remark(Severity::note, DiagnosticKind::lengthCapped, "is cut at 10 minutes",
               {"give a length for more", {"length"}});
    }
}

} // namespace

std::span<const Marker> Plan::markers() const {
    const auto& all = timeline.markers;
    return {std::ranges::lower_bound(all, range.begin, {}, &Marker::at),
            std::ranges::lower_bound(all, range.end, {}, &Marker::at)};
}

Plan makePlan(const Source& source, const Target& target, const Script& script,
              const PlanOptions& options, const Progress& progress) {
    refuseConflicts(script, options);
    const SampleRate rate = options.rate;
    Programme programme{&source, target, script, rate, options.resampling, !options.loop};
    Diagnostics notes;
    if (!options.log.empty()) {
        followLog(programme, options, notes);
    }
    const Extent extent = findExtent(programme, options, notes, progress);
    Performance performance(programme);
    Plan plan{
        .target = target,
        .script = programme.script,
        .range = {extent.begin.value_or(FramePos{} + toFrames(script.from, rate)), extent.end},
        .ending = extent.ending,
        .loop = extent.loop,
        .wrapCrossfade = extent.wrapCrossfade,
        .framesPerSecond = options.framesPerSecond,
        .assumed = performance.assumed()};
    if (plan.range.empty()) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = "there is no time between its start and its end",
                     .object = target.identity.label(),
                     .cure = "give a longer length, or start earlier",
                     .options = {"length", "from"}});
    }
    refusePastDurationLimit(toMilliseconds(plan.range.end, rate), "the end");

    performance.advanceTo(plan.range.end, progress);
    plan.inputs = performance.inputs();
    std::ranges::stable_sort(plan.inputs, {}, &Input::at);
    plan.diagnostics = performance.diagnostics();
    // A post-exit may hold clips that have not begun yet.
    const Frames longestTail = toFrames(fromSeconds(extent.lastPassEnd ? 300 : 0), rate);
    performance.advanceTo(plan.range.end + longestTail + plan.wrapCrossfade +
                          Mixer::lookAhead(source.score(), rate));
    plan.timeline = performance.takeTimeline();
    if (extent.lastPassEnd) {
        ringOut(plan.timeline, source.media(), *extent.lastPassEnd);
        plan.range.end =
            std::clamp(endOfSound(plan.timeline), plan.range.end, plan.range.end + longestTail) +
            Mixer(plan.timeline, source.media()).tail();
    }
    if (script.fadeOut.count > 0) {
        const FramePos begin = plan.range.end - toFrames(script.fadeOut, rate);
        plan.fadeOut = {{std::max(begin, plan.range.begin), plan.range.end}, 1, 0, CurveShape::s};
    }

    dropUnheardProblems(plan, source.media());
    std::ranges::copy(notes.all(), std::back_inserter(plan.diagnostics));
    warnOfMuting(source.score(), plan);
    warnIfTurnedDown(source.score(), plan);
    // A log has all that the game did, much of which is for other objects.
    if (options.log.empty()) {
        warnOfUnheardChanges(source.score(), plan);
    }
    addRemarks(source.score(), plan);
    return plan;
}

} // namespace segue
