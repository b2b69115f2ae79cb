#pragma once

#include "base/time.hpp"

#include <cstddef>
#include <cstdint>

/// Bounds far above real use. Past one, Segue refuses at once instead of exhausting the machine.
/// docs/limits.md lists them for users.
namespace segue::limits {

/// Of a file that is read whole: a work unit, a scene, a bank's objects. Audio is streamed.
inline constexpr std::uint64_t fileBytes = std::uint64_t{512} << 20;
/// Of objects, folders, playlist groups and busses, and of events that post events.
inline constexpr int nesting = 128;
/// Of objects in one source.
inline constexpr std::size_t objects = 2'000'000;
/// Of voices that sound together.
inline constexpr std::size_t simultaneousVoices = 4096;
/// Of voices, and of markers, in one render.
inline constexpr std::size_t voicesPerRender = 1'000'000;
/// Of actions, and of sounds and containers, that start on one frame or are under way.
inline constexpr std::size_t stepsAtOnce = 16 * simultaneousVoices;
/// Of sounds and containers that start in one render. The refusal waits until all have started.
inline constexpr std::size_t startsPerRender = 4 * voicesPerRender;
/// That a user may ask for.
inline constexpr int threads = 1024;
/// Of one render.
inline constexpr Milliseconds duration{100.0 * 3'600'000};
inline constexpr SampleRate lowestRate{300};
inline constexpr SampleRate highestRate{384'000};

} // namespace segue::limits
