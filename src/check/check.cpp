#include "check/check.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "check/causes/merge.hpp"
#include "check/causes/missing_media.hpp"
#include "check/causes/ranking.hpp"
#include "check/causes/unjudged.hpp"
#include "check/judges/judges.hpp"
#include "check/markers.hpp"
#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace segue {
namespace {

/// Counts the steps of a check from any thread, and tells the caller from one at a time.
class Ticker {
public:
    explicit Ticker(const CheckOptions& options) : options_(options) {}

    void begin(std::size_t total) {
        total_ = total;
        tick(0);
    }

    void tick(std::size_t steps) {
        if (options_.progress) {
            const std::scoped_lock lock(mutex_);
            options_.progress(done_ += steps, total_);
        }
    }

private:
    const CheckOptions& options_;
    std::mutex mutex_;
    std::size_t done_ = 0;
    std::size_t total_ = 0;
};

/// By its name alone, so that a checkout in another folder finds it. Its entries go by content.
std::filesystem::path cacheFileOf(const CheckSource& source, const std::filesystem::path& folder) {
    if (folder.empty() || source.isAudioFile) {
        return {};
    }
    const std::string& file = source.score.files.empty() ? source.name : source.score.files.front();
    return folder / (stableId(toUtf8(toPath(file).filename())) + ".verdicts");
}

SearchResult listSeams(const CheckSource& source, const SeamSearch& search) {
    if (!source.isAudioFile) {
        return search.all();
    }
    SearchResult result{markerSeams(source)};
    if (!areJoinMarkers(result.seams) || source.media.info(source.score.media.front()).loop) {
        const std::string name = toUtf8(toPath(source.name).filename());
        for (Seam& wrap : search.all().seams) {
            wrap.key = wrap.family = "wrap/" + name;
            result.seams.push_back(std::move(wrap));
        }
    }
    return result;
}

/// Seams that leave one segment of one container mostly share their findings, so they go to the
/// same shard: each such lot to the shard that has the fewest seams so far.
void keepShard(std::vector<Seam>& seams, const CheckSource& source, Shard shard) {
    const auto lotOf = [](const Seam& seam) {
        const bool isMarker = seam.kind == Seam::Kind::marker;
        return std::tuple(seam.owner, seam.from, isMarker ? seam.at.index : 0);
    };
    std::map<std::tuple<ShortId, ShortId, std::int64_t>, std::size_t> lots;
    for (const Seam& seam : seams) {
        ++lots[lotOf(seam)];
    }
    // Where the dealing starts differs by source, so that many small ones spread out too.
    const auto count = static_cast<std::size_t>(shard.count);
    const std::size_t first = hashName(toUtf8(toPath(source.name).filename())) % count;
    std::vector<std::size_t> loads(count);
    for (auto& [lot, sizeThenShard] : lots) {
        const auto lightest = std::ranges::min_element(loads);
        *lightest += sizeThenShard;
        sizeThenShard = (static_cast<std::size_t>(lightest - loads.begin()) + first) % count;
    }
    std::erase_if(seams, [&](const Seam& seam) {
        return lots.at(lotOf(seam)) + 1 != static_cast<std::size_t>(shard.index);
    });
}

/// The first shard alone has the findings that lie in the settings.
void keepCausesOfSeams(std::vector<Cause>& causes, std::span<const JudgedSeam> seams) {
    std::erase_if(causes, [&](const Cause& cause) {
        return std::ranges::none_of(seams, [&](const JudgedSeam& judged) {
            const auto isExplained = [&](const Fault& fault) {
                return cause.explains && cause.explains(judged.seam, fault);
            };
            return (cause.spoils && cause.spoils(judged.seam)) ||
                   std::ranges::any_of(judged.faults, isExplained);
        });
    });
}

void describeSeam(const Score& score, JudgedSeam& judged) {
    const Seam& seam = judged.seam;
    judged.id = stableId(seam.key);
    judged.title = seam.kind == Seam::Kind::marker
                       ? fmt::format("{} at {}", seam.place,
                                     formatTime(toMilliseconds(seam.at, seam.recipe.rate)))
                       : describe(seam, score);
}

void describeRules(const Score& score, std::span<JudgedSeam> seams) {
    std::map<std::pair<ShortId, std::size_t>, std::string> described;
    for (JudgedSeam& judged : seams) {
        const Seam& seam = judged.seam;
        const auto [rule, isNew] = described.try_emplace({seam.owner, seam.rule});
        if (isNew && seam.rule != noIndex) {
            rule->second = describeRule(score, score.nodes.at(seam.owner), seam.rule);
        }
        judged.rule = rule->second;
    }
}

} // namespace

CheckReport runCheck(const CheckSource& source, const CheckOptions& asked) {
    CheckOptions options = asked;
    Ticker ticker(asked);
    options.search.tick = [&] { ticker.tick(0); };
    VerdictCache cache(cacheFileOf(source, options.cacheFolder), source.media);
    const SeamSearch search(source.score, source.media, options.search);
    SearchResult found = listSeams(source, search);
    CheckReport report{.source = source.name};
    report.coverage = {.found = found.seams.size(),
                       .sampled = std::move(found.sampled),
                       .unplayed = std::move(found.unplayed)};
    // Each part of a check needs the causes, so that it names its faults as the whole does.
    Inspection inspection{source.score,   source.media, found.seams,
                          options.search, cache,        nodesInScope(source.score, options.search)};
    judgeScore(inspection);
    report.loudness = std::move(inspection.loudness);
    CheckReport offSeams;
    reportUnreadParts(source, found.failures, offSeams);
    reportTargetsWithoutSeams(source, options.search, found.seams, offSeams);
    if (options.shard.count > 1) {
        keepShard(found.seams, source, options.shard);
    }
    if (!options.seams.empty()) {
        std::erase_if(found.seams, [&](const Seam& seam) {
            return std::ranges::find(options.seams, stableId(seam.key)) == options.seams.end();
        });
    }

    SeamJudge judge(source, cache);
    ticker.begin(found.seams.size());
    report.seams.resize(found.seams.size());
    parallelFor(report.seams.size(), options.search.jobs, [&](std::size_t index, int) {
        JudgedSeam& judged = report.seams[index];
        judged.seam = std::move(found.seams[index]);
        describeSeam(source.score, judged);
        judge.judge(judged);
        ticker.tick(1);
    });
    describeRules(source.score, report.seams);
    for (const JudgedSeam& judged : report.seams) {
        ++(judged.missingMedia.empty() ? report.coverage.judged : report.coverage.notJudged);
        report.coverage.cached += judged.cached ? 1 : 0;
    }

    if (!options.seams.empty() || options.shard.index > 1) {
        keepCausesOfSeams(inspection.causes, report.seams);
    }
    CureTrial trial(source, options, search, judge, cache, report);
    mergeFaults(source, trial, std::move(inspection.causes), report);
    report.notRendered = judge.notRendered();
    if (options.seams.empty() && (options.shard.index == 1 || report.coverage.notJudged > 0)) {
        reportMissingMedia(source, options.search, report);
    }
    cache.save();
    reportIfNothingWasJudged(source, options, report);
    std::ranges::move(offSeams.findings, std::back_inserter(report.findings));
    rankFindings(report);
    return report;
}

} // namespace segue
