#include "mixer/source/recent_reads.hpp"

namespace segue::mixing {

StereoView RecentReads::read(const VoiceSource& source, FrameRange range) {
    auto excerpt = source.excerptOf(range);
    if (const auto held = std::ranges::find(slots_, excerpt, &Slot::excerpt);
        excerpt && held != slots_.end()) {
        held->batch = batch_;
        return held->buffer.viewOf(range);
    }
    Slot& slot =
        *std::ranges::find_if(slots_, [&](const Slot& other) { return other.batch != batch_; });
    const StereoView samples = slot.buffer.viewOf(range);
    slot.excerpt.reset();
    source.read(samples);
    slot.excerpt = std::move(excerpt);
    slot.batch = batch_;
    return samples;
}

} // namespace segue::mixing
