#include "check/inspections/inspection.hpp"

#include "sequencer/mix/voice_pool.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

/// The limits that the tracks of the seam's two segments might exceed between them.
std::vector<const Mixable*> limitsAtRisk(const Score& score, const Seam& seam) {
    std::map<ShortId, std::pair<const Mixable*, int>> tracks;
    for (const ShortId side : {seam.from, seam.to}) {
        const Node* segment = score.node(side);
        if (segment == nullptr || !segment->as<Segment>()) {
            continue;
        }
        for (const ShortId track : segment->children) {
            for (const Mixable* limiter : limitersOf(score, score.nodes.at(track))) {
                ++tracks.try_emplace(limiter->identity.id, limiter, 0).first->second.second;
            }
        }
    }
    std::vector<const Mixable*> limiters;
    for (const auto& [id, counted] : tracks) {
        if (counted.second > counted.first->limit.voices) {
            limiters.push_back(counted.first);
        }
    }
    return limiters;
}

Score withoutLimits(Score score) {
    for (auto& [id, node] : score.nodes) {
        node.limit = {};
    }
    for (auto& [id, bus] : score.busses) {
        bus.limit = {};
    }
    return score;
}

/// A streamed clip holds its voice from the start of its look-ahead, though it is not heard yet.
int mostVoicesUnder(const Score& score, const Timeline& timeline, const Mixable& limiter) {
    std::vector<std::pair<FramePos, int>> changes;
    for (const Voice& voice : timeline.voices) {
        const Node& node = score.nodes.at(voice.node);
        const auto* track = node.as<Track>();
        if (track != nullptr && !voice.span.empty() &&
            std::ranges::count(limitersOf(score, node), &limiter) > 0) {
            changes.emplace_back(voice.span.begin - toFrames(track->lookAhead, timeline.rate), 1);
            changes.emplace_back(voice.span.end, -1);
        }
    }
    std::ranges::sort(changes);
    int sounding = 0;
    int most = 0;
    for (const auto& [at, change] : changes) {
        sounding += change;
        most = std::max(most, sounding);
    }
    return most;
}

} // namespace

void inspectPlaybackLimits(Inspection& inspection) {
    const Score& score = inspection.score;
    std::optional<Score> unlimited;
    std::set<std::tuple<ShortId, std::size_t, ShortId, ShortId>> tried;
    std::set<const Mixable*> reported;
    for (const Seam& seam : inspection.seams) {
        if (!tried.emplace(seam.owner, seam.rule, seam.from, seam.to).second) {
            continue;
        }
        for (const Mixable* limiter : limitsAtRisk(score, seam)) {
            if (reported.contains(limiter)) {
                continue;
            }
            if (!unlimited) {
                unlimited = withoutLimits(score);
            }
            Diagnostics ignored;
            const Timeline timeline = playRecipe(*unlimited, inspection.media, ignored, seam.recipe,
                                                 seam.at + toFrames({1000}, seam.recipe.rate));
            const int voices = mostVoicesUnder(score, timeline, *limiter);
            if (voices <= limiter->limit.voices) {
                continue;
            }
            Finding finding{
                {.severity = Severity::warning,
                 .kind = DiagnosticKind::playbackLimit,
                 .message =
                     fmt::format("its playback limit of {} drops a clip where music overlaps",
                                 limiter->limit.voices),
                 .cure = fmt::format("raise the limit to {} or more, or turn it off", voices)}};
            finding.measurement =
                fmt::format("{} clips at once by {}", voices, describe(seam, score));
            finding.example = seam;
            inspection.report(limiter->identity, std::move(finding));
            reported.insert(limiter);
        }
    }
}

} // namespace segue
