#include "check/inspections/inspection.hpp"

#include "base/parallel.hpp"
#include "sequencer/music/rules.hpp"
#include "sequencer/music/sync_points.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

constexpr Milliseconds notableWait{15'000};
constexpr Milliseconds longWait{30'000};
/// Cue positions and fade times are typed apart, and often meant to be equal.
constexpr Milliseconds slack{5};

/// By container and rule, one seam for each pair of segments that the rule joins.
using SeamsByRule = std::map<std::pair<ShortId, std::size_t>, std::vector<const Seam*>>;

Milliseconds lengthOf(const Score& score, ShortId segment) {
    const Node* node = score.node(segment);
    const auto* body = node != nullptr ? node->as<Segment>() : nullptr;
    return body != nullptr ? body->exit - body->entry : Milliseconds{};
}

SeamsByRule seamsByRule(const Inspection& inspection) {
    using enum Seam::Kind;
    SeamsByRule groups;
    std::set<std::tuple<ShortId, std::size_t, ShortId, ShortId>> seen;
    for (const Seam& seam : inspection.seams) {
        const bool joinsSegments = seam.kind == loopWrap || seam.kind == playlistStep ||
                                   seam.kind == transition || seam.kind == bridgeIn;
        if (joinsSegments && seam.from != nothing && seam.rule != noIndex &&
            seen.emplace(seam.owner, seam.rule, seam.from, seam.to).second) {
            groups[{seam.owner, seam.rule}].push_back(&seam);
        }
    }
    for (auto& [rule, seams] : groups) {
        std::ranges::stable_sort(seams, std::greater{}, [&](const Seam* seam) {
            return lengthOf(inspection.score, seam->from);
        });
    }
    return groups;
}

struct Wait {
    Milliseconds length;
    const Seam* seam = nullptr;
    /// From the source's entry cue.
    Milliseconds askedAt;
};

/// Asks for the seam's change just after each exit point of its source has gone by.
Wait longestWait(const Inspection& inspection, const Seam& seam) {
    const Score& score = inspection.score;
    const SampleRate rate = seam.recipe.rate;
    Diagnostics ignored;
    const Timeline found =
        playRecipe(score, inspection.media, ignored, seam.recipe, seam.at + Frames{1});
    if (seam.join >= found.joins.size() || found.joins[seam.join].from == noIndex) {
        return {};
    }
    const FramePos asked = found.joins[seam.join].requested;
    const FrameRange cues = found.plays[found.joins[seam.join].from].cues;
    // A request that goes unanswered for this long was overtaken by the end of the music.
    const Frames horizon = cues.length() + toFrames(longWait * 20, rate);

    constexpr int mostTries = 16;
    Wait longest;
    FramePos at = std::max(cues.begin, FramePos{}) + Frames{1};
    for (int tries = 0; tries < mostTries && at <= cues.end; ++tries) {
        Sequencer sequencer(score, inspection.media, ignored,
                            {.rate = rate, .steering = seam.recipe.steering}, Detail::outline);
        for (Input input : seam.recipe.inputs) {
            input.at = input.at == asked && asked > FramePos{} ? at : input.at;
            sequencer.post(std::move(input));
        }
        const auto answers = [&](const Join& join) {
            return join.requested == at && join.kind != Join::Kind::playlistStep &&
                   join.kind != Join::Kind::end;
        };
        const auto& joins = sequencer.timeline().joins;
        while (std::ranges::none_of(joins, answers) && sequencer.now() < at + horizon) {
            sequencer.advanceTo(std::max(sequencer.now(), at) + toFrames(notableWait, rate));
        }
        const auto answer = std::ranges::find_if(joins, answers);
        if (answer == joins.end()) {
            break;
        }
        const FramePos left = answer->at;
        if (const auto wait = toMilliseconds(left - at, rate); wait > longest.length) {
            longest = {wait, &seam, toMilliseconds(at - cues.begin, rate)};
        }
        at = left + Frames{1};
    }
    return longest;
}

Wait longestWait(const Inspection& inspection, const TransitionRule& rule,
                 std::span<const Seam* const> seams) {
    // With other exit points the longest source waits longest, and a short one cannot wait long.
    const bool mayPassSegments = rule.exitAt == SyncPoint::customCue;
    const bool exitsSoon = rule.exitAt == SyncPoint::immediate || rule.exitAt == SyncPoint::beat;
    const std::size_t mostSources = mayPassSegments ? 16 : 3;
    std::set<ShortId> sources;
    Wait longest;
    for (const Seam* seam : seams) {
        const bool mayWait =
            mayPassSegments || (!exitsSoon && lengthOf(inspection.score, seam->from) > notableWait);
        if (mayWait && sources.size() < mostSources && sources.insert(seam->from).second) {
            const Wait wait = longestWait(inspection, *seam);
            longest = wait.length > longest.length ? wait : longest;
        }
    }
    return longest;
}

struct Misfit {
    DiagnosticKind kind;
    std::string what;
    Milliseconds needed;
    ShortId segment = 0;
    std::string cure;
};

/// What the rule needs before the join, if the source is too short to give it.
std::optional<Misfit> leadMisfit(const Score& score, const TransitionRule& rule, const Seam& seam) {
    const SampleRate rate = seam.recipe.rate;
    const Node* to = seam.kind == Seam::Kind::bridgeIn ? nullptr : score.node(seam.to);
    const auto lead = [&](LookAhead lookAhead) {
        return toMilliseconds(leadOf(score, rule, score.node(seam.from), to, rate, lookAhead),
                              rate);
    };
    const Milliseconds room = lengthOf(score, seam.from) + slack;
    if (room == slack || lead(LookAhead::counted) <= room) {
        return std::nullopt;
    }
    if (lead(LookAhead::ignored) <= room) {
        return Misfit{DiagnosticKind::lookAhead,
                      "the look-ahead and pre-entry of " + score.nodeName(seam.to),
                      lead(LookAhead::counted), seam.from,
                      "shorten the look-ahead time or the pre-entry, or stop streaming the track"};
    }
    const bool byFadeOut = rule.fadeOut.length - rule.fadeOut.offset > room;
    return Misfit{DiagnosticKind::fadeFit,
                  byFadeOut ? "the fade-out"
                            : "the pre-entry or fade-in of " + score.nodeName(seam.to),
                  lead(LookAhead::ignored), seam.from,
                  byFadeOut ? "shorten the fade-out, or raise its offset"
                            : "shorten the pre-entry, or raise the fade-in's offset"};
}

/// A switch container's fade-in carries on through a playlist. Any other has only its segment.
std::optional<Misfit> fadeInMisfit(const Score& score, const TransitionRule& rule,
                                   const Seam& seam) {
    const bool intoBridge = seam.kind == Seam::Kind::bridgeIn && rule.bridge;
    const MusicFade& fade = intoBridge ? rule.bridge->fadeIn : rule.fadeIn;
    const Node* to = score.node(seam.to);
    const Milliseconds room = lengthOf(score, seam.to);
    if (to == nullptr || (!intoBridge && to->parent != seam.owner) || room.count == 0 ||
        fade.offset + fade.length <= room + slack) {
        return std::nullopt;
    }
    return Misfit{DiagnosticKind::fadeFit, "the fade-in", fade.offset + fade.length, seam.to,
                  "shorten the fade-in, or lower its offset"};
}

} // namespace

void inspectWaits(Inspection& inspection) {
    const Score& score = inspection.score;
    std::vector<std::vector<const Seam*>> groups;
    for (auto& [rule, seams] : seamsByRule(inspection)) {
        if (score.nodes.at(rule.first).as<MusicSwitch>()) {
            groups.push_back(std::move(seams));
        }
    }
    std::vector<Wait> waits(groups.size());
    parallelFor(groups.size(), inspection.options.jobs, [&](std::size_t at, int) {
        const Seam& first = *groups[at].front();
        waits[at] =
            longestWait(inspection, ruleAt(score.nodes.at(first.owner), first.rule), groups[at]);
    });
    for (const auto& [length, seam, askedAt] : waits) {
        if (length <= notableWait) {
            continue;
        }
        Finding finding{
            {.severity = length > longWait ? Severity::warning : Severity::note,
             .kind = DiagnosticKind::longWait,
             .message = fmt::format("a change away from {} can wait {} for its exit point",
                                    score.nodeName(seam->from), spoken(length)),
             .cure = "exit at the next bar, grid or cue, with a fade-out"}};
        finding.measurement = fmt::format("{} when asked for at {} of the segment", spoken(length),
                                          formatTime(askedAt));
        finding.example = *seam;
        finding.weight = toDecibels(length.count / longWait.count).value;
        inspection.reportRule(score.nodes.at(seam->owner), seam->rule, std::move(finding));
    }
}

void inspectFits(Inspection& inspection) {
    const Score& score = inspection.score;
    for (const auto& [key, seams] : seamsByRule(inspection)) {
        const Node& container = score.nodes.at(key.first);
        const TransitionRule& rule = ruleAt(container, key.second);
        // A switch container can wait for a longer segment; a playlist must take each as it comes.
        const bool canWait = container.as<MusicSwitch>() != nullptr;
        const Milliseconds longest = lengthOf(score, seams.front()->from);
        std::set<DiagnosticKind> kinds;
        for (const Seam* seam : seams) {
            auto misfit = fadeInMisfit(score, rule, *seam);
            if (!misfit && (!canWait || lengthOf(score, seam->from) == longest)) {
                misfit = leadMisfit(score, rule, *seam);
            }
            if (!misfit || !kinds.insert(misfit->kind).second) {
                continue;
            }
            Finding finding{{.severity = Severity::warning,
                             .kind = misfit->kind,
                             .message = fmt::format("{} cannot fit in {}", misfit->what,
                                                    score.nodeName(misfit->segment)),
                             .cure = misfit->cure}};
            finding.measurement =
                fmt::format("needs {}, and the segment lasts {}", spoken(misfit->needed),
                            spoken(lengthOf(score, misfit->segment)));
            finding.example = *seam;
            inspection.reportRule(container, key.second, std::move(finding));
        }
    }
}

} // namespace segue
