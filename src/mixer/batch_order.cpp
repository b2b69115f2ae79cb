#include "mixer/batch_order.hpp"

namespace segue::mixing {
namespace {

/// A stretch of time, and the clip that stands for all that plays in it: the other clips of its
/// segment keep their distance from it in every pass.
struct LedStretch {
    FrameRange range;
    /// Null where no long clip plays.
    const Voice* leader = nullptr;
};

/// The leader is the long clip that began last. It leads for at least `least`.
std::vector<LedStretch> ledStretches(const MixPlan& plan, FrameRange range, Frames least) {
    std::vector<const Voice*> voices;
    for (const std::size_t position : plan.voicesOf(range)) {
        const Voice& voice = plan.timeline().voices[position];
        if (!voice.loop && voice.span.length() >= least) {
            voices.push_back(&voice);
        }
    }
    std::ranges::sort(voices, {},
                      [](const Voice* voice) { return std::pair(voice->span.begin, voice); });
    std::vector<LedStretch> stretches;
    std::vector<const Voice*> begun;
    auto next = voices.begin();
    for (FramePos at = range.begin; at < range.end; at = stretches.back().range.end) {
        for (; next != voices.end() && (*next)->span.begin <= at; ++next) {
            begun.push_back(*next);
        }
        while (!begun.empty() && begun.back()->span.end <= at) {
            begun.pop_back();
        }
        const Voice* leader = begun.empty() ? nullptr : begun.back();
        const FramePos change = std::min(next == voices.end() ? never : (*next)->span.begin,
                                         leader == nullptr ? never : leader->span.end);
        stretches.push_back({{at, std::min(std::max(change, at + least), range.end)}, leader});
    }
    return stretches;
}

struct PlacedBatch {
    /// Counted in the order of first use, so that music with no repeats stays in time order.
    std::size_t material = 0;
    Frames intoMaterial;
    FrameRange range;
};

} // namespace

std::vector<FrameRange> batchesByMaterial(const MixPlan& plan, FrameRange range, Frames length) {
    std::vector<PlacedBatch> placed;
    std::map<std::pair<const MediaSource*, Frames>, std::size_t> materials;
    for (const auto& [stretch, leader] : ledStretches(plan, range, length * 2)) {
        std::size_t material = 0;
        // Where the clip would have begun, had the music not been joined midway.
        FramePos origin = stretch.begin;
        if (leader != nullptr) {
            const std::pair clip(leader->media, leader->sourceOffset);
            material = materials.try_emplace(clip, materials.size() + 1).first->second;
            origin = std::min(origin, leader->pace.frameOf(0));
        }
        const FramePos first = origin + length * ((stretch.begin - origin).count / length.count);
        forEachPart({first, stretch.end}, length, [&](FrameRange part) {
            placed.push_back({material, leader == nullptr ? Frames{} : part.begin - origin,
                              intersection(part, stretch)});
        });
    }
    std::ranges::sort(placed, {}, [](const PlacedBatch& batch) {
        return std::tuple(batch.material, batch.intoMaterial, batch.range.begin);
    });
    std::vector<FrameRange> batches(placed.size());
    std::ranges::transform(placed, batches.begin(), &PlacedBatch::range);
    return batches;
}

} // namespace segue::mixing
