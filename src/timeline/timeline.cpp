#include "timeline/timeline.hpp"

#include <algorithm>

namespace segue {

std::string Marker::label() const {
    constexpr std::array<std::string_view, 7> kinds{"Entry", "Switch",  "Transition", "Loop",
                                                    "Shot",  "Stinger", "Cue"};
    return std::string(kinds.at(static_cast<std::size_t>(kind))) + ": " + detail;
}

bool BusStrip::hasEffect(bool (*isWanted)(EffectType)) const {
    return std::ranges::any_of(effects,
                               [&](const EffectUse& use) { return isWanted(use.effect->type); });
}

Timeline timelineOfFile(const MediaSource& media, const MediaInfo& info, SampleRate rate) {
    Timeline timeline{.rate = rate};
    Voice& voice = timeline.voices.emplace_back();
    voice.media = &media;
    voice.span = {{}, FramePos{} + toFrames(toMilliseconds(info.length, info.rate), rate)};
    return timeline;
}

} // namespace segue
