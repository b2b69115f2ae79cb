#include "sequencer/music/segment_queue.hpp"

namespace segue {

SegmentQueue::SegmentQueue(MusicContext& context, const Node* object)
    : stage_(&context.mix.stage), object_(object) {
    if (object == nullptr || !object->as<Playlist>()) {
        current_.segment = object != nullptr && object->as<Segment>() ? object : nullptr;
        return;
    }
    const ShortId id = object->identity.id;
    const std::uint64_t start = context.playlistStarts[id]++;
    cursor_.emplace(object->as<Playlist>()->root,
                    RandomStream(stage_->options.seed, start << 32 | id).next());
    const auto& steering = stage_->options.steering.playlistItems;
    if (const auto items = steering.find(id); items != steering.end()) {
        steered_ = steering_ = items->second;
    }
    advance();
}

void SegmentQueue::advance() {
    current_ = {};
    if (!cursor_) {
        return;
    }
    if (!steered_.empty()) {
        if (steered_.front() == 0 || !cursor_->jumpTo(steered_.front())) {
            cursor_->end();
        }
        steered_ = steered_.subspan(1);
    }
    // An endless playlist of nothing but missing segments has to end somewhere.
    constexpr int mostMissingInARow = 1000;
    for (int missing = 0; missing < mostMissingInARow; ++missing) {
        const PlaylistItem* item = cursor_->next();
        if (item == nullptr) {
            return;
        }
        const Node* segment = stage_->score.node(item->segment);
        if (segment != nullptr && segment->as<Segment>()) {
            current_ = {segment, item->id};
            return;
        }
        stage_->reportMissing(object_->identity, item->segment);
    }
}

void SegmentQueue::jumpTo(ShortId item) {
    if (!cursor_ || !cursor_->jumpTo(item)) {
        return;
    }
    const PlaylistItem& target = *findItem(object_->as<Playlist>()->root, item);
    const bool steersWithin = !steering_.empty() && findItem(target, steering_.front()) != nullptr;
    steered_ = steersWithin ? steering_ : std::span<const ShortId>{};
    advance();
    steered_ = steersWithin ? steered_ : steering_;
}

} // namespace segue
