#pragma once

#include <filesystem>

// Which files Segue wrote, and so may replace unasked. A mark inside a file would outlast an edit
// in another program, so the user's cache folder has a record of each as it was left.

namespace segue {

/// Whether Segue wrote it and nothing has changed it since. `audio` is for a sidecar: the render
/// that it must have been written for.
bool isOwnFile(const std::filesystem::path& file, const std::filesystem::path& audio = {});
/// If this fails, the file is only treated as the user's.
void noteOwnFile(const std::filesystem::path& file, const std::filesystem::path& audio = {});

} // namespace segue
