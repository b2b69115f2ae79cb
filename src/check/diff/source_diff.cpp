#include "check/diff/source_diff.hpp"

#include "base/parallel.hpp"
#include "check/audition.hpp"
#include "check/diff/edit_reach.hpp"

#include <algorithm>

namespace segue {
namespace diff {
namespace {

std::vector<TargetChange> targetsOf(const Score& older, const Score& newer,
                                    const EditReach& reach) {
    std::vector<TargetChange> targets;
    for (const auto& [key, because] : reach.reached()) {
        const auto [isEvent, id] = key;
        if (isEvent && older.events.contains(id) && newer.events.contains(id)) {
            targets.push_back({{ObjectType::event, betterKnown(older.events.at(id).identity,
                                                               newer.events.at(id).identity)},
                               because});
        } else if (!isEvent && older.node(id) && newer.node(id) && newer.node(id)->isPlayable()) {
            targets.push_back({{typeOf(*newer.node(id)),
                                betterKnown(older.node(id)->identity, newer.node(id)->identity)},
                               because});
        }
    }
    std::ranges::stable_sort(targets, {}, [](const TargetChange& change) {
        return std::pair(change.target.type, std::string_view(change.target.identity.label()));
    });
    return targets;
}

Recording recordingOf(const Audition& heard) {
    return {{std::ssize(heard.stereo) / 2}, [&heard](FramePos from, std::span<float> stereo) {
                std::copy_n(heard.stereo.begin() + 2 * from.index, stereo.size(), stereo.begin());
            }};
}

/// A seam is played at the rate of its sources, which may be what changed.
Seam atRate(Seam seam, SampleRate rate) {
    const auto moved = [from = seam.recipe.rate, rate](FramePos at) {
        return FramePos{} + toFrames(toMilliseconds(at, from), rate);
    };
    for (Input& input : seam.recipe.inputs) {
        input.at = moved(input.at);
    }
    seam.at = moved(seam.at);
    seam.recipe.rate = rate;
    return seam;
}

/// Nothing if the seam sounds the same in both.
std::optional<Decibels> differenceAt(const CheckSource& older, const Seam& before,
                                     const CheckSource& newer, const Seam& after,
                                     Tolerance tolerance) {
    constexpr AuditionOptions around{.before{1500}, .after{1500}};
    const Audition a = audition(older, before, around);
    const Audition b = audition(newer, atRate(after, a.rate), around);
    // Each starts no earlier than its music, so only what both have can be compared.
    const Frames offset = b.seam - a.seam;
    const FramePos shared = std::max(FramePos{}, FramePos{} - offset);
    std::optional<Decibels> worst;
    for (const Parting& parting :
         subtract(recordingOf(a), recordingOf(b), offset, a.rate, tolerance).partings) {
        if (parting.range.end > shared && (!worst || parting.relative.value > worst->value)) {
            worst = parting.relative;
        }
    }
    return worst;
}

void compareSeams(const CheckSource& older, const CheckSource& newer, const EditReach& reach,
                  const std::set<ShortId>& unheard, int jobs, SourceDifference& result) {
    const auto before = findSeams(older.score, older.media, {.jobs = jobs}).seams;
    const auto after = findSeams(newer.score, newer.media, {.jobs = jobs}).seams;
    std::map<std::string_view, const Seam*> unmatched;
    for (const Seam& seam : before) {
        unmatched.emplace(seam.key, &seam);
    }
    const bool lossy = differInCodec(older.score, newer.score);
    std::vector<std::optional<SeamChange>> changes(after.size());
    parallelFor(after.size(), jobs, [&](std::size_t at, int) {
        const Seam& seam = after[at];
        const auto twin = unmatched.find(seam.key);
        if (twin == unmatched.end()) {
            changes[at] = {ChangeKind::added, seam, describe(seam, newer.score)};
        } else if ((reach.hasNode(seam.owner) || reach.hasNode(seam.from) ||
                    reach.hasNode(seam.to)) &&
                   !unheard.contains(seam.from) && !unheard.contains(seam.to)) {
            if (const auto difference = differenceAt(older, *twin->second, newer, seam,
                                                     lossy ? lossyTolerance : Tolerance{})) {
                const Score& named = lossy && older.score.nodes.contains(seam.owner) &&
                                             !older.score.nodes.at(seam.owner).identity.guid.empty()
                                         ? older.score
                                         : newer.score;
                changes[at] = {ChangeKind::changed, seam, describe(seam, named), *difference};
            }
        }
    });
    for (std::size_t at = 0; at < after.size(); ++at) {
        result.sharedSeams += unmatched.erase(after[at].key);
        if (changes[at]) {
            result.seams.push_back(std::move(*changes[at]));
        }
    }
    for (const Seam& seam : before) {
        if (unmatched.contains(seam.key)) {
            result.seams.push_back({ChangeKind::removed, seam, describe(seam, older.score)});
        }
    }
}

} // namespace
} // namespace diff

SourceDifference compareSources(const CheckSource& older, const CheckSource& newer, int jobs) {
    auto edits = diff::findEdits(older, newer, jobs);
    const diff::EditReach reach(newer.score, edits);
    SourceDifference result{.objects = std::move(edits.objects),
                            .targets = diff::targetsOf(older.score, newer.score, reach),
                            .uncompared = std::move(edits.uncompared)};
    diff::compareSeams(older, newer, reach, edits.unheard, jobs, result);
    return result;
}

} // namespace segue
