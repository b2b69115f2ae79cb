#pragma once

#include "base/diagnostics.hpp"

#include <filesystem>

namespace segue {

enum class OutputKind { audio, htmlReport, junit, baseline, script, reaperProject, video };

/// For a name that the user gave. Throws Error if its extension or what it now holds is of another
/// kind, as when a shell's wildcard has put a WAV after an option, or if it is read-only.
void requireRoomFor(OutputKind kind, const std::filesystem::path& path);

Error severalToOneFile(const std::filesystem::path& path);

} // namespace segue
