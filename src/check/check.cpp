#include "check/check.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "check/causes/cures.hpp"
#include "check/causes/merge.hpp"
#include "check/causes/missing_media.hpp"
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
    Ticker(const CheckOptions& options, std::size_t total) : options_(options), total_(total) {}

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
    std::size_t total_;
};

/// By its name alone, so that a checkout in another folder finds it. Its entries go by content.
std::filesystem::path cacheFileOf(const CheckSource& source, const std::filesystem::path& folder) {
    if (folder.empty() || source.isAudioFile) {
        return {};
    }
    const std::string& file = source.score.files.empty() ? source.name : source.score.files.front();
    return folder / (stableId(toUtf8(toPath(file).filename())) + ".verdicts");
}

SearchResult listSeams(const CheckSource& source, const CheckOptions& options) {
    Ticker ticker(options, 0);
    SearchOptions search = options.search;
    search.tick = [&] { ticker.tick(0); };
    if (!source.isAudioFile) {
        return findSeams(source.score, source.media, search);
    }
    SearchResult result{markerSeams(source)};
    if (!areJoinMarkers(result.seams) || source.media.info(source.score.media.front()).loop) {
        const std::string name = toUtf8(toPath(source.name).filename());
        for (Seam& wrap : findSeams(source.score, source.media, search).seams) {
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

CheckReport runCheck(const CheckSource& source, const CheckOptions& options) {
    VerdictCache cache(cacheFileOf(source, options.cacheFolder), source.media);
    SearchResult found = listSeams(source, options);
    CheckReport report{.source = source.name};
    report.coverage.found = found.seams.size();
    report.coverage.sampled = std::move(found.sampled);
    CheckReport offSeams;
    if (options.seams.empty() && options.shard.index == 1) {
        offSeams.findings = judgeScore(source.score, source.media, found.seams, options.search);
    }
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
    Ticker ticker(options, found.seams.size());
    ticker.tick(0);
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

    mergeFaults(source, report);
    rankFindings(report);
    for (Finding& finding : report.findings) {
        finding.example = report.seams[finding.seams.front()].seam;
    }
    findCures(source, judge, report, options.search.jobs, [&] { ticker.tick(0); });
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
