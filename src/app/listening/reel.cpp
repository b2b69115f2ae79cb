#include "app/listening/reel.hpp"
#include "app/checking/check_source.hpp"
#include "app/outputs/own_files.hpp"
#include "check/audition.hpp"

#include <fmt/format.h>
#include <soxr.h>

#include <algorithm>

namespace segue {
namespace {

constexpr Milliseconds reelSide{3000};
constexpr Milliseconds reelPause{700};
/// So that the reel's own cuts do not click.
constexpr Milliseconds reelFade{30};

struct ReelItem {
    const Source* from = nullptr;
    const JudgedSeam* seam = nullptr;
    /// Higher comes first. Each finding's worst seam goes ahead of the others of its severity.
    std::tuple<int, bool, double> rank;
};

std::vector<ReelItem> reelItems(const CheckResult& result, std::size_t limit) {
    std::vector<ReelItem> items;
    for (std::size_t source = 0; source < result.reports.size(); ++source) {
        const CheckReport& report = result.reports[source];
        for (const JudgedSeam& seam : report.seams) {
            ReelItem item{result.sources[source].get(), &seam};
            for (std::size_t index = 0; index < seam.faults.size(); ++index) {
                const Finding& finding = report.findings[seam.findings[index]];
                const int severity =
                    finding.accepted ? 1 : 2 + static_cast<int>(seam.faults[index].severity);
                item.rank =
                    std::max(item.rank, {severity, &report.seams[finding.seams.front()] == &seam,
                                         seam.faults[index].audibility});
            }
            if (seam.missingMedia.empty()) {
                items.push_back(item);
            }
        }
    }
    std::ranges::stable_sort(items, std::greater{}, &ReelItem::rank);
    items.resize(std::min(items.size(), limit));
    return items;
}

std::string reelLabel(const JudgedSeam& seam) {
    std::string label = "Seam: " + seam.title;
    for (const Fault& fault : seam.faults) {
        label += fmt::format(" ({}: {})", nameOf(fault.severity), nameOf(fault.kind));
    }
    return label;
}

/// The seam, faded at each end, with its frame in the middle of 2 * `side` frames at `rate`.
std::vector<float> reelSlot(const ReelSeam& item, SampleRate rate, Frames side) {
    Audition heard = audition(checkSourceOf(*item.source), item.seam, {reelSide, reelSide});
    std::vector<float>& stereo = heard.stereo;
    const auto fade =
        std::min(stereo.size(), static_cast<std::size_t>(2 * toFrames(reelFade, heard.rate).count));
    for (std::size_t at = 0; at < fade; ++at) {
        const float gain = static_cast<float>(at) / static_cast<float>(fade);
        stereo[at] *= heard.begin == FramePos{} ? 1 : gain;
        stereo[stereo.size() - 1 - at] *= gain;
    }
    const std::int64_t lead = toFrames(reelSide, heard.rate).count - heard.seam.index;
    stereo.insert(stereo.begin(), static_cast<std::size_t>(2 * lead), 0.0F);
    if (heard.rate == rate) {
        return std::move(stereo);
    }
    std::vector<float> converted(static_cast<std::size_t>(4 * side.count));
    soxr_oneshot(heard.rate.hertz, rate.hertz, 2, stereo.data(), stereo.size() / 2, nullptr,
                 converted.data(), converted.size() / 2, nullptr, nullptr, nullptr, nullptr);
    return converted;
}

} // namespace

std::size_t writeReel(const std::filesystem::path& path, const CheckResult& result,
                      std::size_t limit, const Progress& progress) {
    std::vector<ReelSeam> seams;
    for (const ReelItem& item : reelItems(result, limit)) {
        seams.push_back({item.from, item.seam->seam, reelLabel(*item.seam)});
    }
    if (!seams.empty()) {
        writeSeams(path, seams, progress);
    }
    return seams.size();
}

void writeSeams(const std::filesystem::path& path, std::span<const ReelSeam> items,
                const Progress& progress) {
    OutputSpec spec{.path = path, .rate = items.front().seam.recipe.rate};
    const Frames side = toFrames(reelSide, spec.rate);
    const Frames slot = side * 2 + toFrames(reelPause, spec.rate);
    for (const ReelSeam& item : items) {
        spec.labels.push_back({FramePos{} + spec.length + side, item.label});
        spec.length = spec.length + slot;
    }
    const std::unique_ptr<AudioWriter> writer = createAudioWriter(spec);
    FramePos at;
    for (const ReelSeam& item : items) {
        std::vector<float> stereo = reelSlot(item, spec.rate, side);
        stereo.resize(static_cast<std::size_t>(2 * slot.count));
        writer->write(at, stereo);
        at += slot;
        if (progress &&
            !progress(static_cast<double>(at.index) / static_cast<double>(spec.length.count))) {
            throw cancelled();
        }
    }
    writer->finish();
    noteOwnFile(path);
}

} // namespace segue
