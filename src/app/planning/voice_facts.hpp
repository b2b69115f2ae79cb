#pragma once

#include "app/planning/plan.hpp"
#include "base/tempo.hpp"

// A voice in the terms of another program's clip.
namespace segue {

/// The gain of its own strip and of every bus on its way out, without its fades.
Decibels levelOf(const Timeline& timeline, const Voice& voice, FramePos at);

/// Where it is in its stream, in the media's own frames, with its loop unrolled.
double streamFrameOf(const Voice& voice, const MediaInfo& info, SampleRate rate, FramePos at);
/// The same with the loop rolled up again, counted from the trimmed start.
Milliseconds trimmedTimeOf(const Voice& voice, const MediaInfo& info, SampleRate rate, FramePos at);
/// The same from the start of its file.
Milliseconds fileTimeOf(const Voice& voice, const MediaInfo& info, SampleRate rate, FramePos at);

/// Empty unless the media are a whole file that other programs can open.
std::filesystem::path fileOf(const MediaSource& media);

/// Of the segments that play in its range, if they all agree.
std::optional<Tempo> tempoOf(const Score& score, const Plan& plan);
Tempo tempoOf(const Score& score, const SegmentPlay& play);

} // namespace segue
