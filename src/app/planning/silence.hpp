#pragma once

#include "score/score.hpp"
#include "timeline/timeline.hpp"

// Why a part of a Timeline makes no sound.
namespace segue {

/// "missing", "unreadable" or "not rendered". Empty for media that play.
std::string_view problemWordFor(const MediaInfo& info);

/// Whether its volume is too low to be heard throughout `range`, whatever the mixer does.
bool isTurnedDown(const Score& score, const Timeline& timeline, const Voice& voice,
                  FrameRange range);

/// For a range whose mix is silent. It has no capital and no full stop.
std::string reasonForSilence(const Score& score, const Timeline& timeline, FrameRange range,
                             MediaCatalog& media);

} // namespace segue
