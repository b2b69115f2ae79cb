#include "check/cures/bars.hpp"

#include "check/music/segment_view.hpp"
#include "check/music/sound_loops.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

bool keepsBars(const Node& before, const Node& after) {
    const auto isWhole = [](const Node& node, Milliseconds (Clock::*unit)() const) {
        return isOnGrid(node.as<Segment>()->exit - node.as<Segment>()->entry,
                        (node.clock.value.*unit)());
    };
    return std::ranges::all_of(std::array{&Clock::bar, &Clock::beat}, [&](auto unit) {
        return !isWhole(before, unit) || isWhole(after, unit);
    });
}

bool keepsBeats(const MediaSource& before, const MediaSource& after, MediaStore& media,
                VerdictCache& cache) {
    const MediaInfo& info = media.info(before);
    const Milliseconds was = toMilliseconds(loopRegionOf(info).length(), info.rate);
    const Milliseconds is = toMilliseconds(loopRegionOf(media.info(after)).length(), info.rate);
    // Tags that end past the audio say nothing about the length that was meant.
    if (std::abs((was - is).count) < 1 || info.overlongLoop) {
        return true;
    }
    if (const std::optional<Pulse> pulse = pulseOf(cache.features(before).onsets)) {
        // A tempo is known to about 15 ms over a piece, so a loop that near to whole beats is
        // whole.
        const auto isWhole = [&](Milliseconds length) {
            return std::abs(offGrid(length, pulse->beat).count) < 15;
        };
        return isWhole(was) ? std::abs((was - is).count) < 3 : isWhole(is);
    }
    // Nobody records ambience to the frame of a half second, so such a loop was cut to a tempo.
    // With no beat to be heard, 30 ms more or less passes unnoticed.
    return std::abs(offGrid(was, {500}).count) > 0.05 || std::abs(offGrid(is, {500}).count) <= 30;
}

} // namespace

std::string brokenBars(const CheckSource& source, const Score& edited, std::span<const Edit> edits,
                       VerdictCache& cache) {
    for (const Edit& edit : edits) {
        const Node& before = source.score.nodes.at(edit.object.node);
        const Node* after = edited.node(edit.object.node);
        const bool movesLoop =
            edit.field == Edit::Field::loopStart || edit.field == Edit::Field::loopEnd;
        if (after == nullptr || (edit.field == Edit::Field::time && !keepsBars(before, *after)) ||
            (movesLoop && !keepsBeats(source.score.media.at(edit.object.index),
                                      edited.media.at(edit.object.index), source.media, cache))) {
            return "it leaves " + before.identity.name + " with part of a bar";
        }
    }
    return {};
}

} // namespace segue
