#include "server/take.hpp"

#include "server/workspace.hpp"

namespace segue::server {
namespace {

/// 128 MiB, or nearly six minutes at 48 kHz.
constexpr std::size_t scannedBlocksKept = 512;
constexpr std::size_t recentBlocksKept = 128;

std::size_t samplesIn(FrameRange range) {
    return static_cast<std::size_t>(range.length().count) * 2;
}

/// Takes stereo samples in order, and gives the extremes of each stretch of equal length.
class PeakMeter {
public:
    explicit PeakMeter(Frames length) : length_(static_cast<std::size_t>(length.count)) {}

    void add(std::span<const float> stereo) {
        while (!stereo.empty()) {
            if (filled_ == 0) {
                peaks_.insert(peaks_.end(), {stereo[0], stereo[0], stereo[1], stereo[1]});
            }
            const std::size_t frames = std::min(length_ - filled_, stereo.size() / 2);
            widen(stereo.first(frames * 2), std::span(peaks_).last<4>());
            filled_ = (filled_ + frames) % length_;
            stereo = stereo.subspan(frames * 2);
        }
    }

    std::vector<float> take() { return std::move(peaks_); }

private:
    static void widen(std::span<const float> stereo, std::span<float, 4> peak) {
        auto [lowLeft, highLeft, lowRight, highRight] =
            std::array{peak[0], peak[1], peak[2], peak[3]};
        for (std::size_t i = 0; i < stereo.size(); i += 2) {
            lowLeft = std::min(lowLeft, stereo[i]);
            highLeft = std::max(highLeft, stereo[i]);
            lowRight = std::min(lowRight, stereo[i + 1]);
            highRight = std::max(highRight, stereo[i + 1]);
        }
        std::ranges::copy(std::array{lowLeft, highLeft, lowRight, highRight}, peak.begin());
    }

    std::size_t length_;
    std::size_t filled_ = 0;
    std::vector<float> peaks_;
};

} // namespace

Take::Take(std::shared_ptr<const Source> source, Passage passage)
    : source_(std::move(source)), passage_(std::move(passage)) {
    for (const Voice& voice : passage_.timeline.voices) {
        if (const std::string* file = fileOf(*voice.media)) {
            mediaFiles_.insert(*file);
        }
    }
}

Take::Block Take::block(std::int64_t index, const Solo& solo) {
    if (index < 0 || index > passage_.range.length().count / blockLength.count ||
        rangeOf(index).empty()) {
        throw Error({.kind = DiagnosticKind::noBlock, .message = "that is outside the render"});
    }
    const bool hasBothSides = solo.side == SeamSide::both;
    if (Block found = hasBothSides ? kept(index, solo.tracks) : nullptr) {
        return found;
    }
    refuseIfOutdated();

    const FrameRange range = rangeOf(index);
    auto samples = std::make_shared<std::vector<float>>(samplesIn(range));
    {
        const std::scoped_lock lock(mixerMutex_);
        if (!mixer_ || mixer_->solo() != solo) {
            mixer_.emplace(passage_, source_->media(), solo);
        }
        mixer_->render(range.begin, *samples);
    }
    if (hasBothSides) {
        keepRecent(index, solo.tracks, samples);
    }
    return samples;
}

Frames Take::peakLength() const {
    // 8 MiB of them.
    constexpr std::int64_t mostPeaks = 1 << 19;
    Frames length{128};
    while (length * mostPeaks < passage_.range.length()) {
        length = length * 2;
    }
    return length;
}

std::vector<float> Take::scan(const Progress& progress, const TrackChoice& tracks) {
    const FrameRange whole = passage_.range;
    const std::set<std::int64_t> worthKeeping = blocksWorthKeeping();
    PeakMeter meter(peakLength());
    std::int64_t index = 0;
    std::vector<float> filling;

    const auto finishBlock = [&] {
        refuseIfOutdated();
        meter.add(filling);
        if (worthKeeping.contains(index)) {
            auto block = std::make_shared<const std::vector<float>>(std::move(filling));
            const std::scoped_lock lock(keptMutex_);
            keptOf(tracks).scanned[index] = std::move(block);
        }
        filling.clear();
        const auto done = static_cast<double>((rangeOf(index++).end - whole.begin).count);
        if (progress && !progress(done / static_cast<double>(whole.length().count))) {
            throw cancelled();
        }
    };
    const auto cutIntoBlocks = [&](std::span<const float> stereo) {
        while (!stereo.empty()) {
            const std::size_t wanted = samplesIn(rangeOf(index));
            const auto part = stereo.first(std::min(stereo.size(), wanted - filling.size()));
            filling.reserve(wanted);
            filling.insert(filling.end(), part.begin(), part.end());
            stereo = stereo.subspan(part.size());
            if (filling.size() == wanted) {
                finishBlock();
            }
        }
    };
    PassageMixer(passage_, source_->media(), {.tracks = tracks}, 0).stream(cutIntoBlocks);
    return meter.take();
}

void Take::noteSaved(const FileNames& saved) {
    if (std::ranges::any_of(saved, [&](const auto& file) { return mediaFiles_.contains(file); })) {
        outdated_ = true;
    }
}

std::size_t Take::keptBlocks() const {
    const std::scoped_lock lock(keptMutex_);
    return whole_.scanned.size() + whole_.recent.size() + chosen_.scanned.size() +
           chosen_.recent.size();
}

FrameRange Take::rangeOf(std::int64_t block) const {
    const FramePos begin = passage_.range.begin + blockLength * block;
    return intersection({begin, begin + blockLength}, passage_.range);
}

/// Those around the seams first, then the rest from the start.
std::set<std::int64_t> Take::blocksWorthKeeping() const {
    const Frames margin = toFrames(fromSeconds(4), passage_.timeline.rate);
    std::set<std::int64_t> blocks;
    const auto add = [&](FrameRange range) {
        const FrameRange inside = intersection(range, passage_.range);
        std::int64_t block = (inside.begin - passage_.range.begin).count / blockLength.count;
        for (; blocks.size() < scannedBlocksKept && rangeOf(block).begin < inside.end; ++block) {
            blocks.insert(block);
        }
    };
    for (const Mark& mark : passage_.marks) {
        if (mark.isSeam) {
            add({mark.at - margin, mark.at + margin});
        }
    }
    add(passage_.range);
    return blocks;
}

void Take::refuseIfOutdated() const {
    if (outdated_) {
        throw Error({.kind = DiagnosticKind::outdated,
                     .message = "its audio files were saved over, and this part was not kept",
                     .cure = "play the whole mix near a seam"});
    }
}

Take::Block Take::kept(std::int64_t index, const TrackChoice& tracks) const {
    const std::scoped_lock lock(keptMutex_);
    const Kept& blocks = tracks == whole_.tracks ? whole_ : chosen_;
    if (blocks.tracks != tracks) {
        return nullptr;
    }
    if (const auto found = blocks.scanned.find(index); found != blocks.scanned.end()) {
        return found->second;
    }
    const auto found =
        std::ranges::find(blocks.recent, index, &std::pair<std::int64_t, Block>::first);
    return found != blocks.recent.end() ? found->second : nullptr;
}

Take::Kept& Take::keptOf(const TrackChoice& tracks) {
    if (tracks == whole_.tracks) {
        return whole_;
    }
    if (tracks != chosen_.tracks) {
        chosen_ = {.tracks = tracks};
    }
    return chosen_;
}

void Take::keepRecent(std::int64_t index, const TrackChoice& tracks, Block block) {
    const std::scoped_lock lock(keptMutex_);
    auto& recent = keptOf(tracks).recent;
    recent.emplace_back(index, std::move(block));
    if (recent.size() > recentBlocksKept) {
        recent.pop_front();
    }
}

} // namespace segue::server
