#include "check/check.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "check/causes/merge.hpp"
#include "check/causes/missing_media.hpp"
#include "check/causes/ranking.hpp"
#include "check/causes/unjudged.hpp"
#include "check/judges/judges.hpp"
#include "check/markers.hpp"
#include "check/part.hpp"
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

void countSeam(const JudgedSeam& judged, Coverage& coverage) {
    ++(judged.missingMedia.empty() ? coverage.judged : coverage.notJudged);
    coverage.cached += judged.cached ? 1 : 0;
}

CheckOptions tickingOn(CheckOptions options, Ticker& ticker) {
    options.search.tick = [&ticker] { ticker.tick(0); };
    return options;
}

/// One check, step by step.
class CheckRun {
public:
    CheckRun(const CheckSource& source, const CheckOptions& asked)
        : source_(source), ticker_(asked), options_(tickingOn(asked, ticker_)),
          cache_(cacheFileOf(source, asked.cacheFolder), source.media),
          part_(source.score, options_.search),
          search_(source.score, source.media, part_.surroundings()), judge_(source, cache_),
          report_{.source = source.name} {}

    CheckReport run() && {
        chooseSeams(searchAndInspect());
        judgeSeams();
        std::erase_if(report_.seams,
                      [&](const JudgedSeam& judged) { return !part_.answersFor(judged, causes_); });
        describeRules(source_.score, report_.seams);
        for (const JudgedSeam& judged : report_.seams) {
            countSeam(judged, report_.coverage);
            report_.coverage.found += part_.owns(judged.seam) ? 0 : 1;
        }
        CureTrial trial(source_, options_, search_, judge_, cache_, report_);
        mergeFaults(source_, trial, causesFor(report_.seams), report_);
        report_.notRendered = judge_.notRendered();
        if (options_.seams.empty() &&
            (options_.shard.index == 1 || report_.coverage.notJudged > 0)) {
            missingMedia_.addTo(report_);
        }
        cache_.save();
        reportIfNothingWasJudged(source_, options_, report_);
        std::ranges::move(offSeams_.findings, std::back_inserter(report_.findings));
        rankFindings(report_);
        return std::move(report_);
    }

private:
    /// Each shard needs all the causes, so that it names its faults as the whole check does.
    SearchResult searchAndInspect() {
        SearchResult found = listSeams(source_, search_);
        // A judge of the Score takes the first seam that will do as its example.
        const auto others = std::ranges::stable_partition(
            found.seams, [&](const Seam& seam) { return part_.owns(seam); });
        report_.coverage = {.found = found.seams.size() - others.size(),
                            .sampled = std::move(found.sampled),
                            .unplayed = std::move(found.unplayed)};
        Inspection inspection{source_.score,        source_.media, found.seams,
                              part_.surroundings(), cache_,        part_.nodes()};
        judgeScore(inspection);
        part_.narrow(inspection);
        causes_ = std::move(inspection.causes);
        report_.loudness = std::move(inspection.loudness);
        reportUnreadParts(source_, found.failures, offSeams_);
        reportTargetsWithoutSeams(source_, options_.search, found.seams, offSeams_);
        return found;
    }

    void chooseSeams(SearchResult found) {
        std::vector<Seam>& seams = found.seams;
        std::erase_if(seams, [&](const Seam& seam) { return !part_.touches(seam); });
        if (options_.shard.count > 1) {
            keepShard(seams, source_, options_.shard);
        }
        if (!options_.seams.empty()) {
            std::erase_if(seams, [&](const Seam& seam) {
                return std::ranges::count(options_.seams, stableId(seam.key)) == 0;
            });
        }
        report_.seams = found.takeSeams();
    }

    void judgeSeam(JudgedSeam& judged) {
        describeSeam(source_.score, judged);
        judge_.judge(judged);
        ticker_.tick(1);
    }

    void judgeSeams() {
        std::vector<JudgedSeam>& seams = report_.seams;
        const int jobs = options_.search.jobs;
        ticker_.begin(seams.size());
        if (!options_.provisional) {
            parallelFor(seams.size(), jobs, [&](std::size_t at, int) { judgeSeam(seams[at]); });
            return;
        }
        tellSoFar();
        std::vector<std::size_t> order = likeliestFirst(seams);
        for (std::span rest = order; !rest.empty();) {
            constexpr std::size_t firstBatch = 64;
            const std::size_t done = order.size() - rest.size();
            const auto batch = rest.first(std::min(rest.size(), std::max(firstBatch, 3 * done)));
            rest = rest.subspan(batch.size());
            // Neighbours in the search share their audio.
            std::ranges::sort(batch);
            parallelFor(batch.size(), jobs,
                        [&](std::size_t at, int) { judgeSeam(seams[batch[at]]); });
            tellSoFar();
        }
    }

    std::vector<Cause> causesFor(std::span<const JudgedSeam> seams) const {
        std::vector<Cause> causes = causes_;
        if (!options_.seams.empty() || options_.shard.index > 1) {
            keepCausesOfSeams(causes, seams);
        }
        return causes;
    }

    /// A seam has its id once it is judged.
    void tellSoFar() {
        CheckReport soFar{.source = report_.source,
                          .findings = offSeams_.findings,
                          .coverage = report_.coverage,
                          .loudness = report_.loudness};
        const std::vector<double> all = frequenciesOf(report_.seams);
        std::vector<double> frequencies;
        for (std::size_t index = 0; index < all.size(); ++index) {
            const JudgedSeam& judged = report_.seams[index];
            if (judged.id.empty() || !part_.answersFor(judged, causes_)) {
                continue;
            }
            countSeam(judged, soFar.coverage);
            const auto spoils = [&](const Cause& cause) {
                return cause.spoils && cause.spoils(judged.seam);
            };
            if (judged.missingMedia.empty() &&
                (!judged.faults.empty() || std::ranges::any_of(causes_, spoils))) {
                soFar.seams.push_back(judged);
                frequencies.push_back(all[index]);
            }
        }
        describeRules(source_.score, soFar.seams);
        groupFaults(source_, std::move(frequencies), causesFor(soFar.seams), soFar);
        if (options_.seams.empty() && options_.shard.index == 1) {
            missingMedia_.addTo(soFar);
        }
        rankFindings(soFar);
        options_.provisional(std::move(soFar));
    }

    const CheckSource& source_;
    Ticker ticker_;
    CheckOptions options_;
    VerdictCache cache_;
    CheckedPart part_;
    SeamSearch search_;
    SeamJudge judge_;
    MissingMedia missingMedia_{source_, options_.search};
    CheckReport report_;
    std::vector<Cause> causes_;
    /// Holds only findings: those of what could not be read or searched.
    CheckReport offSeams_;
};

} // namespace

CheckReport runCheck(const CheckSource& source, const CheckOptions& options) {
    return CheckRun(source, options).run();
}

} // namespace segue
