#include "check/cache/ledger.hpp"

#include <algorithm>

namespace segue {

void MediaLog::note(const MediaSource& source) {
    for (const Score* score : scores_) {
        const std::optional<MediaIndex> index = indexOf(source, *score);
        const auto place = std::ranges::lower_bound(asked_, index.value_or(0));
        if (index && (place == asked_.end() || *place != *index)) {
            asked_.insert(place, *index);
            // Ahead of reading it, so that a file that is saved meanwhile is not taken for heard.
            fingerprinter_.of(std::span(&*index, 1));
        }
    }
}

const MediaInfo& MediaLog::info(const MediaSource& source) {
    note(source);
    const MediaInfo& info = store_.info(source);
    metTrouble_ |= info.problem && std::holds_alternative<MediaFile>(source.content);
    return info;
}

const MidiInfo& MediaLog::midi(const MediaSource& source) {
    note(source);
    const MidiInfo& midi = store_.midi(source);
    metTrouble_ |= midi.problem && std::holds_alternative<MediaFile>(source.content);
    return midi;
}

std::optional<Decibels> MediaLog::loudness(const MediaSource& source, LoudnessMeasure measure) {
    info(source);
    return store_.loudness(source, measure);
}

} // namespace segue
